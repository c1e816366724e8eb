package io.pqhttp.internal.trust;

import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The signature algorithms that a server's certificates may have, before the JDK's own constraints apply. */
final class CertificateSignatures {
    /** By the two bytes of a scheme's code, from 2 and from 1 (RFC 5246 section 7.4.1.4.1). */
    private static final List<String> HASHES = List.of("SHA1", "SHA224", "SHA256", "SHA384", "SHA512");

    private static final List<String> KEYS = List.of("RSA", "DSA", "ECDSA");

    private CertificateSignatures() {}

    /** Those that a JSSE client offers for certificates, and the chain's post-quantum ones, by their names in Java. */
    static String[] allowedIn(X509Certificate[] chain, String protocol) throws CertificateException {
        Set<String> allowed = new HashSet<>();
        // An older JDK goes by all that it offered, whichever version the server chose.
        for (String version : Runtime.version().feature() >= 25 ? List.of(protocol) : List.of("TLSv1.3", "TLSv1.2")) {
            try {
                JsseHello.of(version).certificateSignatures().forEach(code -> allowed.add(javaName(code)));
            } catch (GeneralSecurityException e) {
                throw new CertificateException(e.getMessage(), e);
            }
        }
        for (X509Certificate certificate : chain) {
            if (PostQuantumCertificate.hasPostQuantumSignature(certificate)) {
                // A JDK that does not know an algorithm calls it by its identifier.
                allowed.add(certificate.getSigAlgOID());
                allowed.add(certificate.getSigAlgName());
            }
        }
        allowed.remove("");
        return allowed.toArray(new String[0]);
    }

    /** Empty for any other scheme. */
    private static String javaName(int code) {
        int hash = (code >> 8) - 2;
        int key = (code & 0xff) - 1;
        if (hash >= 0 && hash < HASHES.size() && key >= 0 && key < KEYS.size()) {
            return HASHES.get(hash) + "with" + KEYS.get(key);
        }
        return switch (code) {
            case 0x0804, 0x0805, 0x0806, 0x0809, 0x080a, 0x080b -> "RSASSA-PSS";
            case 0x0807 -> "Ed25519";
            case 0x0808 -> "Ed448";
            default -> "";
        };
    }
}
