package io.pqhttp.internal.engine;

import io.pqhttp.internal.engine.TransportException.Kind;

/** What a fatal alert from a server means (RFC 8446 section 6), for every engine, over TCP and QUIC. */
public final class Alerts {
    public static final int HANDSHAKE_FAILURE = 40;
    public static final String KINDS_OF_KEY =
            "The server's key must be RSA, ECDSA on P-256, P-384 or P-521, or in TLS 1.3 ML-DSA."
                    + " Ed25519, Ed448 and signatures with SHA-1 are not supported";

    private static final String REFUSED = " (it refused the client certificate)";

    private Alerts() {}

    public static Kind kind(int code) {
        return code == HANDSHAKE_FAILURE || code == 70 || code == 71 ? Kind.MISMATCH : Kind.ALERT;
    }

    public static String describe(int code) {
        String words = switch (code) {
            case 10 -> "unexpected_message";
            case 20 -> "bad_record_mac";
            case HANDSHAKE_FAILURE ->
                "handshake_failure (no shared key exchange, cipher or signature, or a client certificate is needed. "
                        + KINDS_OF_KEY + ")";
            case 42 -> "bad_certificate (it refused the client certificate, or needs one)";
            case 43 -> "unsupported_certificate" + REFUSED;
            case 44 -> "certificate_revoked" + REFUSED;
            case 45 -> "certificate_expired" + REFUSED;
            case 46 -> "certificate_unknown" + REFUSED;
            case 47 -> "illegal_parameter";
            case 48 -> "unknown_ca (it does not trust the issuer of the client certificate)";
            case 49 -> "access_denied";
            case 50 -> "decode_error";
            case 51 -> "decrypt_error";
            case 70 -> "protocol_version (no shared protocol version; those older than TLS 1.2 are off)";
            case 71 -> "insufficient_security (no shared key exchange or cipher)";
            case 80 -> "internal_error";
            case 112 -> "unrecognized_name (it does not serve this host name)";
            case 116 -> "certificate_required (it needs a client certificate)";
            case 120 -> "no_application_protocol (it does not support HTTP/2)";
            default -> Integer.toString(code);
        };
        return "the server sent the alert " + words;
    }
}
