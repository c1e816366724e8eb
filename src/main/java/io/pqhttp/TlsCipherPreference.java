package io.pqhttp;

import io.pqhttp.internal.engine.Offers;

/**
 * What a client offers in its handshakes. All but the last constant are those of aws-crt-java, with the same meanings,
 * except that none offers a version below TLS 1.2, and only {@link #TLS_CIPHER_PREF_TLSv1_0_2023} a key exchange
 * without forward secrecy. What the JVM's settings forbid a JSSE client is left out.
 *
 * <p>The six of 2019 to 2021 run on the legacy engine, which is unmaintained and is for old code and experiments. With
 * a server that speaks none of their hybrids, they connect again as {@link #TLS_CIPHER_PQ_DEFAULT}.
 */
public enum TlsCipherPreference {
    /** The ML-KEM groups, then classical ones, with CBC suites too. */
    TLS_CIPHER_SYSTEM_DEFAULT,
    /** Legacy. TLS 1.2 with BIKE and SIKE of round 1. */
    TLS_CIPHER_KMS_PQ_TLSv1_0_2019_06,
    /** Legacy. TLS 1.2 with SIKE of round 1, which is broken. */
    TLS_CIPHER_PREF_KMS_PQ_SIKE_TLSv1_0_2019_11,
    /** Legacy. TLS 1.2 with BIKE and SIKE of rounds 1 and 2. */
    TLS_CIPHER_PREF_KMS_PQ_TLSv1_0_2020_02,
    /** Legacy. TLS 1.2 with SIKE of rounds 1 and 2, which is broken. */
    TLS_CIPHER_PREF_KMS_PQ_SIKE_TLSv1_0_2020_02,
    /** Legacy. TLS 1.2 with Kyber of round 2, and BIKE and SIKE of rounds 1 and 2. */
    TLS_CIPHER_PREF_KMS_PQ_TLSv1_0_2020_07,
    /** Legacy. TLS 1.3 and 1.2 with Kyber, BIKE and SIKE up to round 3. */
    TLS_CIPHER_PREF_PQ_TLSv1_0_2021_05,
    /** The ML-KEM groups, then classical ones, with CBC suites too. */
    TLS_CIPHER_PREF_PQ_TLSv1_2_2023,
    /** The default: the ML-KEM groups, then classical ones, with AEAD suites only. It follows current advice. */
    TLS_CIPHER_PQ_DEFAULT,
    /** Classical: P-256 and P-384 with AES-GCM. */
    TLS_CIPHER_PREF_TLSv1_2_2025,
    /**
     * Classical: P-256, X25519, P-384 and P-521, with CBC suites too, and last RSA key transport, which has no forward
     * secrecy.
     */
    TLS_CIPHER_PREF_TLSv1_0_2023,
    /** The way to opt out of post-quantum TLS, and keep forward secrecy. It follows current advice. */
    TLS_CIPHER_NON_PQ_DEFAULT,
    /**
     * The algorithms of CNSA 2.0, and no other: TLS 1.3 with ML-KEM-1024 and AES-256-GCM, and ML-DSA-87 for the
     * handshake and for every certificate that the server sends.
     */
    TLS_CIPHER_PREF_CNSA_2;

    /** Whether this can be used here. The first call loads its engine; {@link PqRuntime} tells why one did not load. */
    public boolean isSupported() {
        return PqRuntime.supports(Offers.of(this));
    }

    /**
     * The constant with the name of {@code other}, which is usually aws-crt-java's.
     *
     * @throws IllegalArgumentException if there is none
     */
    public static TlsCipherPreference from(Enum<?> other) {
        return valueOf(other.name());
    }
}
