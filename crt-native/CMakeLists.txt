# The runtime, the legacy engine, the Kyber and QUIC libraries, and their tests. ./build runs this.
# fips/build runs it with -DFIPS=ON, for the runtime alone.
cmake_minimum_required(VERSION 3.18)
project(crt_native C)
include("${DEPS}/deps.cmake")

set(CMAKE_C_STANDARD 11)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
add_compile_options(-O2 -Wall -Wextra -Werror -ffunction-sections -fdata-sections -fstack-protector-strong
                    "-ffile-prefix-map=${CMAKE_SOURCE_DIR}=." "-ffile-prefix-map=${DEPS}=.")
add_compile_definitions(_DEFAULT_SOURCE)
# AWS-LC leaves thread destructors behind, so a library must never be unloaded.
add_link_options(-pthread -Wl,--gc-sections,-z,nodelete,-z,relro,-z,now,-z,noexecstack)
if(SANITIZE)
    add_compile_options(-g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_compile_definitions(PQ_FAULT_INJECTION)
    add_link_options(-fsanitize=address,undefined)
else()
    add_compile_definitions(_FORTIFY_SOURCE=2)
    add_link_options(-Wl,--no-undefined)
endif()
if(NOT SANITIZE AND NOT SYMBOLS)
    add_link_options(-s)
endif()
include_directories(src)
include_directories(SYSTEM "${JAVA_HOME}/include" "${JAVA_HOME}/include/linux")

function(add_s2n name sources version archives)
    list(TRANSFORM archives PREPEND "${DEPS}/")
    add_library(${name} INTERFACE)
    target_include_directories(${name} SYSTEM INTERFACE "${sources}/lib" "${sources}/lib/api" "${AWS_LC}/aws-lc/include")
    target_compile_definitions(${name} INTERFACE "PQ_S2N_VERSION=\"${version}\"" ${ARGN})
    target_link_libraries(${name} INTERFACE ${archives} "${DEPS}/libcrypto.a" ${CMAKE_DL_LIBS})
endfunction()
add_s2n(current "${S2N}" "${S2N_VERSION}" "s2n.o;libs2n_tickets.a" ${S2N_DEFINITIONS})
target_compile_options(current INTERFACE "SHELL:-include utils/s2n_prelude.h")
add_s2n(legacy "${LEGACY}" "${LEGACY_VERSION}" libs2n_legacy.a ${LEGACY_DEFINITIONS} PQ_LEGACY)
target_link_options(legacy INTERFACE -Wl,--wrap=s2n_libcrypto_validate_runtime)
set(NO_SYSTEM_CERTIFICATES -Wl,--wrap=X509_STORE_set_default_paths)

# A library that exports the given symbols alone, so that no other libcrypto in the process can collide with ours.
function(add_sealed_library name directory exports)
    add_library(${name} SHARED ${ARGN})
    file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/${name}.map" CONTENT "{ global: ${exports}; local: *; };\n")
    target_link_options(${name} PRIVATE "-Wl,--version-script=${CMAKE_BINARY_DIR}/${name}.map")
    set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${directory}" NO_SONAME ON)
endfunction()

set(BASE src/base/memory.c src/base/status.c)
set(TCP_AND_QUIC src/engine/s2n/handshake.c src/engine/s2n/policy.c)
set(ENGINE ${BASE} ${TCP_AND_QUIC} src/engine/s2n/failure.c src/engine/s2n/session.c)
set(RUNTIME ${ENGINE} src/engine/s2n/cpu.c src/engine/s2n/current.c src/engine/s2n/identity.c src/engine/loader.c
            src/http2/huffman.c src/http2/session.c src/kem/ml_kem.c src/net/channel.c src/net/poller_epoll.c
            src/net/socket.c src/tls/certificate.c)
add_library(runtime INTERFACE)
target_include_directories(runtime SYSTEM INTERFACE "${NGHTTP2}/nghttp2/lib/includes" "${NGHTTP2}/nghttp2/lib"
                           "${DEPS}/include")
target_link_libraries(runtime INTERFACE current "${DEPS}/libnghttp2.a" ${NO_SYSTEM_CERTIFICATES})
target_link_options(runtime INTERFACE -Wl,--wrap=s2n_tls13_server_nst_recv)

set(SHIPPED "${OUT}/main/META-INF/native/pqhttp/${PLATFORM}")
# Its engine is exported too, so that the file that ships can be tested where there is no JVM.
add_sealed_library(pqhttp "${SHIPPED}" "JNI_OnLoad; pq_engine_table" ${RUNTIME} src/jni/bindings.c
                   src/jni/natives.c)
target_link_libraries(pqhttp PRIVATE runtime)

set(NOTICES "${OUT}/main/META-INF/licenses")
configure_file("${AWS_LC}/aws-lc/LICENSE" "${NOTICES}/aws-lc.txt" COPYONLY)
configure_file("${NGHTTP2}/nghttp2/COPYING" "${NOTICES}/nghttp2.txt" COPYONLY)
# The s2n crates carry no licence file; theirs is Apache-2.0, like ours.
configure_file("${CMAKE_SOURCE_DIR}/../LICENSE" "${NOTICES}/s2n-tls.txt" COPYONLY)

# For scripts/complete-bom: each library under its own name and version, and the crate that it came in.
function(add_component name header pattern directory)
    file(STRINGS "${directory}/Cargo.toml" licence REGEX "^license = ")
    string(REGEX REPLACE "^license = \"(.*)\"" "\\1" licence "${licence}")
    file(READ "${header}" text)
    string(REGEX MATCH "${pattern}" ignored "${text}")
    set(version "${CMAKE_MATCH_1}")
    string(REGEX MATCH "([^/]+-sys)-([^/]+)$" ignored "${directory}")
    string(REPLACE "+" "%2B" crate "${CMAKE_MATCH_1}@${CMAKE_MATCH_2}")
    file(APPEND "${OUT}/components" "${name} ${version} pkg:cargo/${crate} ${licence}\n")
endfunction()
file(WRITE "${OUT}/components" "")
add_component(aws-lc "${AWS_LC}/aws-lc/include/openssl/base.h" "AWSLC_VERSION_NUMBER_STRING \"([0-9.]+)" "${AWS_LC}")
add_component(nghttp2 "${DEPS}/include/nghttp2/nghttp2ver.h" "NGHTTP2_VERSION \"([0-9.]+)" "${NGHTTP2}")
# The s2n crates do not say which release they hold.
add_component(s2n-tls "${S2N}/Cargo.toml" "\nversion = \"([0-9.]+)" "${S2N}")

if(FIPS)
    target_sources(pqhttp PRIVATE src/engine/s2n/fips.c)
    target_compile_definitions(pqhttp PRIVATE PQ_FIPS)
    return()
endif()

add_sealed_library(pqhttp-legacy "${SHIPPED}" pq_engine_table ${ENGINE} src/engine/s2n/legacy.c
                   src/engine/s2n/legacy_start.c)
target_link_libraries(pqhttp-legacy PRIVATE legacy ${NO_SYSTEM_CERTIFICATES})
add_component(s2n-tls "${LEGACY}/Cargo.toml" "\nversion = \"([0-9.]+)" "${LEGACY}")

add_subdirectory(kyber)

if(QUIC)
    file(READ "${QUIC}/crates" crates)
    string(REGEX REPLACE "([^ \n]+) ([^ ]+) ([^\n]*)" "\\1 \\2 pkg:cargo/\\1@\\2 \\3" crates "${crates}")
    file(APPEND "${OUT}/components" "${crates}")
    add_sealed_library(pqhttp-quic "${SHIPPED}" JNI_OnLoad quic/glue.c src/base/status.c src/engine/s2n/cpu.c
                       ${TCP_AND_QUIC})
    target_link_libraries(pqhttp-quic PRIVATE "${QUIC}/libpqhttp_quic.a" current m ${NO_SYSTEM_CERTIFICATES})
    target_link_options(pqhttp-quic PRIVATE -Wl,--undefined=JNI_OnLoad)
    configure_file("${QUIC}/licences.txt" "${NOTICES}/rust-crates.txt" COPYONLY)
else()
    file(REMOVE "${SHIPPED}/libpqhttp-quic.so")
endif()

add_subdirectory(test)
