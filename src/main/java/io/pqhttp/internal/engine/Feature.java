package io.pqhttp.internal.engine;

/** What not every engine has. Each engine answers for each of these in its {@link Engine#lacks}. */
public enum Feature {
    /** The Kyber, BIKE and SIKE hybrids of TLS, from 2019 to 2021. */
    LEGACY_KEY_EXCHANGES,
    /** X25519 by itself, outside a hybrid. */
    PLAIN_X25519,
    ML_DSA,
    HTTP2,
    QUIC,
    /** Cryptography that can be that of AWS-LC's FIPS module. {@link Engine#fipsModule} tells whether it is. */
    FIPS,
    /** An ML-KEM of its own for SSH. Without one, MINA SSHD uses BouncyCastle's. */
    SSH_ML_KEM,
    SSH_KYBER
}
