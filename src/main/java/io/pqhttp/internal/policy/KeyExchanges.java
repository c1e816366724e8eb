package io.pqhttp.internal.policy;

import java.util.Set;

/** The one table of what is post-quantum, for TLS, QUIC and SSH. A name that is not in it is classical. */
public final class KeyExchanges {
    private static final Set<String> POST_QUANTUM = Set.of(
            // TLS 1.3
            "X25519MLKEM768",
            "SecP256r1MLKEM768",
            "SecP384r1MLKEM1024",
            "MLKEM1024",
            "x25519_kyber-512-r3",
            "x25519_kyber-512-r2",
            "x25519_bike-l1-r3",
            "x25519_bike-1l1fo-r2",
            "secp256r1_kyber-512-r3",
            "secp256r1_kyber-512-r2",
            "secp256r1_bike-l1-r3",
            "secp256r1_bike-1l1fo-r2",
            // TLS 1.2, after the curve and a plus sign
            "kyber512r3",
            "kyber512r2",
            "kyber51290sr2",
            "BIKEr3-Level1",
            "BIKE1r2-Level1",
            "BIKE1r1-Level1",
            // SSH
            "mlkem768x25519-sha256",
            "mlkem768nistp256-sha256",
            "mlkem1024nistp384-sha384",
            "ecdh-nistp256-kyber-512r3-sha256-d00@openquantumsafe.org",
            "ecdh-nistp384-kyber-768r3-sha384-d00@openquantumsafe.org",
            "ecdh-nistp521-kyber-1024r3-sha512-d00@openquantumsafe.org",
            "x25519-kyber-512r3-sha256-d00@amazon.com",
            "sntrup761x25519-sha512",
            "sntrup761x25519-sha512@openssh.com");

    /** Hybrids whose KEM is broken. */
    private static final Set<String> SIKE =
            Set.of("x25519_sike-p434-r3", "secp256r1_sike-p434-r3", "SIKEp434r3-KEM", "SIKEp503r1-KEM");

    private KeyExchanges() {}

    public static boolean isPostQuantum(String name) {
        return POST_QUANTUM.contains(withoutCurve(name));
    }

    public static boolean isSike(String name) {
        return SIKE.contains(withoutCurve(name));
    }

    /** TLS 1.2 negotiates the curve and the KEM apart, so any curve can stand before the KEM. */
    private static String withoutCurve(String name) {
        return name.substring(name.indexOf('+') + 1);
    }
}
