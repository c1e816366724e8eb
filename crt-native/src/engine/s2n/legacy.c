/* The legacy engine: the last s2n-tls with Kyber, BIKE and SIKE. docs/security.md lists its known faults. */
#include <stdio.h>

#include "engine/s2n/legacy_start.h"
#include "engine/s2n/session.h"
#include "pq-crypto/s2n_pq.h"
#include "tls/s2n_alerts.h"
#include "tls/s2n_connection.h"
#include "tls/s2n_tls.h"

static char description[400];

static const char *bike_path(void) {
    if (s2n_bike_r3_is_avx512_enabled()) {
        return s2n_bike_r3_is_vpclmul_enabled() ? "avx512+vpclmul" : "avx512";
    }
    if (s2n_bike_r3_is_avx2_enabled()) {
        return s2n_bike_r3_is_pclmul_enabled() ? "avx2+pclmul" : "avx2";
    }
    return s2n_bike_r3_is_pclmul_enabled() ? "pclmul" : "portable";
}

pq_status pq_variant_init(bool portable, pq_error *error) {
    PQ_TRY_S2N(pq_legacy_start(portable), NULL, error);
    snprintf(description, sizeof(description),
             "library.s2n-tls-sys-legacy=%s\n"
             "kem.Kyber-512-r3=%s\nkem.BIKE-L1-r3=%s\nkem.SIKE-p434-r3=%s\n"
             "kem.Kyber-512-r2=portable\nkem.Kyber-512-90s-r2=portable\n"
             "kem.BIKE1-L1-r2=portable\nkem.BIKE1-L1-r1=portable\nkem.SIKE-p503-r1=portable\n",
             PQ_S2N_VERSION, s2n_kyber512r3_is_avx2_bmi2_enabled() ? "avx2" : "portable", bike_path(),
             s2n_sikep434r3_asm_is_enabled() ? "mulx+adx" : "portable");
    return PQ_OK;
}

const char *pq_variant_describe(void) {
    return description;
}

pq_status pq_variant_configure(pq_tls_config *config, const pq_tls_settings *settings, pq_error *error) {
    (void) config;
    if (settings->tickets || settings->client_chain) {
        return pq_fail(error, PQ_E_USAGE, "the legacy engine has neither resumption nor client certificates");
    }
    return PQ_OK;
}

pq_status pq_variant_start(pq_tls *tls, pq_error *error) {
    (void) tls;
    (void) error;
    return PQ_OK;
}

void pq_variant_release(pq_tls *tls) {
    (void) tls;
}

void pq_variant_enter(void) {
    pq_legacy_enter();
}

/*
 * Checks the type of each record after the handshake. Private: this version reads a record's header by itself, straight
 * into header_in, which is how the start of a record is known here.
 */
const char *pq_variant_check_input(pq_tls *tls, const uint8_t *received) {
    if (!tls->negotiated || received != tls->s2n->header_in.blob.data) {
        return NULL;
    }
    /* A server's only handshake message after a TLS 1.2 handshake is HelloRequest, which this version ignores. */
    if (s2n_connection_get_actual_protocol_version(tls->s2n) < S2N_TLS13) {
        return received[0] == PQ_RECORD_HANDSHAKE ? PQ_RENEGOTIATION_REFUSAL : NULL;
    }
    /*
     * In TLS 1.3 only one type is legitimate (RFC 8446 section 5.2). This version neither authenticates nor checks it
     * (CVE-2026-16317), so someone on the path could have a record dropped, or forge close_notify.
     */
    return received[0] == PQ_RECORD_APPLICATION_DATA ? NULL
                                                     : "an unprotected record arrived after the TLS 1.3 handshake";
}

/*
 * In TLS 1.2 this version accepts a signature with SHA-1 (GHSA-97r4-p6c4-5gv3), and any curve that it has, even when
 * they were not offered.
 */
pq_status pq_variant_check_handshake(pq_tls *tls, pq_error *error) {
    const struct s2n_ecc_named_curve *curve = tls->s2n->kex_params.server_ecc_evp_params.negotiated_curve;
    if (curve && !s2n_ecc_preferences_includes_curve(&tls->config->policy.ecc_preferences, curve->iana_id)) {
        return pq_fail(error, PQ_E_MISMATCH, "the server chose the curve %s, which was not offered", curve->name);
    }
    s2n_tls_hash_algorithm hash = S2N_TLS_HASH_NONE;
    if (s2n_connection_get_actual_protocol_version(tls->s2n) < S2N_TLS13) {
        PQ_TRY_S2N(s2n_connection_get_selected_digest_algorithm(tls->s2n, &hash), tls, error);
    }
    return hash == S2N_TLS_HASH_SHA1 ? pq_fail(error, PQ_E_PROTOCOL, "the server signed the handshake with SHA-1")
                                     : PQ_OK;
}

pq_status pq_variant_read(pq_tls *tls, uint8_t *data, uint32_t size, pq_error *error) {
    pq_legacy_enter();
    s2n_blocked_status blocked;
    ssize_t count = s2n_recv(tls->s2n, data, size, &blocked);
    if (count == 0) {
        /* Private: this version returns 0 for a bare end of the stream too. */
        return tls->s2n->close_notify_received ? PQ_END : PQ_CUT;
    }
    return count > 0 ? (pq_status) count : pq_s2n_failure(tls, error);
}

void pq_variant_trim(pq_tls *tls) {
    (void) tls;
}

void pq_variant_trust(pq_tls *tls) {
    (void) tls;
}

pq_status pq_variant_sign_finish(pq_tls *tls, pq_bytes signature, pq_error *error) {
    (void) tls;
    (void) signature;
    return pq_fail(error, PQ_E_USAGE, "no signature was asked for");
}

/* Private: this version has only s2n_shutdown, which would go on to wait for the peer's alert. */
void pq_variant_shutdown(pq_tls *tls) {
    s2n_blocked_status blocked;
    pq_legacy_enter();
    if (!tls->s2n->closed && s2n_queue_writer_close_alert_warning(tls->s2n) == S2N_SUCCESS) {
        s2n_flush(tls->s2n, &blocked);
    }
}
