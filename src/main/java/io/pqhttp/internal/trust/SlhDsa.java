package io.pqhttp.internal.trust;

import java.security.NoSuchAlgorithmException;
import java.security.Signature;
import java.security.cert.X509Certificate;
import org.jspecify.annotations.Nullable;

/** SLH-DSA's identifiers in certificates (RFC 9909). Only a provider that the user registers can verify it. */
final class SlhDsa {
    /** NIST's signature algorithms. */
    private static final String NIST = "2.16.840.1.101.3.4.3.";

    /** Twelve parameter sets are numbered from each of these, in the same order. */
    private static final int PURE = 20;

    private static final int PRE_HASH = 35;

    private SlhDsa() {}

    /** Such as SLH-DSA-SHA2-128f, or null for a certificate with any other signature. */
    static @Nullable String signatureOf(X509Certificate certificate) {
        String oid = certificate.getSigAlgOID();
        if (!oid.startsWith(NIST)) {
            return null;
        }
        for (int set = 0; set < 12; set++) {
            String name = "SLH-DSA-" + (set < 6 ? "SHA2-" : "SHAKE-") + (128 + set % 6 / 2 * 64) + "sf".charAt(set % 2);
            if (oid.equals(NIST + (PURE + set))) {
                return name;
            }
            if (oid.equals(NIST + (PRE_HASH + set))) {
                return "Hash" + name;
            }
        }
        return null;
    }

    /** Whether it is signed with SLH-DSA, and no registered provider can check that. */
    static boolean lacksProvider(X509Certificate certificate) {
        if (signatureOf(certificate) == null) {
            return false;
        }
        try {
            Signature.getInstance(certificate.getSigAlgOID());
            return false;
        } catch (NoSuchAlgorithmException none) {
            return true;
        }
    }
}
