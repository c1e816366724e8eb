package io.pqhttp.jmh.shared;

import io.pqhttp.testing.Cert;
import java.security.KeyPair;

/** The kind of key in a server's leaf, intermediate and root. It sends the first two. */
public enum Chain {
    ECDSA_P256,
    RSA_2048,
    ML_DSA_44,
    ML_DSA_65,
    ML_DSA_87;

    public KeyPair keys() {
        return switch (this) {
            case ECDSA_P256 -> Cert.keys("EC", 256);
            case RSA_2048 -> Cert.keys("RSA", 2048);
            default -> Cert.postQuantumKeys(name().replace('_', '-'));
        };
    }
}
