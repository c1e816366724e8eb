#include "engine/s2n/alert.h"

#include <stddef.h>

/* RFC 8446 section 6. */
static const struct {
    int code;
    pq_status status;
    const char *text;
} ALERTS[] = {
    {10, PQ_E_ALERT, "unexpected_message"},
    {20, PQ_E_ALERT, "bad_record_mac"},
    {40, PQ_E_MISMATCH,
     "handshake_failure (no shared key exchange, cipher or signature, or a client certificate is "
     "needed. " PQ_KINDS_OF_KEY ")"},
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

pq_status pq_alert_failure(int code, pq_error *error) {
    for (size_t i = 0; i < PQ_COUNT(ALERTS); i++) {
        if (ALERTS[i].code == code) {
            return pq_fail(error, ALERTS[i].status, "the server sent the alert %s", ALERTS[i].text);
        }
    }
    return pq_fail(error, PQ_E_ALERT, "the server sent alert %d", code);
}
