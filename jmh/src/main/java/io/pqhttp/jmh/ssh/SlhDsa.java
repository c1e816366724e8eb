package io.pqhttp.jmh.ssh;

import java.io.ByteArrayOutputStream;
import java.security.PrivateKey;
import java.security.PublicKey;
import org.apache.sshd.common.NamedFactory;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.common.session.SessionContext;
import org.apache.sshd.common.signature.Signature;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.generators.SLHDSAKeyPairGenerator;
import org.bouncycastle.crypto.params.SLHDSAKeyGenerationParameters;
import org.bouncycastle.crypto.params.SLHDSAParameters;
import org.bouncycastle.crypto.prng.FixedSecureRandom;
import org.bouncycastle.crypto.signers.SLHDSASigner;

/**
 * BouncyCastle's SLH-DSA, for both of MINA's ends. MINA can read no new kind of key, so this goes by the name of ECDSA,
 * and a P-256 key fills the key's field, in some 60 bytes more. Every signature is made and checked with one SLH-DSA
 * key instead, which each process derives from the same seed. It is no secret, and is only for measuring.
 */
final class SlhDsa implements NamedFactory<Signature> {
    private final AsymmetricCipherKeyPair keys;

    SlhDsa(SLHDSAParameters parameters) {
        SLHDSAKeyPairGenerator generator = new SLHDSAKeyPairGenerator();
        generator.init(
                new SLHDSAKeyGenerationParameters(new FixedSecureRandom(new byte[3 * parameters.getN()]), parameters));
        keys = generator.generateKeyPair();
    }

    @Override
    public String getName() {
        return KeyPairProvider.ECDSA_SHA2_NISTP256;
    }

    @Override
    public Signature create() {
        SLHDSASigner signer = new SLHDSASigner();
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        return new Signature() {
            @Override
            public String getAlgorithm() {
                return "SLH-DSA";
            }

            @Override
            public void initSigner(SessionContext session, PrivateKey standIn) {
                signer.init(true, keys.getPrivate());
            }

            @Override
            public void initVerifier(SessionContext session, PublicKey standIn) {
                signer.init(false, keys.getPublic());
            }

            @Override
            public void update(SessionContext session, byte[] bytes, int offset, int length) {
                message.write(bytes, offset, length);
            }

            @Override
            public byte[] sign(SessionContext session) {
                return signer.generateSignature(message.toByteArray());
            }

            @Override
            public boolean verify(SessionContext session, byte[] nameAndSignature) {
                Buffer fields = new ByteArrayBuffer(nameAndSignature);
                return fields.getString().equals(getName())
                        && signer.verifySignature(message.toByteArray(), fields.getBytes());
            }
        };
    }
}
