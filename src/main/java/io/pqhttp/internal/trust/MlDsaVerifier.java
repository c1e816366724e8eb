package io.pqhttp.internal.trust;

import java.security.PublicKey;
import java.security.SignatureException;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;

/** An engine's ML-DSA, for a JDK that has none. */
public interface MlDsaVerifier {
    /** Checks the certificate's signature, and nothing else. */
    void verifyMlDsa(X509Certificate certificate, PublicKey issuerKey)
            throws SignatureException, CertificateEncodingException;
}
