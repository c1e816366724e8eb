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

/** The ML-KEM hybrids of SSH as MINA SSHD does them, but with the engine's ML-KEM. In order of preference. */
public enum MlKemExchange implements DHFactory {
    X25519("mlkem768x25519-sha256"),
    P256("mlkem768nistp256-sha256"),
    P384("mlkem1024nistp384-sha384");

    private final String name;

    MlKemExchange(String name) {
        this.name = name;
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
        if (this == X25519) {
            return new XDH(MontgomeryCurve.x25519, true) {
                @Override
                public KeyEncapsulationMethod getKeyEncapsulation() {
                    return MlKem.LEVEL_768;
                }

                @Override
                public Digest getHash() {
                    return BuiltinDigests.sha256.create();
                }
            };
        }
        MlKem kem = this == P256 ? MlKem.LEVEL_768 : MlKem.LEVEL_1024;
        return new ECDH(this == P256 ? ECCurves.nistp256 : ECCurves.nistp384, true) {
            @Override
            public KeyEncapsulationMethod getKeyEncapsulation() {
                return kem;
            }
        };
    }
}
