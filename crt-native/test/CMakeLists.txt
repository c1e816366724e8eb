list(TRANSFORM BASE PREPEND ../)
list(TRANSFORM RUNTIME PREPEND ../)

set(SERVERS "${OUT}/test/native")
set(SERVER server/server.c ../src/engine/s2n/policy.c ${BASE})
add_sealed_library(server-current "${SERVERS}" pq_server_table ${SERVER})
target_link_libraries(server-current PRIVATE current)
add_sealed_library(server-legacy "${SERVERS}" pq_server_table ${SERVER} ../src/engine/s2n/legacy_start.c)
target_link_libraries(server-legacy PRIVATE legacy)
add_sealed_library(server-jni "${SERVERS}" "Java_*" server/bindings.c server/load.c)
target_link_libraries(server-jni PRIVATE ${CMAKE_DL_LIBS})

