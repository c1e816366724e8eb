/* s2n's errors, as a status and in words that a user can act on. */
#include <openssl/err.h>

#include "engine/s2n/session.h"
#include "error/s2n_errno.h"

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
        return pq_fail(error, PQ_E_ALERT, "%d", s2n_connection_get_alert(tls->s2n));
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
    case S2N_ERR_INVALID_SIGNATURE_SCHEME:
        return pq_fail(error, PQ_E_PROTOCOL, "the server signed with a scheme that was not offered, such as SHA-1");
    case S2N_ERR_DECODE_CERTIFICATE:
    case S2N_ERR_CERT_TYPE_UNSUPPORTED:
        if (tls) {
            return pq_fail(error, PQ_E_PEER_KEY, "the server's certificate cannot be read");
        }
        break;
    default:
        break;
    }
    return pq_fail(error, PQ_E_PROTOCOL, "%s (%s)", s2n_strerror(code, "EN"), s2n_strerror_name(code));
}
