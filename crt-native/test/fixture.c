#include "fixture.h"

#include <openssl/pem.h>
#include <openssl/rsa.h>
#include <openssl/x509.h>
#include <string.h>
#include <unistd.h>

#include "check.h"
#include "net/poller.h"

static void take_text(BIO *bio, char *text, int capacity) {
    int size = BIO_read(bio, text, capacity - 1);
    CHECK(size > 0 && size < capacity - 1);
}

static void generate(test_identity *made) {
    EVP_PKEY *key = NULL;
    EVP_PKEY_CTX *generator = EVP_PKEY_CTX_new_id(EVP_PKEY_RSA, NULL);
    CHECK(EVP_PKEY_keygen_init(generator) && EVP_PKEY_keygen(generator, &key));
    X509 *cert = X509_new();
    X509_NAME *name = X509_get_subject_name(cert);
    X509_EXTENSION *hosts = X509V3_EXT_nconf_nid(NULL, NULL, NID_subject_alt_name, "DNS:localhost,IP:127.0.0.1");
    CHECK(X509_set_version(cert, X509_VERSION_3) && ASN1_INTEGER_set(X509_get_serialNumber(cert), 1));
    CHECK(X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const uint8_t *) "test", -1, -1, 0));
    CHECK(X509_gmtime_adj(X509_getm_notBefore(cert), -3600) && X509_gmtime_adj(X509_getm_notAfter(cert), 3600));
    CHECK(X509_set_issuer_name(cert, name) && X509_set_pubkey(cert, key) && X509_add_ext(cert, hosts, -1));
    CHECK(X509_sign(cert, key, EVP_sha256()));

    BIO *bio = BIO_new(BIO_s_mem());
    CHECK(PEM_write_bio_X509(bio, cert));
    take_text(bio, made->chain_pem, sizeof(made->chain_pem));
    CHECK(PEM_write_bio_PrivateKey(bio, key, NULL, NULL, 0, NULL, NULL));
    take_text(bio, made->key_pem, sizeof(made->key_pem));
    uint8_t *cursor = made->list + sizeof(uint32_t);
    uint32_t size = (uint32_t) i2d_X509(cert, &cursor);
    memcpy(made->list, &(uint32_t){htonl(size)}, sizeof(size));
    made->list_size = size + sizeof(size);

    BIO_free(bio);
    X509_EXTENSION_free(hosts);
    X509_free(cert);
    EVP_PKEY_free(key);
    EVP_PKEY_CTX_free(generator);
}

const test_identity *identity(void) {
    static test_identity made;
    if (made.list_size == 0) {
        generate(&made);
    }
    return &made;
}

static void echo(const pq_server *table, void *conn, int fd) {
    uint8_t data[16384];
    long size;
    while ((size = conn ? table->read(conn, data, sizeof(data)) : recv(fd, data, sizeof(data), 0)) > 0) {
        if (size == 1 && data[0] == 'q' && conn) {
            table->close_notify(conn);
        }
        if (size == 1 && (data[0] == 'q' || data[0] == 'c')) {
            return;
        }
        if ((conn ? table->write(conn, data, (size_t) size) : send(fd, data, (size_t) size, MSG_NOSIGNAL)) != size) {
            return;
        }
    }
}

static void *serve(void *context) {
    echo_server *server = context;
    for (int fd; (fd = accept(server->listener, NULL, NULL)) >= 0; close(fd)) {
        char outcome[512];
        void *conn = server->table ? server->table->accept(server->config, fd, outcome, sizeof(outcome)) : NULL;
        if (conn || !server->table) {
            echo(server->table, conn, fd);
        }
        if (conn) {
            server->table->free(conn);
        }
    }
    return NULL;
}

void echo_start(echo_server *server, const char *library, const char *policy, bool tickets) {
    if (library) {
        CHECK(server->table = pq_server_load(library, false));
        pq_server_settings settings = {policy, NULL, identity()->chain_pem, identity()->key_pem, NULL, tickets, false};
        CHECK(server->config = server->table->config_new(&settings));
    }
    pq_error error;
    CHECK(pq_address_set(&server->address, TEXT("\x7f\0\0\1"), 0, 0, &error) == PQ_OK);
    server->listener = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(bind(server->listener, &server->address.any, server->address.size) == 0);
    CHECK(getsockname(server->listener, &server->address.any, &server->address.size) == 0);
    CHECK(listen(server->listener, 1024) == 0 && pthread_create(&server->thread, NULL, serve, server) == 0);
}

static void await(pq_channel *channel, int interest) {
    CHECK(pq_socket_await(pq_channel_fd(channel), interest, 30000) != 0);
}

pq_status echo_connect(const echo_server *server, pq_channel **channel) {
    int32_t options[PQ_SOCKET_OPTIONS];
    memset(options, -1, sizeof(options));
    options[PQ_NO_DELAY] = 1;
    pq_error error;
    PQ_TRY(pq_channel_new(&server->address, NULL, options, channel, &error));
    await(*channel, PQ_WRITABLE);
    return pq_channel_connect(*channel);
}

pq_status handshake_step(pq_channel *channel) {
    pq_status status;
    while ((status = pq_channel_handshake(channel)) == PQ_BLOCKED) {
        await(channel, PQ_READABLE);
    }
    return status;
}

pq_status read_some(pq_channel *channel, uint8_t *data, uint32_t size) {
    while (true) {
        pq_status result = pq_channel_read(channel, data, size);
        if (result == PQ_BLOCKED) {
            await(channel, PQ_READABLE);
        } else if (result < 0 || (result & PQ_READ_MAX) > 0) {
            return result < 0 ? result : result & PQ_READ_MAX;
        }
    }
}
