/* The current engine: today's s2n-tls, with resumption and a handshake that pauses for trust. */
#include <openssl/crypto.h>
#include <openssl/service_indicator.h>
#include <stdio.h>
#include <time.h>

#include "api/unstable/crl.h"
#include "api/unstable/renegotiate.h"
#include "engine/s2n/cpu.h"
#include "engine/s2n/fips.h"
#include "engine/s2n/identity.h"
#include "tls/s2n_connection.h"

/* The most that a connection holds in tickets until Java collects them. Later ones are dropped. */
#define MAX_TICKET_BYTES (64 * 1024u)
/* RFC 8446 section 4.6.1. */
#define MAX_TICKET_SECONDS (7 * 24 * 3600u)
/* The size of s2n's input buffer once a connection has received that many bytes. */
#define BULK_INPUT (128 * 1024u)

static char description[400];

pq_status pq_variant_init(bool portable, pq_error *error) {
    int used = snprintf(description, sizeof(description), "library.s2n-tls-sys=%s\nlibrary.aws-lc=%s\n", PQ_S2N_VERSION,
                        AWSLC_VERSION_NUMBER_STRING);
    if (FIPS_mode()) {
        used += snprintf(description + used, sizeof(description) - (size_t) used, "fips.module=%s\n",
                         awslc_version_string());
    }
    pq_cpu_dispatch(portable, description + used, sizeof(description) - (size_t) used);
    PQ_TRY_S2N(s2n_init(), NULL, error);
    return PQ_OK;
}

const char *pq_variant_describe(void) {
    return description;
}

static int on_chain(struct s2n_connection *conn, struct s2n_cert_validation_info *validation, void *unused) {
    (void) unused;
    pq_tls *tls = s2n_connection_get_ctx(conn);
#ifdef PQ_FIPS
    /* The first callback of a full handshake, before any key is derived in TLS 1.2. */
    if ((tls->refusal = pq_fips_refusal(conn))) {
        return S2N_FAILURE;
    }
#endif
    tls->validation = validation;
    return S2N_SUCCESS;
}

/* Never fails: that would fail the read which brought the ticket. */
static int on_ticket(struct s2n_connection *conn, void *unused, struct s2n_session_ticket *ticket) {
    (void) unused;
    pq_buffer *tickets = &((pq_tls *) s2n_connection_get_ctx(conn))->tickets;
    size_t size = 0;
    uint32_t lifetime = 0;
    if (s2n_session_ticket_get_data_len(ticket, &size) < 0 || s2n_session_ticket_get_lifetime(ticket, &lifetime) < 0 ||
        tickets->end + size > MAX_TICKET_BYTES || !pq_buffer_reserve(tickets, 2 * sizeof(uint32_t) + size)) {
        return S2N_SUCCESS;
    }
    uint32_t before = tickets->end;
    bool stored = pq_buffer_append_u32(tickets, (uint32_t) (sizeof(lifetime) + size)) &&
                  pq_buffer_append_u32(tickets, lifetime) &&
                  s2n_session_ticket_get_data(ticket, size, tickets->data + tickets->end) == S2N_SUCCESS;
    tickets->end = stored ? tickets->end + (uint32_t) size : before;
    return S2N_SUCCESS;
}

s2n_result __real_s2n_tls13_server_nst_recv(struct s2n_connection *conn, struct s2n_stuffer *message);

/*
 * Private, and linked with --wrap around s2n's parser of a TLS 1.3 ticket, which starts with its lifetime. s2n ends the
 * connection for a lifetime that is too long, which OpenSSL 1.1.1k sends, and has no option to drop the ticket instead.
 */
s2n_result __wrap_s2n_tls13_server_nst_recv(struct s2n_connection *conn, struct s2n_stuffer *message) {
    struct s2n_stuffer unread = *message;
    uint32_t lifetime = 0;
    if (s2n_connection_get_actual_protocol_version(conn) >= S2N_TLS13 &&
        s2n_stuffer_read_uint32(&unread, &lifetime) == S2N_SUCCESS && lifetime > MAX_TICKET_SECONDS) {
        return S2N_RESULT_OK;
    }
    return __real_s2n_tls13_server_nst_recv(conn, message);
}

/* s2n needs the time only for a ticket's age, and fails the handshake if that is negative. So it gets a steady clock.
 */
static int monotonic_clock(void *unused, uint64_t *nanos) {
    (void) unused;
    struct timespec now = {0};
    int result = clock_gettime(CLOCK_MONOTONIC, &now);
    *nanos = (uint64_t) now.tv_sec * 1000000000u + (uint64_t) now.tv_nsec;
    return result;
}

static int on_renegotiation(struct s2n_connection *conn, void *unused, s2n_renegotiate_response *response) {
    (void) unused;
    (void) response;
    pq_tls *tls = s2n_connection_get_ctx(conn);
    tls->refusal = PQ_RENEGOTIATION_REFUSAL;
    return S2N_FAILURE;
}

pq_status pq_variant_configure(pq_tls_config *config, const pq_tls_settings *settings, pq_error *error) {
    PQ_TRY_S2N(s2n_config_set_cert_validation_cb(config->s2n, on_chain, NULL), NULL, error);
    PQ_TRY_S2N(s2n_config_set_renegotiate_request_cb(config->s2n, on_renegotiation, NULL), NULL, error);
    PQ_TRY_S2N(s2n_config_set_wall_clock(config->s2n, monotonic_clock, NULL), NULL, error);
    if (settings->tickets) {
        PQ_TRY_S2N(s2n_config_set_session_tickets_onoff(config->s2n, 1), NULL, error);
        PQ_TRY_S2N(s2n_config_set_session_ticket_cb(config->s2n, on_ticket, NULL), NULL, error);
    }
    return settings->client_chain ? pq_identity_configure(config, settings->client_chain, error) : PQ_OK;
}

pq_status pq_variant_start(pq_tls *tls, pq_error *error) {
    /*
     * Private: s2n reads this only to leave out the extended master secret, when it offers a ticket from a session that
     * had none, as in TLS 1.3. A full TLS 1.2 handshake would then go without it (RFC 7627 section 5.3).
     */
    tls->s2n->set_session = false;
    /* One recv for a record and what follows it, where s2n would make one for each header and body. */
    PQ_TRY_S2N(s2n_connection_set_recv_buffering(tls->s2n, true), NULL, error);
    return PQ_OK;
}

void pq_variant_release(pq_tls *tls) {
    pq_identity_release(tls);
}

void pq_variant_enter(void) {
}

const char *pq_variant_check_input(pq_tls *tls, const uint8_t *received) {
    (void) tls;
    (void) received;
    return NULL;
}

pq_status pq_variant_check_handshake(pq_tls *tls, pq_error *error) {
    (void) tls;
    (void) error;
    return PQ_OK;
}

pq_status pq_variant_read(pq_tls *tls, uint8_t *data, uint32_t size, pq_error *error) {
    /*
     * Private: s2n's input buffer holds one record, which costs a system call for each, and no option sets its size.
     * s2n refuses to resize it in the middle of a record, and then the next read tries again.
     */
    if (!tls->has_bulk_input && tls->received_since_trim > BULK_INPUT) {
        tls->has_bulk_input = s2n_stuffer_resize(&tls->s2n->buffer_in, BULK_INPUT) == S2N_SUCCESS;
    }
    s2n_blocked_status blocked;
    ssize_t count = s2n_recv(tls->s2n, data, size, &blocked);
    if (count < 0) {
        return pq_s2n_failure(tls, error);
    }
    tls->received_since_trim += (uint64_t) count;
    /* s2n returns 0 only after close_notify. */
    return count == 0 ? PQ_END : (pq_status) count;
}

void pq_variant_trim(pq_tls *tls) {
    tls->received_since_trim = 0;
    if (tls->has_bulk_input && s2n_peek_buffered(tls->s2n) == 0) {
        tls->has_bulk_input = s2n_connection_release_buffers(tls->s2n) != S2N_SUCCESS;
    }
}

void pq_variant_trust(pq_tls *tls) {
    if (tls->validation) {
        s2n_cert_validation_accept(tls->validation);
        tls->validation = NULL;
    }
}

pq_status pq_variant_sign_finish(pq_tls *tls, pq_bytes signature, pq_error *error) {
    return pq_identity_finish(tls, signature, error);
}

void pq_variant_shutdown(pq_tls *tls) {
    s2n_blocked_status blocked;
    s2n_shutdown_send(tls->s2n, &blocked);
}
