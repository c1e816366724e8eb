package io.pqhttp.internal.trust;

import java.security.Security;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** The signature algorithms that a server's certificates may have, before the JDK's own constraints apply. */
final class CertificateSignatures {
    /** What a JSSE client offers: each scheme's name in TLS, then its algorithm's name in Java. */
    private static final String[][] SCHEMES = {
        {"ecdsa_secp256r1_sha256", "SHA256withECDSA"},
        {"ecdsa_secp384r1_sha384", "SHA384withECDSA"},
        {"ecdsa_secp521r1_sha512", "SHA512withECDSA"},
        {"ed25519", "Ed25519"},
        {"ed448", "Ed448"},
        {"rsa_pss_rsae_sha256", "RSASSA-PSS"},
        {"rsa_pss_rsae_sha384", "RSASSA-PSS"},
        {"rsa_pss_rsae_sha512", "RSASSA-PSS"},
        {"rsa_pss_pss_sha256", "RSASSA-PSS"},
        {"rsa_pss_pss_sha384", "RSASSA-PSS"},
        {"rsa_pss_pss_sha512", "RSASSA-PSS"},
        {"rsa_pkcs1_sha256", "SHA256withRSA"},
        {"rsa_pkcs1_sha384", "SHA384withRSA"},
        {"rsa_pkcs1_sha512", "SHA512withRSA"},
        {"dsa_sha256", "SHA256withDSA"},
        {"ecdsa_sha224", "SHA224withECDSA"},
        {"rsa_sha224", "SHA224withRSA"},
        {"dsa_sha224", "SHA224withDSA"},
        {"ecdsa_sha1", "SHA1withECDSA"},
        {"rsa_pkcs1_sha1", "SHA1withRSA"},
        {"dsa_sha1", "SHA1withDSA"},
    };

    /** JDK 17 allows these in TLS 1.3 too, and JDK 25 does not. */
    private static final List<String> ONLY_FOR_TLS_12 =
            List.of("dsa_sha256", "ecdsa_sha224", "rsa_sha224", "dsa_sha224", "dsa_sha1");

    private CertificateSignatures() {}

    /** JSSE's, less the schemes that {@code jdk.tls.disabledAlgorithms} names, and the chain's post-quantum ones. */
    static String[] allowedIn(X509Certificate[] chain, String protocol) {
        List<String> disabled = new ArrayList<>();
        String property = Objects.requireNonNullElse(Security.getProperty("jdk.tls.disabledAlgorithms"), "");
        for (String entry : property.toLowerCase(Locale.ROOT).split(",", -1)) {
            disabled.add(entry.replace(" ", "").replace("usagecertificatesignature", ""));
        }
        if (protocol.equals("TLSv1.3") && Runtime.version().feature() >= 25) {
            disabled.addAll(ONLY_FOR_TLS_12);
        }
        List<String> allowed = new ArrayList<>();
        for (String[] scheme : SCHEMES) {
            if (!disabled.contains(scheme[0])) {
                allowed.add(scheme[1]);
            }
        }
        for (X509Certificate certificate : chain) {
            if (PostQuantumCertificate.hasPostQuantumSignature(certificate)) {
                // A JDK that does not know an algorithm calls it by its identifier.
                allowed.add(certificate.getSigAlgOID());
                allowed.add(certificate.getSigAlgName());
            }
        }
        return allowed.toArray(new String[0]);
    }
}
