package io.pqhttp.internal.engine.portable;

import io.pqhttp.internal.engine.KeyLog;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.bouncycastle.tls.CertificateType;
import org.bouncycastle.tls.EncryptionAlgorithm;
import org.bouncycastle.tls.SecurityParameters;
import org.bouncycastle.tls.TlsUtils;
import org.bouncycastle.tls.crypto.TlsCertificate;
import org.bouncycastle.tls.crypto.TlsCipher;
import org.bouncycastle.tls.crypto.TlsCryptoParameters;
import org.bouncycastle.tls.crypto.TlsSecret;
import org.bouncycastle.tls.crypto.impl.bc.BcTlsCertificate;
import org.bouncycastle.tls.crypto.impl.bc.BcTlsCrypto;
import org.bouncycastle.tls.crypto.impl.jcajce.JcaTlsCrypto;
import org.bouncycastle.tls.crypto.impl.jcajce.JcaTlsCryptoProvider;
import org.jspecify.annotations.Nullable;

/**
 * BouncyCastle's algorithms, which need no registered provider, but for AES-GCM: the JDK's uses the processor's
 * instructions. Safe for any thread.
 */
public final class Crypto extends BcTlsCrypto {
    private final JcaTlsCrypto jdk;
    private final @Nullable KeyLog keyLog;

    public Crypto(@Nullable KeyLog keyLog) {
        super(new SecureRandom());
        this.keyLog = keyLog;
        jdk = new JcaTlsCryptoProvider().create(getSecureRandom(), getSecureRandom());
    }

    @Override
    public TlsCipher createCipher(TlsCryptoParameters parameters, int encryption, int mac) throws IOException {
        if (keyLog != null) {
            logSecrets(keyLog, parameters.getSecurityParametersHandshake());
        }
        return encryption == EncryptionAlgorithm.AES_128_GCM || encryption == EncryptionAlgorithm.AES_256_GCM
                ? jdk.createCipher(parameters, encryption, mac)
                : super.createCipher(parameters, encryption, mac);
    }

    @Override
    public TlsCertificate createCertificate(short type, byte[] encoding) throws IOException {
        if (type != CertificateType.X509) {
            return super.createCertificate(type, encoding);
        }
        return new BcTlsCertificate(this, encoding) {
            /** bctls would encode it anew as strict DER, which may not be what was signed. */
            @Override
            public byte[] getEncoded() {
                return encoding.clone();
            }

            /** The key usage is part of the verdict, which is the same for every engine. */
            @Override
            protected boolean supportsKeyUsage(int usage) {
                return true;
            }
        };
    }

    /** bctls makes a cipher from each pair of secrets. */
    private void logSecrets(KeyLog log, SecurityParameters state) {
        if (!TlsUtils.isTLSv13(state.getNegotiatedVersion())) {
            log.append(line("CLIENT_RANDOM", state, state.getMasterSecret()));
            return;
        }
        String phase = state.getPeerVerifyData() == null ? "HANDSHAKE_TRAFFIC_SECRET" : "TRAFFIC_SECRET_0";
        log.append(line("CLIENT_" + phase, state, state.getTrafficSecretClient()));
        log.append(line("SERVER_" + phase, state, state.getTrafficSecretServer()));
    }

    private String line(String label, SecurityParameters state, TlsSecret secret) {
        HexFormat hex = HexFormat.of();
        // Extracting ends a secret, and adopting copies one.
        return label + " " + hex.formatHex(state.getClientRandom()) + " "
                + hex.formatHex(adoptSecret(secret).extract());
    }
}
