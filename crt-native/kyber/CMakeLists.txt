# libpqhttp-kyber.so: Kyber's reference code and the SHA-3 under it, unpatched, out of the liboqs in the crate OQS.
set(LIBOQS "${OQS}/liboqs")
set(COMMON "${LIBOQS}/src/common")
set(KECCAK "${COMMON}/sha3/xkcp_low/KeccakP-1600/plain-64bits")
set(REFERENCE "${LIBOQS}/src/kem/kyber/pqcrystals-kyber_kyber")

# What liboqs's own build would put under include/oqs. None of its options is on.
file(COPY "${COMMON}/common.h" "${COMMON}/rand/rand.h" "${COMMON}/sha3/sha3.h" "${COMMON}/sha3/sha3_ops.h"
     DESTINATION include/oqs)
file(GENERATE OUTPUT include/oqs/oqsconfig.h CONTENT "")
file(GENERATE OUTPUT include/oqs/oqs.h CONTENT "#include <oqs/common.h>\n")

add_library(kyber STATIC ../src/kem/kyber.c)
target_include_directories(kyber SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}/include" "${REFERENCE}512_ref")

function(add_from_liboqs name)
    add_library(${name} OBJECT ${ARGN})
    target_include_directories(${name} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/include" "${COMMON}/pqclean_shims" "${KECCAK}")
    target_compile_options(${name} PRIVATE -w -fno-sanitize=all "-ffile-prefix-map=${OQS}=.")
    target_sources(kyber PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()
add_from_liboqs(sha3 "${COMMON}/pqclean_shims/fips202.c" "${COMMON}/sha3/sha3.c" "${COMMON}/sha3/xkcp_sha3.c"
                "${KECCAK}/KeccakP-1600-opt64.c")
foreach(level 512 768 1024)
    file(GLOB sources "${REFERENCE}${level}_ref/*.c")
    add_from_liboqs(kyber${level} ${sources})
    target_compile_definitions(kyber${level} PRIVATE "KYBER_K=(${level} / 256)")
endforeach()

add_sealed_library(pqhttp-kyber "${SHIPPED}" JNI_OnLoad ../src/jni/kyber.c ../src/jni/natives.c)
target_link_libraries(pqhttp-kyber PRIVATE kyber ${CMAKE_DL_LIBS})

configure_file("${LIBOQS}/LICENSE.txt" "${NOTICES}/liboqs.txt" COPYONLY)
configure_file("${REFERENCE}512_ref/LICENSE" "${NOTICES}/kyber.txt" COPYONLY)
file(READ "${KECCAK}/brg_endian.h" header)
string(REGEX MATCH "^/\\*[^*]*\\*/" notice "${header}")
file(GENERATE OUTPUT "${NOTICES}/brg-endian.txt" CONTENT "${notice}\n")
add_component(liboqs "${OQS}/Cargo.toml" "\\+liboqs-([0-9.]+)" "${OQS}")
