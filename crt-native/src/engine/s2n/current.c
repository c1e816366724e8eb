/* The current engine: today's s2n-tls, with resumption and a handshake that pauses for trust. */
#include <openssl/crypto.h>
#include <stdio.h>

#include "api/unstable/crl.h"
#include "engine/s2n/cpu.h"
#include "engine/s2n/identity.h"
#include "tls/s2n_connection.h"

/* Tickets that have not been collected; later ones are dropped. */
#define MAX_TICKET_BYTES (64 * 1024u)
#define BULK_INPUT (128 * 1024u)

static char description[400];

pq_status pq_variant_init(bool portable, pq_error *error) {
    int used = snprintf(description, sizeof(description), "library.s2n-tls-sys=%s\nlibrary.aws-lc=%s\n", PQ_S2N_VERSION,
                        AWSLC_VERSION_NUMBER_STRING);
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

pq_status pq_variant_configure(pq_tls_config *config, const pq_tls_settings *settings, pq_error *error) {
    PQ_TRY_S2N(s2n_config_set_cert_validation_cb(config->s2n, on_chain, NULL), NULL, error);
    if (settings->tickets) {
        PQ_TRY_S2N(s2n_config_set_session_tickets_onoff(config->s2n, 1), NULL, error);
        PQ_TRY_S2N(s2n_config_set_session_ticket_cb(config->s2n, on_ticket, NULL), NULL, error);
    }
    return settings->client_chain ? pq_identity_configure(config, settings->client_chain, error) : PQ_OK;
}

pq_status pq_variant_start(pq_tls *tls, pq_error *error) {
    /* One recv for a record and what follows it, where s2n would make one for each header and body. */
    PQ_TRY_S2N(s2n_connection_set_recv_buffering(tls->s2n, true), NULL, error);
    return PQ_OK;
}

void pq_variant_release(pq_tls *tls) {
    pq_identity_release(tls);
}

void pq_variant_enter(void) {
}

bool pq_variant_admit(pq_tls *tls, const uint8_t *received) {
    (void) tls;
    (void) received;
    return true;
}

/* A tainted buffer has a record pointing into it, and must not move. */
static void resize_input(pq_tls *tls, uint32_t size) {
    if (!tls->s2n->buffer_in.tainted && s2n_stuffer_resize(&tls->s2n->buffer_in, size) < 0) {
        tls->received_since_trim = 0;
    }
}

/*
 * s2n_recv clears each plaintext byte twice on its way out, which costs a tenth of a download and protects
 * nothing: the same bytes go on to Java's heap. So s2n_recv opens the record and takes its first and last
 * byte, and those between are copied from where they lie. The buffer is still wiped when it is freed.
 */
static ssize_t receive_record(struct s2n_connection *conn, uint8_t *data, uint32_t size) {
    s2n_blocked_status blocked;
    ssize_t first = s2n_recv(conn, data, 1, &blocked);
    uint32_t rest = first == 1 ? S2N_MIN(s2n_peek(conn), size - 1) : 0;
    if (rest == 0) {
        return first;
    }
    if (s2n_stuffer_read_bytes(&conn->in, data + 1, rest - 1) < 0) {
        return S2N_FAILURE;
    }
    /* What is left becomes a record of one byte, so that one byte is all there is to clear. */
    if (s2n_peek(conn) == 1) {
        conn->in.blob.data[0] = conn->in.blob.data[conn->in.read_cursor];
        conn->in.read_cursor = 0;
        conn->in.write_cursor = conn->in.high_water_mark = 1;
    }
    return s2n_recv(conn, data + rest, 1, &blocked) == 1 ? (ssize_t) rest + 1 : S2N_FAILURE;
}

/* s2n's input buffer holds one record, which makes a system call of each. A bulk transfer gets a larger one. */
ssize_t pq_variant_receive(pq_tls *tls, uint8_t *data, uint32_t size) {
    if (tls->received_since_trim > BULK_INPUT && tls->s2n->buffer_in.blob.size < BULK_INPUT) {
        resize_input(tls, BULK_INPUT);
    }
    ssize_t count = receive_record(tls->s2n, data, size);
    tls->received_since_trim += count > 0 ? (uint64_t) count : 0;
    return count;
}

void pq_variant_trim(pq_tls *tls) {
    tls->received_since_trim = 0;
    struct s2n_stuffer *input = &tls->s2n->buffer_in;
    if (input->blob.size >= BULK_INPUT && s2n_stuffer_data_available(input) == 0) {
        resize_input(tls, 0);
    }
}

bool pq_variant_got_close_notify(pq_tls *tls) {
    return s2n_atomic_flag_test(&tls->s2n->close_notify_received);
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
