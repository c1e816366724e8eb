list(TRANSFORM BASE PREPEND ../)
list(TRANSFORM RUNTIME PREPEND ../)

set(SERVERS "${OUT}/test/native")
set(SERVER server/server.c ../src/engine/s2n/handshake.c ../src/engine/s2n/policy.c ${BASE})
add_sealed_library(server-current "${SERVERS}" pq_server_table ${SERVER} ../src/engine/s2n/cpu.c)
target_link_libraries(server-current PRIVATE current)
add_sealed_library(server-legacy "${SERVERS}" pq_server_table ${SERVER} ../src/engine/s2n/legacy_start.c)
target_link_libraries(server-legacy PRIVATE legacy)
add_sealed_library(server-jni "${SERVERS}" "Java_*" server/bindings.c server/load.c)
target_link_libraries(server-jni PRIVATE ${CMAKE_DL_LIBS})

add_sealed_library(clock-step "${SERVERS}" clock_gettime clock_step.c)

# The runtime again, with allocations that can be made to fail.
add_library(testable STATIC ${RUNTIME} fixture.c server/load.c)
target_compile_definitions(testable PUBLIC PQ_FAULT_INJECTION)
target_link_libraries(testable PUBLIC runtime)

enable_testing()
foreach(name memory socket certificate http2 engine)
    add_executable(${name}_test ${name}_test.c)
    target_link_libraries(${name}_test PRIVATE testable)
    if(NOT name STREQUAL engine)
        add_test(NAME ${name} COMMAND ${name}_test)
    endif()
endforeach()
# The number is that of rsa_pss_rsae_sha256.
set(OFFER "TLS_AES_128_GCM_SHA256 ECDHE-RSA-AES128-GCM-SHA256 x25519 2052")
add_test(NAME current_engine
         COMMAND engine_test $<TARGET_FILE:server-current> "${OFFER} X25519MLKEM768" X25519MLKEM768)
add_test(NAME shipped_engine
         COMMAND engine_test $<TARGET_FILE:server-current> "${OFFER} X25519MLKEM768" X25519MLKEM768
                 $<TARGET_FILE:pqhttp>)
add_test(NAME legacy_engine
         COMMAND engine_test $<TARGET_FILE:server-legacy> "${OFFER} x25519_kyber-512-r3" x25519_kyber-512-r3
                 $<TARGET_FILE:pqhttp-legacy>)

# liboqs keeps the digest of each file of known answers.
file(READ "${OQS}/liboqs/tests/KATs/kem/kats.json" digests)
add_executable(kyber_test kyber_test.c)
target_link_libraries(kyber_test PRIVATE kyber current)
foreach(level 512 768 1024)
    string(REGEX MATCH "\"Kyber${level}\": {[^}]*\"all\": \"([0-9a-f]+)" ignored "${digests}")
    add_test(NAME kyber${level}_known_answers COMMAND kyber_test ${level} ${CMAKE_MATCH_1})
endforeach()
