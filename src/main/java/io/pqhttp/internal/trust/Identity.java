package io.pqhttp.internal.trust;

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

    public String chainPem() {
        return chainPem;
    }

    /** Applies an RSA key to a block that is padded already. */
    @SuppressWarnings("InsecureCryptoUsage")
    public byte[] applyRsa(byte[] block) throws GeneralSecurityException {
        Cipher privateOperation = Cipher.getInstance("RSA/ECB/NoPadding");
        privateOperation.init(Cipher.ENCRYPT_MODE, key);
        return privateOperation.doFinal(block);
    }
}
