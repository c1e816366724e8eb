# s2n-tls and nghttp2, by the ordinary recipe, but against the headers of the FIPS module in MODULE_CRATE.
cmake_minimum_required(VERSION 3.18)
project(pqhttp_fips_deps C ASM)

# The recipe calls this once, to build AWS-LC. module/build has done that, with none of the recipe's flags.
macro(add_subdirectory)
    set(AWS_LC "${MODULE_CRATE}")
    add_custom_target(crypto)
endmacro()
include(../deps/CMakeLists.txt)

add_custom_target(without_legacy DEPENDS s2n_tickets nghttp2 "${OUT}/s2n.o")
