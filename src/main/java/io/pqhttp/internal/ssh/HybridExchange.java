package io.pqhttp.internal.ssh;

import org.apache.sshd.common.cipher.ECCurves;
import org.apache.sshd.common.digest.BuiltinDigests;
import org.apache.sshd.common.digest.Digest;
import org.apache.sshd.common.kex.AbstractDH;
import org.apache.sshd.common.kex.DHFactory;
import org.apache.sshd.common.kex.ECDH;
import org.apache.sshd.common.kex.KeyEncapsulationMethod;
import org.apache.sshd.common.kex.MontgomeryCurve;
import org.apache.sshd.common.kex.XDH;
import org.jspecify.annotations.Nullable;

/**
 * A hybrid key exchange as MINA SSHD does them, but with a KEM of our choice. Its secret is the hash of the KEM's and
 * then the curve's, which keeps its leading zeroes.
 *
 * @param curve a NIST curve, with the hash that RFC 5656 gives it, or null for X25519 with SHA-256
 */
public record HybridExchange(String name, @Nullable ECCurves curve, KeyEncapsulationMethod kem) implements DHFactory {
    static HybridExchange onX25519(String name, KeyEncapsulationMethod kem) {
        return new HybridExchange(name, null, kem);
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public boolean isGroupExchange() {
        return false;
    }

    @Override
    public boolean isSupported() {
        return true;
    }

    @Override
    public AbstractDH create(Object... parameters) throws Exception {
        if (curve == null) {
            return new XDH(MontgomeryCurve.x25519, true) {
                @Override
                public KeyEncapsulationMethod getKeyEncapsulation() {
                    return kem;
                }

                @Override
                public Digest getHash() {
                    return BuiltinDigests.sha256.create();
                }
            };
        }
        return new ECDH(curve, true) {
            @Override
            public KeyEncapsulationMethod getKeyEncapsulation() {
                return kem;
            }
        };
    }
}
