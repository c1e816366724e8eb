package io.pqhttp;

import io.pqhttp.internal.engine.Offers;
import io.pqhttp.internal.policy.KeyExchanges;

/**
 * One key exchange, with its engine and its version of TLS: 1.2 if the name says so, and otherwise 1.3. Pin one with
 * {@link PqClientBuilder#keyExchange}.
 */
public enum KeyExchange {
    /** X25519 with ML-KEM-768. */
    X25519_MLKEM768("X25519MLKEM768", 13, false),
    /** P-256 with ML-KEM-768. */
    SECP256R1_MLKEM768("SecP256r1MLKEM768", 13, false),
    /** P-384 with ML-KEM-1024. */
    SECP384R1_MLKEM1024("SecP384r1MLKEM1024", 13, false),
    /** ML-KEM-1024 alone. */
    MLKEM1024("MLKEM1024", 13, false),
    /** Classical X25519. */
    X25519("x25519", 13, false),
    /** Classical P-256. */
    SECP256R1("secp256r1", 13, false),
    /** Classical P-384. */
    SECP384R1("secp384r1", 13, false),
    /** Classical X25519. */
    TLS12_X25519("x25519", 12, false),
    /** Classical P-256. */
    TLS12_SECP256R1("secp256r1", 12, false),
    /** Classical P-384. */
    TLS12_SECP384R1("secp384r1", 12, false),
    /** Legacy. X25519 with Kyber-512 of round 3. */
    X25519_KYBER512_R3("x25519_kyber-512-r3", 13, true),
    /** Legacy. X25519 with Kyber-512 of round 2. */
    X25519_KYBER512_R2("x25519_kyber-512-r2", 13, true),
    /** Legacy. X25519 with BIKE L1 of round 3. */
    X25519_BIKE_L1_R3("x25519_bike-l1-r3", 13, true),
    /** Legacy. X25519 with BIKE1 L1 of round 2. */
    X25519_BIKE1_L1_R2("x25519_bike-1l1fo-r2", 13, true),
    /** Legacy. X25519 with the broken SIKE p434. */
    X25519_SIKE_P434_R3("x25519_sike-p434-r3", 13, true),
    /** Legacy. P-256 with Kyber-512 of round 3. */
    SECP256R1_KYBER512_R3("secp256r1_kyber-512-r3", 13, true),
    /** Legacy. P-256 with Kyber-512 of round 2. */
    SECP256R1_KYBER512_R2("secp256r1_kyber-512-r2", 13, true),
    /** Legacy. P-256 with BIKE L1 of round 3. */
    SECP256R1_BIKE_L1_R3("secp256r1_bike-l1-r3", 13, true),
    /** Legacy. P-256 with BIKE1 L1 of round 2. */
    SECP256R1_BIKE1_L1_R2("secp256r1_bike-1l1fo-r2", 13, true),
    /** Legacy. P-256 with the broken SIKE p434. */
    SECP256R1_SIKE_P434_R3("secp256r1_sike-p434-r3", 13, true),
    /** Legacy. P-256 with Kyber-512 of round 3. */
    TLS12_KYBER512_R3("secp256r1+kyber512r3", 12, true),
    /** Legacy. P-256 with Kyber-512 of round 2. */
    TLS12_KYBER512_R2("secp256r1+kyber512r2", 12, true),
    /** Legacy. P-256 with Kyber-512-90s of round 2. */
    TLS12_KYBER512_90S_R2("secp256r1+kyber51290sr2", 12, true),
    /** Legacy. P-256 with BIKE L1 of round 3. */
    TLS12_BIKE_L1_R3("secp256r1+BIKEr3-Level1", 12, true),
    /** Legacy. P-256 with BIKE1 L1 of round 2. */
    TLS12_BIKE1_L1_R2("secp256r1+BIKE1r2-Level1", 12, true),
    /** Legacy. P-256 with BIKE1 L1 of round 1. */
    TLS12_BIKE1_L1_R1("secp256r1+BIKE1r1-Level1", 12, true),
    /** Legacy. P-256 with the broken SIKE p434 of rounds 2 and 3. */
    TLS12_SIKE_P434_R3("secp256r1+SIKEp434r3-KEM", 12, true),
    /** Legacy. P-256 with the broken SIKE p503 of round 1. */
    TLS12_SIKE_P503_R1("secp256r1+SIKEp503r1-KEM", 12, true),
    /** Legacy. Classical X25519, as a baseline. */
    LEGACY_X25519("x25519", 13, true),
    /** Legacy. Classical P-256, as a baseline. */
    LEGACY_SECP256R1("secp256r1", 13, true),
    /** Legacy. Classical P-256, as a baseline. */
    LEGACY_TLS12_SECP256R1("secp256r1", 12, true);

    private final String id;
    private final int version;
    private final boolean legacy;

    KeyExchange(String id, int version, boolean legacy) {
        this.id = id;
        this.version = version;
        this.legacy = legacy;
    }

    /** Its name in {@link TlsInfo#keyExchange()}. */
    public String id() {
        return id;
    }

    /** {@code TLSv1.3} or {@code TLSv1.2}. */
    public String protocol() {
        return version == 13 ? "TLSv1.3" : "TLSv1.2";
    }

    /** Whether it runs on the legacy engine. */
    public boolean legacy() {
        return legacy;
    }

    /** As {@link TlsInfo#postQuantum()}. */
    public boolean postQuantum() {
        return KeyExchanges.isPostQuantum(id);
    }

    /** Whether this can be used here. The first call loads its engine. */
    public boolean isSupported() {
        return PqRuntime.supports(Offers.of(this));
    }
}
