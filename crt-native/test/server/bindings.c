/* The natives of io.pqhttp.testing.NativeServer: blocking sockets, and the server table. */
#define _GNU_SOURCE
#include <errno.h>
#include <jni.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdint.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server.h"

#define NATIVE(type, name, ...)                                                                                        \
    JNIEXPORT type JNICALL Java_io_pqhttp_testing_NativeServer_##name(                                                 \
        JNIEnv *env __attribute__((unused)), jclass owner __attribute__((unused)), __VA_ARGS__)
#define POINTER(handle) ((void *) (intptr_t) (handle))
#define SERVER ((const pq_server *) POINTER(server))
#define CHUNK 16384

static const char *borrow(JNIEnv *env, jstring text) {
    return text ? (*env)->GetStringUTFChars(env, text, NULL) : NULL;
}

static void give_back(JNIEnv *env, jstring text, const char *chars) {
    if (text) {
        (*env)->ReleaseStringUTFChars(env, text, chars);
    }
}

NATIVE(jlong, load, jstring jpath, jboolean portable) {
    const char *path = borrow(env, jpath);
    const pq_server *server = pq_server_load(path, portable);
    give_back(env, jpath, path);
    return (jlong) (intptr_t) server;
}

NATIVE(jlong, configNew, jlong server, jstring policy, jstring key_exchange, jstring chain, jstring key, jstring alpn,
       jboolean tickets, jboolean whole_flights) {
    pq_server_settings s = {borrow(env, policy), borrow(env, key_exchange), borrow(env, chain),
                            borrow(env, key),    borrow(env, alpn),         tickets,
                            whole_flights};
    void *config = SERVER->config_new(&s);
    give_back(env, policy, s.policy);
    give_back(env, key_exchange, s.key_exchange);
    give_back(env, chain, s.chain_pem);
    give_back(env, key, s.key_pem);
    give_back(env, alpn, s.alpn);
    return (jlong) (intptr_t) config;
}

NATIVE(void, configFree, jlong server, jlong config) {
    SERVER->config_free(POINTER(config));
}

NATIVE(jint, listen, jint ip, jint port) {
    struct sockaddr_in address = {AF_INET, htons((uint16_t) port), {htonl((uint32_t) ip)}, {0}};
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    int on = 1;
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
    if (bind(fd, (struct sockaddr *) &address, sizeof(address)) < 0 || listen(fd, SOMAXCONN) < 0) {
        close(fd);
        return -1;
    }
    return fd;
}

NATIVE(jint, port, jint fd) {
    struct sockaddr_in address = {0};
    socklen_t size = sizeof(address);
    getsockname(fd, (struct sockaddr *) &address, &size);
    return ntohs(address.sin_port);
}

NATIVE(jint, accept, jint listener) {
    int fd;
    do {
        fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    } while (fd < 0 && (errno == EINTR || errno == ECONNABORTED));
    return fd;
}

NATIVE(jlong, handshake, jlong server, jlong config, jint fd, jobjectArray outcome) {
    char text[512];
    void *conn = SERVER->accept(POINTER(config), fd, text, sizeof(text));
    if (conn) {
        (*env)->SetObjectArrayElement(env, outcome, 0, (*env)->NewStringUTF(env, text));
    }
    return (jlong) (intptr_t) conn;
}

NATIVE(jint, read, jlong server, jlong conn, jint fd, jbyteArray data, jint offset, jint size) {
    jbyte chunk[CHUNK];
    size_t wanted = size < CHUNK ? (size_t) size : CHUNK;
    long count = conn ? SERVER->read(POINTER(conn), chunk, wanted) : recv(fd, chunk, wanted, 0);
    if (count > 0) {
        (*env)->SetByteArrayRegion(env, data, offset, (jsize) count, chunk);
    }
    return (jint) count;
}

NATIVE(jint, write, jlong server, jlong conn, jint fd, jbyteArray data, jint offset, jint size) {
    jbyte chunk[CHUNK];
    size_t wanted = size < CHUNK ? (size_t) size : CHUNK;
    (*env)->GetByteArrayRegion(env, data, offset, (jsize) wanted, chunk);
    return (jint) (conn ? SERVER->write(POINTER(conn), chunk, wanted) : send(fd, chunk, wanted, MSG_NOSIGNAL));
}

NATIVE(void, closeNotify, jlong server, jlong conn) {
    SERVER->close_notify(POINTER(conn));
}

NATIVE(void, free, jlong server, jlong conn) {
    SERVER->free(POINTER(conn));
}

NATIVE(void, shutdown, jint fd) {
    shutdown(fd, SHUT_RDWR);
}

NATIVE(void, close, jint fd, jboolean reset) {
    struct linger abrupt = {reset, 0};
    setsockopt(fd, SOL_SOCKET, SO_LINGER, &abrupt, sizeof(abrupt));
    close(fd);
}
