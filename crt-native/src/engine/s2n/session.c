/* The engine table over s2n-tls. Compiled once against each version. */
#include "engine/s2n/session.h"

#include <errno.h>
#include <openssl/x509.h>
#include <string.h>

#include "engine/s2n/handshake.h"
#include "error/s2n_errno.h"

/* s2n's default allocator rounds everything up to pages and fails at the mlock limit. */
static int memory_nothing(void) {
    return S2N_SUCCESS;
}

static int memory_alloc(void **memory, uint32_t requested, uint32_t *allocated) {
    *allocated = requested;
    if (!(*memory = pq_alloc_for_s2n(requested))) {
        s2n_errno = S2N_ERR_ALLOC;
        return S2N_FAILURE;
    }
    return S2N_SUCCESS;
}

static int memory_free(void *memory, uint32_t size) {
    (void) size;
    pq_free(memory);
    return S2N_SUCCESS;
}

/* Linked with --wrap. s2n would parse the system's certificates for configs that never consult them. */
int __wrap_X509_STORE_set_default_paths(X509_STORE *store) {
    (void) store;
    return 1;
}

static pq_status init(bool portable, pq_error *error) {
    PQ_TRY_S2N(s2n_mem_set_callbacks(memory_nothing, memory_nothing, memory_alloc, memory_free), NULL, error);
    PQ_TRY_S2N(s2n_disable_atexit(), NULL, error);
    return pq_variant_init(portable, error);
}

static void config_release(pq_tls_config *config) {
    if (!config || atomic_fetch_sub(&config->references, 1) > 1) {
        return;
    }
    if (config->s2n) {
        s2n_config_free(config->s2n);
    }
    if (config->identity) {
        s2n_cert_chain_and_key_free(config->identity);
    }
    EVP_PKEY_free(config->identity_key);
    pq_free(config);
}

/* s2n ignores the result, so a line is lost if memory runs out. */
static int on_secret(void *unused, struct s2n_connection *conn, uint8_t *line, size_t size) {
    (void) unused;
    pq_buffer *secrets = &((pq_tls *) s2n_connection_get_ctx(conn))->secrets;
    bool stored = pq_buffer_reserve(secrets, size + 1) && pq_buffer_append(secrets, line, size) &&
                  pq_buffer_append(secrets, "\n", 1);
    return stored ? S2N_SUCCESS : S2N_FAILURE;
}

static pq_status configure(pq_tls_config *config, const pq_tls_settings *settings, pq_error *error) {
    PQ_TRY(pq_policy_init(&config->policy, settings->offer, error));
    if (!(config->s2n = s2n_config_new())) {
        return pq_s2n_failure(NULL, error);
    }
    pq_policy_apply(&config->policy, config->s2n);
    /* s2n still checks the handshake's signature. negotiate() asks for the verdict on the chain. */
    PQ_TRY_S2N(s2n_config_disable_x509_verification(config->s2n), NULL, error);
    PQ_TRY_S2N(s2n_config_set_client_auth_type(config->s2n, S2N_CERT_AUTH_OPTIONAL), NULL, error);
    /* TLS 1.2 servers warn of unrecognized_name and then carry on. */
    PQ_TRY_S2N(s2n_config_set_alert_behavior(config->s2n, S2N_ALERT_IGNORE_WARNINGS), NULL, error);
    if (settings->key_log) {
        PQ_TRY_S2N(s2n_config_set_key_log_cb(config->s2n, on_secret, NULL), NULL, error);
    }
    for (const char *rest = settings->alpn; rest && *rest;) {
        size_t size = strcspn(rest, ",");
        PQ_TRY_S2N(s2n_config_append_protocol_preference(config->s2n, (const uint8_t *) rest, (uint8_t) size), NULL,
                   error);
        rest += size + (rest[size] == ',');
    }
    return pq_variant_configure(config, settings, error);
}

static pq_status config_new(const pq_tls_settings *settings, pq_tls_config **out, pq_error *error) {
    pq_variant_enter();
    pq_tls_config *config = pq_new(sizeof(*config));
    if (!config) {
        return pq_fail_memory(error);
    }
    config->references = 1;
    pq_status status = configure(config, settings, error);
    if (status < 0) {
        config_release(config);
        return status;
    }
    *out = config;
    return PQ_OK;
}

/* Returns why these bytes from the transport end the connection, or NULL if s2n may have them. */
static const char *check_input(pq_tls *tls, const uint8_t *data) {
    bool first = !tls->has_received;
    tls->has_received = true;
    /* s2n would take the text of another protocol for a record's length, and wait for that much. */
    if (first && data[0] != PQ_RECORD_HANDSHAKE && data[0] != PQ_RECORD_ALERT) {
        return "the server's reply is not TLS; the port may be for plain http";
    }
    return pq_variant_check_input(tls, data);
}

static int on_receive(void *context, uint8_t *data, uint32_t size) {
    pq_tls *tls = context;
    pq_status status = tls->io.receive(tls->io.context, data, size);
    if (status > 0 && !(tls->refusal = check_input(tls, data))) {
        return status;
    }
    tls->io_status = status;
    errno = status == PQ_BLOCKED ? EAGAIN : EIO;
    return status == PQ_END || status == PQ_CUT ? 0 : -1;
}

static int on_send(void *context, const uint8_t *data, uint32_t size) {
    pq_tls *tls = context;
    pq_status status = tls->io.send(tls->io.context, data, size);
    if (status < 0) {
        tls->io_status = status;
        errno = EIO;
        return -1;
    }
    return (int) size;
}

static void tls_free(pq_tls *tls) {
    if (!tls) {
        return;
    }
    pq_variant_release(tls);
    if (tls->s2n) {
        s2n_connection_free(tls->s2n);
    }
    config_release(tls->config);
    pq_buffer_free(&tls->chain);
    pq_buffer_wipe_and_free(&tls->tickets);
    pq_buffer_wipe_and_free(&tls->secrets);
    pq_free(tls);
}

static pq_status start(pq_tls *tls, const char *server_name, pq_bytes ticket, pq_error *error) {
    struct s2n_connection *conn = tls->s2n = s2n_connection_new(S2N_CLIENT);
    if (!conn) {
        return pq_s2n_failure(NULL, error);
    }
    PQ_TRY_S2N(s2n_connection_set_config(conn, tls->config->s2n), NULL, error);
    pq_handshake_prepare(conn);
    PQ_TRY_S2N(s2n_connection_set_ctx(conn, tls), NULL, error);
    /* s2n's own blinding would sleep on this thread, for up to 30 s after an error. */
    PQ_TRY_S2N(s2n_connection_set_blinding(conn, S2N_SELF_SERVICE_BLINDING), NULL, error);
    PQ_TRY_S2N(s2n_connection_set_recv_cb(conn, on_receive), NULL, error);
    PQ_TRY_S2N(s2n_connection_set_recv_ctx(conn, tls), NULL, error);
    PQ_TRY_S2N(s2n_connection_set_send_cb(conn, on_send), NULL, error);
    PQ_TRY_S2N(s2n_connection_set_send_ctx(conn, tls), NULL, error);
    PQ_TRY_S2N(s2n_connection_prefer_throughput(conn), NULL, error);
    if (server_name) {
        PQ_TRY_S2N(s2n_set_server_name(conn, server_name), NULL, error);
    }
    if (ticket.size > 0) {
        PQ_TRY_S2N(s2n_connection_set_session(conn, ticket.data, ticket.size), NULL, error);
    }
    return pq_variant_start(tls, error);
}

static pq_status tls_new(pq_tls_config *config, pq_io io, const char *server_name, pq_bytes ticket, pq_tls **out,
                         pq_error *error) {
    pq_variant_enter();
    pq_tls *tls = pq_new(sizeof(*tls));
    if (!tls) {
        return pq_fail_memory(error);
    }
    atomic_fetch_add(&config->references, 1);
    tls->config = config;
    tls->io = io;
    pq_status status = start(tls, server_name, ticket, error);
    if (status < 0) {
        tls_free(tls);
        return status;
    }
    *out = tls;
    return PQ_OK;
}

static bool append_certificate(void *list, const void *der, size_t size) {
    return pq_list_append(list, der, size);
}

static pq_status ask_for_trust(pq_tls *tls, pq_error *error) {
    pq_buffer_free(&tls->chain);
    return pq_handshake_chain(tls->s2n, append_certificate, &tls->chain) ? PQ_NEED_TRUST : pq_fail_memory(error);
}

static pq_status negotiate(pq_tls *tls, pq_error *error) {
    pq_variant_enter();
    s2n_blocked_status blocked;
    if (!tls->negotiated && s2n_negotiate(tls->s2n, &blocked) < 0) {
        pq_status status = pq_s2n_failure(tls, error);
        if (status == PQ_BLOCKED && tls->validation) {
            return ask_for_trust(tls, error);
        }
        return status == PQ_BLOCKED && tls->signing ? PQ_NEED_SIGN : status;
    }
    tls->negotiated = true;
    PQ_TRY(pq_variant_check_handshake(tls, error));
    /* The legacy engine cannot pause for the verdict on the chain, so it asks here, after the handshake. */
    if (!tls->trusted && s2n_connection_is_session_resumed(tls->s2n) != 1) {
        return ask_for_trust(tls, error);
    }
    PQ_TRY_S2N(s2n_connection_free_handshake(tls->s2n), tls, error);
    return PQ_OK;
}

static pq_bytes contents(const pq_buffer *buffer) {
    return (pq_bytes){buffer->data, buffer->end};
}

static pq_bytes peer_chain(pq_tls *tls) {
    return contents(&tls->chain);
}

static void trust_peer(pq_tls *tls) {
    tls->trusted = true;
    pq_variant_trust(tls);
    pq_buffer_free(&tls->chain);
}

static pq_sign_request sign_request(pq_tls *tls) {
    return (pq_sign_request){tls->sign_kind, contents(&tls->sign_input), contents(&tls->issuers)};
}

static pq_tls_summary summary(pq_tls *tls) {
    return pq_handshake_summary(tls->s2n);
}

static pq_status tls_write(pq_tls *tls, const uint8_t *data, uint32_t size, pq_error *error) {
    pq_variant_enter();
    s2n_blocked_status blocked;
    /* The transport never blocks, so s2n takes everything. */
    if (s2n_send(tls->s2n, data, size, &blocked) == (ssize_t) size) {
        return PQ_OK;
    }
    pq_status status = pq_s2n_failure(tls, error);
    return status > PQ_E_SYSTEM ? pq_fail(error, PQ_E_SYSTEM, "the TLS connection is closed") : status;
}

static uint64_t blinding_nanos(pq_tls *tls) {
    uint64_t delay = s2n_connection_get_delay(tls->s2n);
    return delay == UINT64_MAX ? 0 : delay;
}

static bool has_ticket(pq_tls *tls) {
    return tls->tickets.end > 0;
}

static pq_bytes tickets(pq_tls *tls) {
    return contents(&tls->tickets);
}

static void drop_tickets(pq_tls *tls) {
    pq_buffer_wipe_and_free(&tls->tickets);
}

static pq_bytes secrets(pq_tls *tls) {
    return contents(&tls->secrets);
}

static void drop_secrets(pq_tls *tls) {
    pq_buffer_wipe_and_free(&tls->secrets);
}

const pq_engine pq_engine_table = {
    .version = PQ_ENGINE_VERSION,
    .init = init,
    .describe = pq_variant_describe,
    .live_bytes = pq_live_bytes,
#ifdef PQ_FAULT_INJECTION
    .fail_allocation = pq_fail_allocation,
#endif
    .config_new = config_new,
    .config_release = config_release,
    .tls_new = tls_new,
    .tls_free = tls_free,
    .negotiate = negotiate,
    .peer_chain = peer_chain,
    .trust_peer = trust_peer,
    .sign_request = sign_request,
    .sign_finish = pq_variant_sign_finish,
    .summary = summary,
    .read = pq_variant_read,
    .write = tls_write,
    .trim = pq_variant_trim,
    .shutdown = pq_variant_shutdown,
    .blinding_nanos = blinding_nanos,
    .has_ticket = has_ticket,
    .tickets = tickets,
    .drop_tickets = drop_tickets,
    .secrets = secrets,
    .drop_secrets = drop_secrets,
};
