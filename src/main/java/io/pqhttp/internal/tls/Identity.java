package io.pqhttp.internal.tls;

import io.pqhttp.internal.jni.SignRequest;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.crypto.Cipher;

/** A client certificate and its key. The key's own provider signs, so its bytes are never asked for. */
public final class Identity {
    private final List<X509Certificate> chain;
    private final String chainPem;
    private final PrivateKey key;

    Identity(X509Certificate[] chain, PrivateKey key) throws GeneralSecurityException {
        StringBuilder pem = new StringBuilder();
        for (X509Certificate certificate : chain) {
            pem.append(Pem.encode(certificate.getEncoded()));
        }
        chainPem = pem.toString();
        this.chain = List.of(chain);
        this.key = key;
    }

    public List<X509Certificate> chain() {
        return chain;
    }

    /** Ready to sign with the key. */
    public Signature signer(String algorithm) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(algorithm);
        signature.initSign(key);
        return signature;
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
        Signature signature = signer(request.kind() == SignRequest.Kind.ECDSA ? "NONEwithECDSA" : "NONEwithRSA");
        signature.update(request.input());
        return signature.sign();
    }
}
