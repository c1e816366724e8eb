package io.pqhttp.internal.tls;

import io.pqhttp.internal.jni.SignRequest;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import javax.crypto.Cipher;

/** A client certificate and its key. The key's own provider signs, so its bytes are never asked for. */
public final class Identity {
    private final String chainPem;
    private final PrivateKey key;

    Identity(X509Certificate[] chain, PrivateKey key) throws GeneralSecurityException {
        StringBuilder pem = new StringBuilder();
        for (X509Certificate certificate : chain) {
            pem.append(Pem.encode(certificate.getEncoded()));
        }
        chainPem = pem.toString();
        this.key = key;
    }

    String chainPem() {
        return chainPem;
    }

    @SuppressWarnings("InsecureCryptoUsage")
    public byte[] sign(SignRequest request) throws GeneralSecurityException {
        if (request.kind() == SignRequest.Kind.RSA_RAW) {
            Cipher privateOperation = Cipher.getInstance("RSA/ECB/NoPadding");
            privateOperation.init(Cipher.ENCRYPT_MODE, key);
            return privateOperation.doFinal(request.input());
        }
        Signature signature =
                Signature.getInstance(request.kind() == SignRequest.Kind.ECDSA ? "NONEwithECDSA" : "NONEwithRSA");
        signature.initSign(key);
        signature.update(request.input());
        return signature.sign();
    }
}
