/* s2n's errors and the peer's alerts, as a status and in words that a user can act on. */
#include <openssl/err.h>

#include "engine/s2n/session.h"
#include "error/s2n_errno.h"

/* RFC 8446 section 6. */
static const struct {
    int code;
    pq_status status;
    const char *text;
} ALERTS[] = {
    {10, PQ_E_ALERT, "unexpected_message"},
    {20, PQ_E_ALERT, "bad_record_mac"},
    {40, PQ_E_MISMATCH, "handshake_failure (no shared key exchange or cipher, or a client certificate is needed)"},
    {42, PQ_E_ALERT, "bad_certificate (it refused the client certificate, or needs one)"},
    {43, PQ_E_ALERT, "unsupported_certificate (it refused the client certificate)"},
    {44, PQ_E_ALERT, "certificate_revoked (it refused the client certificate)"},
    {45, PQ_E_ALERT, "certificate_expired (it refused the client certificate)"},
    {46, PQ_E_ALERT, "certificate_unknown (it refused the client certificate)"},
    {47, PQ_E_ALERT, "illegal_parameter"},
    {48, PQ_E_ALERT, "unknown_ca (it does not trust the issuer of the client certificate)"},
    {49, PQ_E_ALERT, "access_denied"},
    {50, PQ_E_ALERT, "decode_error"},
    {51, PQ_E_ALERT, "decrypt_error"},
    {70, PQ_E_MISMATCH, "protocol_version (no shared protocol version; those older than TLS 1.2 are off)"},
    {71, PQ_E_MISMATCH, "insufficient_security (no shared key exchange or cipher)"},
    {80, PQ_E_ALERT, "internal_error"},
    {112, PQ_E_ALERT, "unrecognized_name (it does not serve this host name)"},
    {116, PQ_E_ALERT, "certificate_required (it needs a client certificate)"},
    {120, PQ_E_ALERT, "no_application_protocol (it does not support HTTP/2)"},
};

static pq_status alert_failure(int code, pq_error *error) {
    for (size_t i = 0; i < PQ_COUNT(ALERTS); i++) {
        if (ALERTS[i].code == code) {
            return pq_fail(error, ALERTS[i].status, "the server sent the alert %s", ALERTS[i].text);
        }
    }
    return pq_fail(error, PQ_E_ALERT, "the server sent alert %d", code);
}

pq_status pq_s2n_failure(pq_tls *tls, pq_error *error) {
    int code = s2n_errno;
    int type = s2n_error_get_type(code);
    if (tls && type == S2N_ERR_T_BLOCKED) {
        return PQ_BLOCKED;
    }
    /* The queue is per thread, and would otherwise keep memory on every thread that ever saw a failure. */
    ERR_clear_error();
    if (tls && tls->refusal) {
        return pq_fail(error, PQ_E_PROTOCOL, "%s", tls->refusal);
    }
    if (tls && type == S2N_ERR_T_ALERT) {
        return alert_failure(s2n_connection_get_alert(tls->s2n), error);
    }
    if (tls && tls->io_status <= PQ_E_SYSTEM) {
        return tls->io_status;
    }
    if (tls && type == S2N_ERR_T_CLOSED) {
        return PQ_CUT;
    }
    switch (code) {
    case S2N_ERR_ALLOC:
        return pq_fail_memory(error);
    case S2N_ERR_PROTOCOL_VERSION_UNSUPPORTED:
        return pq_fail(error, PQ_E_MISMATCH, "the server chose an old protocol version, which is off");
    case S2N_ERR_CIPHER_NOT_SUPPORTED:
    case S2N_ERR_ECDHE_UNSUPPORTED_CURVE:
        return pq_fail(error, PQ_E_MISMATCH, "the server chose a cipher or key exchange that was not offered");
    default:
        return pq_fail(error, PQ_E_PROTOCOL, "%s (%s)", s2n_strerror(code, "EN"), s2n_strerror_name(code));
    }
}
