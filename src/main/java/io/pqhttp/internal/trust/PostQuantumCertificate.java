package io.pqhttp.internal.trust;

import java.math.BigInteger;
import java.security.InvalidKeyException;
import java.security.KeyFactory;
import java.security.NoSuchAlgorithmException;
import java.security.NoSuchProviderException;
import java.security.Principal;
import java.security.PublicKey;
import java.security.SignatureException;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.X509EncodedKeySpec;
import java.util.Date;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A certificate signed with ML-DSA or SLH-DSA, which the JDK can parse but may be unable to verify. A registered
 * provider verifies that one signature, or for ML-DSA the engine. Every other check stays the JDK's, so such a
 * certificate opens no second way to be trusted.
 */
@SuppressWarnings("serial") // A certificate is serialized as its encoding.
final class PostQuantumCertificate extends X509Certificate {
    static final String ML_DSA_87 = "2.16.840.1.101.3.4.3.19";
    private static final Set<String> ML_DSA = Set.of("2.16.840.1.101.3.4.3.17", "2.16.840.1.101.3.4.3.18", ML_DSA_87);

    private final X509Certificate parsed;
    private final MlDsaVerifier engine;

    private PostQuantumCertificate(X509Certificate parsed, MlDsaVerifier engine) {
        this.engine = engine;
        this.parsed = parsed;
    }

    /** Returns a certificate with any other signature as it is. */
    static X509Certificate verifiable(X509Certificate parsed, MlDsaVerifier engine) {
        return hasPostQuantumSignature(parsed) ? new PostQuantumCertificate(parsed, engine) : parsed;
    }

    static boolean hasPostQuantumSignature(X509Certificate certificate) {
        return ML_DSA.contains(certificate.getSigAlgOID()) || SlhDsa.signatureOf(certificate) != null;
    }

    @Override
    public void verify(PublicKey key)
            throws CertificateException, InvalidKeyException, NoSuchAlgorithmException, NoSuchProviderException,
                    SignatureException {
        try {
            verifyByProvider(key);
        } catch (NoSuchAlgorithmException noProvider) {
            if (!ML_DSA.contains(getSigAlgOID())) {
                throw noProvider;
            }
            engine.verifyMlDsa(parsed, key);
        }
    }

    @Override
    public void verify(PublicKey key, @Nullable String provider)
            throws CertificateException, InvalidKeyException, NoSuchAlgorithmException, NoSuchProviderException,
                    SignatureException {
        verify(key);
    }

    /**
     * The JDK remembers the certificates that it has parsed. One from before the provider was registered has an opaque
     * key, which the provider takes only once it has decoded it itself.
     */
    private void verifyByProvider(PublicKey key)
            throws CertificateException, InvalidKeyException, NoSuchAlgorithmException, NoSuchProviderException,
                    SignatureException {
        try {
            parsed.verify(key);
        } catch (InvalidKeyException opaque) {
            try {
                parsed.verify(KeyFactory.getInstance(getSigAlgOID())
                        .generatePublic(new X509EncodedKeySpec(key.getEncoded())));
            } catch (InvalidKeySpecException otherKind) {
                throw new SignatureException("the issuer's key cannot have made this signature", otherKind);
            }
        }
    }

    @Override
    public void checkValidity() throws CertificateExpiredException, CertificateNotYetValidException {
        parsed.checkValidity();
    }

    @Override
    public void checkValidity(Date date) throws CertificateExpiredException, CertificateNotYetValidException {
        parsed.checkValidity(date);
    }

    @Override
    public byte[] getEncoded() throws CertificateEncodingException {
        return parsed.getEncoded();
    }

    @Override
    public byte[] getTBSCertificate() throws CertificateEncodingException {
        return parsed.getTBSCertificate();
    }

    @Override
    public int getVersion() {
        return parsed.getVersion();
    }

    @Override
    public BigInteger getSerialNumber() {
        return parsed.getSerialNumber();
    }

    @Override
    @SuppressWarnings("deprecation")
    public Principal getIssuerDN() {
        return parsed.getIssuerDN();
    }

    @Override
    @SuppressWarnings("deprecation")
    public Principal getSubjectDN() {
        return parsed.getSubjectDN();
    }

    @Override
    public Date getNotBefore() {
        return parsed.getNotBefore();
    }

    @Override
    public Date getNotAfter() {
        return parsed.getNotAfter();
    }

    @Override
    public PublicKey getPublicKey() {
        return parsed.getPublicKey();
    }

    @Override
    public byte[] getSignature() {
        return parsed.getSignature();
    }

    @Override
    public String getSigAlgName() {
        return parsed.getSigAlgName();
    }

    @Override
    public String getSigAlgOID() {
        return parsed.getSigAlgOID();
    }

    @Override
    public byte[] getSigAlgParams() {
        return parsed.getSigAlgParams();
    }

    @Override
    public boolean[] getIssuerUniqueID() {
        return parsed.getIssuerUniqueID();
    }

    @Override
    public boolean[] getSubjectUniqueID() {
        return parsed.getSubjectUniqueID();
    }

    @Override
    public boolean[] getKeyUsage() {
        return parsed.getKeyUsage();
    }

    @Override
    public int getBasicConstraints() {
        return parsed.getBasicConstraints();
    }

    @Override
    public boolean hasUnsupportedCriticalExtension() {
        return parsed.hasUnsupportedCriticalExtension();
    }

    @Override
    public Set<String> getCriticalExtensionOIDs() {
        return parsed.getCriticalExtensionOIDs();
    }

    @Override
    public Set<String> getNonCriticalExtensionOIDs() {
        return parsed.getNonCriticalExtensionOIDs();
    }

    @Override
    public String toString() {
        return parsed.toString();
    }

    @Override
    public byte[] getExtensionValue(String oid) {
        return parsed.getExtensionValue(oid);
    }
}
