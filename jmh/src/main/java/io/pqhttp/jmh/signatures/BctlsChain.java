package io.pqhttp.jmh.signatures;

import io.pqhttp.jmh.shared.Chain;
import io.pqhttp.testing.Cert;
import java.security.KeyPair;
import java.util.function.Supplier;
import org.bouncycastle.tls.SignatureScheme;

/** The chains that {@link BctlsServer} serves, each with the scheme that signs its handshake. */
enum BctlsChain {
    SLH_DSA_128F_ROOT(
            "SLH-DSA-128f root",
            BctlsChain::slhDsa128f,
            Chain.ECDSA_P256::keys,
            SignatureScheme.ecdsa_secp256r1_sha256),
    SLH_DSA_192F_ROOT(
            "SLH-DSA-192f root",
            BctlsChain::slhDsa192f,
            Chain.ECDSA_P256::keys,
            SignatureScheme.ecdsa_secp256r1_sha256),
    ECDSA_P256(
            "bctls ECDSA-P256", Chain.ECDSA_P256::keys, Chain.ECDSA_P256::keys, SignatureScheme.ecdsa_secp256r1_sha256),
    SLH_DSA_128F(
            "bctls SLH-DSA-128f",
            BctlsChain::slhDsa128f,
            BctlsChain::slhDsa128f,
            SignatureScheme.DRAFT_slhdsa_sha2_128f),
    SLH_DSA_192F(
            "bctls SLH-DSA-192f",
            BctlsChain::slhDsa192f,
            BctlsChain::slhDsa192f,
            SignatureScheme.DRAFT_slhdsa_sha2_192f);

    private final String label;
    private final Supplier<KeyPair> rootKeys;
    private final Supplier<KeyPair> otherKeys;
    private final int scheme;

    BctlsChain(String label, Supplier<KeyPair> rootKeys, Supplier<KeyPair> otherKeys, int scheme) {
        this.label = label;
        this.rootKeys = rootKeys;
        this.otherKeys = otherKeys;
        this.scheme = scheme;
    }

    private static KeyPair slhDsa128f() {
        return Cert.postQuantumKeys("SLH-DSA-SHA2-128F");
    }

    private static KeyPair slhDsa192f() {
        return Cert.postQuantumKeys("SLH-DSA-SHA2-192F");
    }

    Cert issue(String host) {
        Cert root = Cert.ca("root " + this).keys(rootKeys.get()).selfSigned();
        Cert intermediate = Cert.ca("intermediate").keys(otherKeys.get()).issuedBy(root);
        return Cert.leaf(host).keys(otherKeys.get()).issuedBy(intermediate);
    }

    /** pqhttp verifies SLH-DSA on a certificate, but does not offer it for the handshake. */
    Class<?> client() {
        return this == SLH_DSA_128F_ROOT || this == SLH_DSA_192F_ROOT
                ? ConnectionsWithProvider.class
                : BctlsConnections.class;
    }

    String label() {
        return label;
    }

    int scheme() {
        return scheme;
    }
}
