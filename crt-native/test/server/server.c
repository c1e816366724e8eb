/* With PQ_FOREIGN this uses s2n's public API alone, and so cannot narrow a policy to one key exchange. */
#include "server.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <s2n.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#ifndef PQ_FOREIGN
#include "engine/s2n/cpu.h"
#include "engine/s2n/handshake.h"
#include "engine/s2n/policy.h"
#endif
#ifdef PQ_LEGACY
#include "engine/s2n/legacy_start.h"
#include "tls/s2n_alerts.h"
#include "tls/s2n_tls.h"
#endif

typedef struct {
    struct s2n_config *s2n;
    struct s2n_cert_chain_and_key *identity;
    char only[64];
    bool whole_flights;
#ifndef PQ_FOREIGN
    pq_policy policy;
#endif
} config;

static bool init(bool portable) {
    setenv("S2N_DONT_MLOCK", "1", 1);
    s2n_disable_atexit();
#ifdef PQ_LEGACY
    return pq_legacy_start(portable) == 0;
#elif defined(PQ_FOREIGN)
    (void) portable;
    return s2n_init() == 0;
#else
    char unused[400];
    pq_cpu_dispatch(portable, unused, sizeof(unused));
    return s2n_init() == 0;
#endif
}

static void enter(void) {
#ifdef PQ_LEGACY
    pq_legacy_enter();
#endif
}

static bool set_policy(config *made, const pq_server_settings *settings) {
#ifdef PQ_FOREIGN
    return !settings->key_exchange && s2n_config_set_cipher_preferences(made->s2n, settings->policy) == 0;
#else
    pq_error error;
    if (pq_policy_init(&made->policy, settings->policy, &error) < 0) {
        fprintf(stderr, "%s\n", error.text);
        return false;
    }
    pq_policy_apply(&made->policy, made->s2n);
    snprintf(made->only, sizeof(made->only), "%s", settings->key_exchange ? settings->key_exchange : "");
    return true;
#endif
}

static bool enable_tickets(config *made) {
    uint8_t key[32];
    FILE *random = fopen("/dev/urandom", "re");
    bool drawn = random && fread(key, sizeof(key), 1, random) == 1;
    if (random) {
        fclose(random);
    }
    /* The legacy s2n reads 16 bytes of a name, whatever its length. */
    static const uint8_t name[16] = "test";
    uint64_t long_ago = 1;
    return drawn && s2n_config_set_session_tickets_onoff(made->s2n, 1) == 0 &&
           s2n_config_set_ticket_encrypt_decrypt_key_lifetime(made->s2n, 4000000000u) == 0 &&
           s2n_config_add_ticket_crypto_key(made->s2n, name, sizeof(name), key, sizeof(key), long_ago) == 0;
}

static void config_free(void *handle) {
    config *made = handle;
    s2n_config_free(made->s2n);
    s2n_cert_chain_and_key_free(made->identity);
    free(made);
}

static void *config_new(const pq_server_settings *settings) {
    enter();
    config *made = calloc(1, sizeof(*made));
    made->whole_flights = settings->whole_flights;
    made->s2n = s2n_config_new();
    made->identity = s2n_cert_chain_and_key_new();
    if (set_policy(made, settings) &&
        s2n_cert_chain_and_key_load_pem(made->identity, settings->chain_pem, settings->key_pem) == 0 &&
        s2n_config_add_cert_chain_and_key_to_store(made->s2n, made->identity) == 0 &&
        (!settings->alpn || s2n_config_set_protocol_preferences(made->s2n, &settings->alpn, 1) == 0) &&
        (!settings->tickets || enable_tickets(made))) {
        return made;
    }
    fprintf(stderr, "test server: %s\n", s2n_strerror_name(s2n_errno));
    config_free(made);
    return NULL;
}

static int on_send(void *fd, const uint8_t *data, uint32_t size) {
    return (int) send((int) (intptr_t) fd, data, size, MSG_NOSIGNAL);
}

static int on_receive(void *fd, uint8_t *data, uint32_t size) {
    return (int) recv((int) (intptr_t) fd, data, size, 0);
}

static void cork(void *fd, int on) {
    setsockopt((int) (intptr_t) fd, IPPROTO_TCP, TCP_CORK, &on, sizeof(on));
}

static int on_receive_corked(void *fd, uint8_t *data, uint32_t size) {
    cork(fd, 0);
    int count = on_receive(fd, data, size);
    cork(fd, 1);
    return count;
}

static int negotiate(struct s2n_connection *conn, void *fd, bool whole_flights) {
    s2n_blocked_status blocked;
    s2n_connection_set_recv_cb(conn, whole_flights ? on_receive_corked : on_receive);
    int result = s2n_negotiate(conn, &blocked);
    s2n_connection_set_recv_cb(conn, on_receive);
    if (whole_flights) {
        cork(fd, 0);
    }
    return result;
}

static void name_key_exchange(struct s2n_connection *conn, char *name, size_t capacity) {
#ifdef PQ_FOREIGN
    const char *group = s2n_connection_get_kem_group_name(conn);
    const char *kem = s2n_connection_get_kem_name(conn);
    if (strcmp(group, "NONE") != 0) {
        snprintf(name, capacity, "%s", group);
    } else {
        bool hybrid = strcmp(kem, "NONE") != 0;
        snprintf(name, capacity, "%s%s%s", s2n_connection_get_curve(conn), hybrid ? "+" : "", hybrid ? kem : "");
    }
#else
    pq_tls_summary summary = pq_handshake_summary(conn);
    snprintf(name, capacity, "%s", summary.key_exchange[0] ? summary.key_exchange : "none");
#endif
}

static void *accept_tls(void *handle, int fd, char *outcome, size_t capacity) {
    enter();
    config *made = handle;
    struct s2n_connection *conn = s2n_connection_new(S2N_SERVER);
    s2n_connection_set_config(conn, made->s2n);
    s2n_connection_set_blinding(conn, S2N_SELF_SERVICE_BLINDING);
    s2n_connection_set_send_cb(conn, on_send);
    s2n_connection_set_send_ctx(conn, (void *) (intptr_t) fd);
    s2n_connection_set_recv_ctx(conn, (void *) (intptr_t) fd);
    s2n_connection_prefer_throughput(conn);
    if (negotiate(conn, (void *) (intptr_t) fd, made->whole_flights) < 0) {
        /* s2n stays silent until its blinding delay is over; most servers say handshake_failure at once. */
        static const uint8_t HANDSHAKE_FAILURE[] = {21, 3, 3, 0, 2, 2, 40};
        if (s2n_connection_get_wire_bytes_out(conn) == 0) {
            on_send((void *) (intptr_t) fd, HANDSHAKE_FAILURE, sizeof(HANDSHAKE_FAILURE));
        }
        s2n_connection_free(conn);
        return NULL;
    }
    char key_exchange[80];
    name_key_exchange(conn, key_exchange, sizeof(key_exchange));
    int resumed = s2n_connection_is_session_resumed(conn) == 1;
    if (made->only[0] && !resumed && strcmp(made->only, key_exchange) != 0) {
        s2n_connection_free(conn);
        return NULL;
    }
    const char *name = s2n_get_server_name(conn);
    snprintf(outcome, capacity, "%s %d %s %s %s %llu %llu",
             s2n_connection_get_actual_protocol_version(conn) == S2N_TLS13 ? "TLSv1.3" : "TLSv1.2", resumed,
             s2n_connection_get_cipher(conn), key_exchange, name ? name : "-",
             (unsigned long long) s2n_connection_get_wire_bytes_in(conn),
             (unsigned long long) s2n_connection_get_wire_bytes_out(conn));
    return conn;
}

static long read_tls(void *conn, void *data, size_t size) {
    s2n_blocked_status blocked;
    return s2n_recv(conn, data, (ssize_t) size, &blocked);
}

static long write_tls(void *conn, const void *data, size_t size) {
    enter();
    s2n_blocked_status blocked;
    return s2n_send(conn, data, (ssize_t) size, &blocked);
}

static void close_notify(void *conn) {
    s2n_blocked_status blocked;
#if defined(PQ_FOREIGN)
    s2n_shutdown(conn, &blocked);
#elif defined(PQ_LEGACY)
    s2n_queue_writer_close_alert_warning(conn);
    s2n_flush(conn, &blocked);
#else
    s2n_shutdown_send(conn, &blocked);
#endif
}

static void free_tls(void *conn) {
    s2n_connection_free(conn);
}

__attribute__((visibility("default"))) const pq_server pq_server_table = {
    init, config_new, config_free, accept_tls, read_tls, write_tls, close_notify, free_tls,
};
