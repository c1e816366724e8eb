package io.pqhttp.jmh.ssh;

import io.pqhttp.internal.ssh.HybridExchange;
import io.pqhttp.testing.Cert;
import java.security.KeyPair;
import org.apache.sshd.common.NamedFactory;
import org.apache.sshd.common.cipher.ECCurves;
import org.apache.sshd.common.kex.BuiltinDHFactories;
import org.apache.sshd.common.kex.DHFactory;
import org.apache.sshd.common.signature.BuiltinSignatures;
import org.apache.sshd.common.signature.Signature;
import org.bouncycastle.crypto.params.SLHDSAParameters;
import org.jspecify.annotations.Nullable;

/** A key exchange and a signature of Cisco's study. The host and the user each sign with that kind of key. */
enum Combination {
    CLASSICAL("P-256, RSA-2048", false, null),
    HYBRID("P-256 + ntruhrss701, RSA-2048", true, null),
    SLH_DSA_128F("P-256, SLH-DSA-128f", false, SLHDSAParameters.sha2_128f),
    HYBRID_SLH_DSA_128F("P-256 + ntruhrss701, SLH-DSA-128f", true, SLHDSAParameters.sha2_128f),
    SLH_DSA_192F("P-256, SLH-DSA-192f", false, SLHDSAParameters.sha2_192f);

    final String label;

    private final boolean hybrid;
    private final @Nullable SLHDSAParameters slhDsa;

    Combination(String label, boolean hybrid, @Nullable SLHDSAParameters slhDsa) {
        this.label = label;
        this.hybrid = hybrid;
        this.slhDsa = slhDsa;
    }

    DHFactory keyExchange() {
        return hybrid
                ? new HybridExchange(
                        "ecdh-nistp256-ntruhrss701-sha256@pqhttp.invalid", ECCurves.nistp256, new NtruHrss())
                : BuiltinDHFactories.ecdhp256;
    }

    NamedFactory<Signature> signature() {
        return slhDsa == null ? BuiltinSignatures.rsaSHA256 : new SlhDsa(slhDsa);
    }

    /** A new key for MINA to send. See {@link SlhDsa} for why one may be of P-256. */
    KeyPair newKey() {
        return slhDsa == null ? Cert.keys("RSA", 2048) : Cert.keys("EC", 256);
    }
}
