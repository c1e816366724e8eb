# Compiles the pinned libraries, unpatched, from the sources that Cargo put under VENDOR.
# Leaves in OUT: the archives, links to the source trees, and deps.cmake, which holds the
# definitions that our engines need to read s2n's private structures with the same layout.
cmake_minimum_required(VERSION 3.18)
project(pqhttp_deps C ASM)

function(find_crate variable pattern)
    file(GLOB found LIST_DIRECTORIES true "${VENDOR}/${pattern}")
    string(REGEX REPLACE ".*-sys-" "" version "${found}")
    set(${variable} "${found}" PARENT_SCOPE)
    set(${variable}_VERSION "${version}" PARENT_SCOPE)
endfunction()
find_crate(AWS_LC "current/aws-lc-sys-*")
find_crate(S2N "current/s2n-tls-sys-*")
find_crate(NGHTTP2 "current/libnghttp2-sys-*")
find_crate(LEGACY "legacy/s2n-tls-sys-*")

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${OUT}")
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
add_compile_options(-ffunction-sections -fdata-sections -fstack-protector-strong -Wa,--noexecstack
                    "-ffile-prefix-map=${VENDOR}=.")

# AWS-LC, with its assembly and run-time dispatch. docs/security.md gives the reason for the entropy choice.
foreach(option BUILD_TESTING BUILD_LIBSSL BUILD_TOOL ENABLE_SOURCE_MODIFICATION)
    set(${option} OFF CACHE BOOL "" FORCE)
endforeach()
foreach(option DISABLE_GO DISABLE_PERL DISABLE_CPU_JITTER_ENTROPY)
    set(${option} ON CACHE BOOL "" FORCE)
endforeach()
add_subdirectory("${AWS_LC}/aws-lc" aws-lc EXCLUDE_FROM_ALL)
set(AWS_LC_INCLUDE "${AWS_LC}/aws-lc/include")

# Sets `variable` when the s2n feature probe `source` compiles.
function(probe variable source)
    execute_process(
        COMMAND "${CMAKE_C_COMPILER}" -std=gnu99 -Werror-implicit-function-declaration ${ARGN}
                "-I${AWS_LC_INCLUDE}" -c "${source}" -o /dev/null
        RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if(failed)
        set(${variable} OFF PARENT_SCOPE)
    else()
        set(${variable} ON PARENT_SCOPE)
    endif()
endfunction()

# Current s2n-tls.
set(S2N_DEFINITIONS S2N_BUILD_RELEASE=1)
file(GLOB probes "${S2N}/lib/tests/features/*.c")
foreach(source ${probes})
    get_filename_component(feature "${source}" NAME_WE)
    file(READ "${S2N}/lib/tests/features/${feature}.flags" flags)
    separate_arguments(flags UNIX_COMMAND "${flags}")
    probe(supported "${source}" ${flags} "-I${S2N}/lib" "-I${S2N}/lib/api" -include "${S2N}/lib/utils/s2n_prelude.h")
    if(supported)
        list(APPEND S2N_DEFINITIONS "${feature}=1")
    endif()
endforeach()
file(GLOB_RECURSE sources "${S2N}/lib/*.c")
# The ticket parser stays out of s2n.o, because the linker's --wrap reaches only calls from one object to another.
set(ticket_parser tls/s2n_server_new_session_ticket.c)
list(FILTER sources EXCLUDE REGEX "/lib/tests/|/lib/${ticket_parser}")
add_library(s2n OBJECT ${sources})
add_library(s2n_tickets STATIC "${S2N}/lib/${ticket_parser}")
foreach(target s2n s2n_tickets)
    target_compile_definitions(${target} PRIVATE ${S2N_DEFINITIONS})
    target_include_directories(${target} PRIVATE "${S2N}/lib" "${S2N}/lib/api" "${AWS_LC_INCLUDE}")
    target_compile_options(${target} PRIVATE -std=gnu99 -w -include "${S2N}/lib/utils/s2n_prelude.h")
endforeach()
target_compile_options(s2n PRIVATE -flto)
# s2n is many tiny functions, so it is optimised as a whole here, once, and not at each of our links.
add_custom_command(
    OUTPUT "${OUT}/s2n.o"
    COMMAND "${CMAKE_C_COMPILER}" -O2 -fPIC -flto=auto -flinker-output=nolto-rel -ffunction-sections -fdata-sections
            -r -nostdlib $<TARGET_OBJECTS:s2n> -o "${OUT}/s2n.o"
    DEPENDS s2n $<TARGET_OBJECTS:s2n>
    COMMAND_EXPAND_LISTS)

# Legacy s2n-tls. AWS-LC has dropped X509_VP_FLAG_DEFAULT.
set(LEGACY_DEFINITIONS _POSIX_C_SOURCE=200809L X509_VP_FLAG_DEFAULT=0x1 S2N_FALL_THROUGH_SUPPORTED
                       S2N___RESTRICT__SUPPORTED S2N_MADVISE_SUPPORTED S2N_LIBCRYPTO_SUPPORTS_EVP_MD5_SHA1_HASH
                       S2N_LIBCRYPTO_SUPPORTS_EVP_MD_CTX_SET_PKEY_CTX)
file(GLOB_RECURSE sources "${LEGACY}/lib/*.c" "${LEGACY}/lib/*.S")
list(FILTER sources EXCLUDE REGEX "/lib/tests/|/sike_r1/(fpx|sidh|ec_isogeny)_r1.c") # P503_r1.c includes these three
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    list(APPEND LEGACY_DEFINITIONS S2N_CPUID_AVAILABLE S2N_SIKE_P434_R3_ASM S2N_ADX S2N_KYBER512R3_AVX2_BMI2
                S2N_BIKE_R3_AVX2 S2N_BIKE_R3_AVX512 S2N_BIKE_R3_PCLMUL S2N_BIKE_R3_VPCLMUL)
    # Only files that run behind a CPU check get instruction-set flags; the portable ones must run anywhere.
    function(tune pattern)
        list(FILTER sources INCLUDE REGEX "${pattern}")
        set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "${ARGN}")
    endfunction()
    tune("kyber_r3/.*_avx2.c$" -mavx2 -mbmi2)
    tune("bike_r3/.*_avx2.c$" -mavx2)
    tune("_avx512.c$" -mavx512f -mavx512bw -mavx512dq)
    tune("_pclmul.c$" -mpclmul)
    tune("_vpclmul.c$" -mvpclmulqdq -mavx512f -mavx512bw -mavx512dq)
else()
    list(FILTER sources EXCLUDE REGEX "\\.S$|_(avx2|avx512|pclmul|vpclmul).c$")
endif()
add_library(s2n_legacy STATIC ${sources})
target_compile_definitions(s2n_legacy PRIVATE ${LEGACY_DEFINITIONS})
target_include_directories(s2n_legacy PRIVATE "${LEGACY}/lib" "${LEGACY}/lib/api" "${AWS_LC_INCLUDE}")
target_compile_options(s2n_legacy PRIVATE -w $<$<COMPILE_LANGUAGE:C>:-std=gnu99>)

# nghttp2. The crate's version is "<crate>+<nghttp2>".
string(REGEX MATCH "\\+(([0-9]+)\\.([0-9]+)\\.([0-9]+))" ignored "${NGHTTP2_VERSION}")
set(PACKAGE_VERSION "${CMAKE_MATCH_1}")
math(EXPR PACKAGE_VERSION_NUM "(${CMAKE_MATCH_2} << 16) + (${CMAKE_MATCH_3} << 8) + ${CMAKE_MATCH_4}"
     OUTPUT_FORMAT HEXADECIMAL)
configure_file("${NGHTTP2}/nghttp2/lib/includes/nghttp2/nghttp2ver.h.in" "${OUT}/include/nghttp2/nghttp2ver.h" @ONLY)
file(GLOB sources "${NGHTTP2}/nghttp2/lib/*.c")
add_library(nghttp2 STATIC ${sources})
target_compile_definitions(nghttp2 PRIVATE NGHTTP2_STATICLIB HAVE_ARPA_INET_H HAVE_NETINET_IN_H HAVE_CLOCK_GETTIME
                                           HAVE_DECL_CLOCK_MONOTONIC=1)
target_include_directories(nghttp2 PRIVATE "${NGHTTP2}/nghttp2/lib/includes" "${OUT}/include")

add_custom_target(everything ALL DEPENDS crypto s2n_tickets s2n_legacy nghttp2 "${OUT}/s2n.o")

foreach(variable AWS_LC S2N LEGACY NGHTTP2 S2N_VERSION LEGACY_VERSION S2N_DEFINITIONS LEGACY_DEFINITIONS)
    string(APPEND exported "set(${variable} \"${${variable}}\")\n")
endforeach()
file(WRITE "${OUT}/deps.cmake" "${exported}")
