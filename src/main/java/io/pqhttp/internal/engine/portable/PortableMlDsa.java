package io.pqhttp.internal.engine.portable;

import java.io.IOException;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.SignatureException;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.tls.SignatureScheme;
import org.bouncycastle.tls.crypto.Tls13Verifier;
import org.bouncycastle.tls.crypto.impl.bc.BcTlsCrypto;
import org.bouncycastle.tls.crypto.impl.bc.BcTlsRawKeyCertificate;

/** BouncyCastle's ML-DSA, for the portable engine on a JDK that has none. */
final class PortableMlDsa {
    private PortableMlDsa() {}

    /** Checks the signature and nothing else. */
    static void verify(X509Certificate certificate, PublicKey issuerKey)
            throws SignatureException, CertificateEncodingException {
        ASN1ObjectIdentifier algorithm = new ASN1ObjectIdentifier(certificate.getSigAlgOID());
        int scheme = algorithm.equals(NISTObjectIdentifiers.id_ml_dsa_44)
                ? SignatureScheme.mldsa44
                : algorithm.equals(NISTObjectIdentifiers.id_ml_dsa_65)
                        ? SignatureScheme.mldsa65
                        : SignatureScheme.mldsa87;
        try {
            // A JDK that does not know the algorithm encodes its key with a NULL parameter, which bctls refuses.
            SubjectPublicKeyInfo encoded = SubjectPublicKeyInfo.getInstance(issuerKey.getEncoded());
            SubjectPublicKeyInfo key = new SubjectPublicKeyInfo(
                    new AlgorithmIdentifier(encoded.getAlgorithm().getAlgorithm()),
                    encoded.getPublicKeyData().getOctets());
            Tls13Verifier verifier =
                    new BcTlsRawKeyCertificate(new BcTlsCrypto(new SecureRandom()), key).createVerifier(scheme);
            verifier.getOutputStream().write(certificate.getTBSCertificate());
            if (!verifier.verifySignature(certificate.getSignature())) {
                throw new SignatureException("the ML-DSA signature does not match");
            }
        } catch (IOException | RuntimeException e) {
            throw new SignatureException("the issuer's key cannot have made this ML-DSA signature", e);
        }
    }
}
