package io.pqhttp.internal.trust;

import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.origin.Origin;
import java.security.NoSuchAlgorithmException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertPathValidatorException.BasicReason;
import java.security.cert.CertPathValidatorException.Reason;
import java.security.cert.CertificateException;
import java.security.cert.PKIXReason;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.Nullable;

/** Says why the JDK refused a chain, and which certificate is at fault. It decides nothing. */
final class Refusals {
    private static final int MAX_QUOTED = 300;

    /** For the reasons whose own message does not say enough. */
    private static final Map<Reason, String> WORDS = Map.of(
            BasicReason.INVALID_SIGNATURE, "signature failure",
            BasicReason.UNDETERMINED_REVOCATION_STATUS,
                    "com.sun.net.ssl.checkRevocation is set, and its status is unknown",
            BasicReason.ALGORITHM_CONSTRAINED,
                    "the JVM does not allow its algorithm or key size, by jdk.certpath.disabledAlgorithms,"
                            + " jdk.tls.disabledAlgorithms or jdk.tls.client.SignatureSchemes",
            PKIXReason.NOT_CA_CERT, "invalid CA",
            PKIXReason.PATH_TOO_LONG, "an issuer limits the path length",
            PKIXReason.INVALID_NAME, "it has a name outside an issuer's permitted subtrees, or in an excluded subtree");

    private Refusals() {}

    static String wrongHost(X509Certificate leaf, Origin origin, @Nullable CertificateException refusal)
            throws CertificateException {
        if (refusal != null && refusal.getCause() instanceof IllegalArgumentException) {
            return "wrong host name: the JDK matches no certificate to " + origin.certificateName()
                    + ", which is not a valid DNS name";
        }
        List<String> hosts = Certificates.alternativeNames(leaf, Certificates.DNS_NAME);
        for (String address : Certificates.alternativeNames(leaf, Certificates.IP_ADDRESS)) {
            hosts.add("IP " + address);
        }
        String dot = hosts.stream().anyMatch(host -> host.endsWith("."))
                ? " (A name in a certificate must not end in a dot, and the JDK matches no host to one that does. Have it issued without.)"
                : "";
        return "wrong host name: the certificate is not for " + origin.certificateName() + ", but for "
                + (hosts.isEmpty()
                        ? "no host (it has no DNS or IP subject alternative name)"
                        : printable(String.join(", ", hosts)))
                + dot;
    }

    static boolean isNoPathFound(CertificateException refusal) {
        return refusal.getCause() instanceof CertPathBuilderException;
    }

    /** From the leaf up, by names alone, until an issuer is among the anchors or was not sent. */
    static X509Certificate[] likelyPath(X509Certificate[] sent, List<X509Certificate> anchors) {
        List<X509Certificate> unused = new ArrayList<>(List.of(sent));
        List<X509Certificate> path = new ArrayList<>();
        for (X509Certificate next = sent[0]; next != null; ) {
            path.add(next);
            unused.removeAll(List.of(next));
            next = issuerOf(next, anchors) == null ? issuerOf(next, unused) : null;
        }
        return path.toArray(new X509Certificate[0]);
    }

    static @Nullable X509Certificate issuerOf(X509Certificate certificate, List<X509Certificate> candidates) {
        for (X509Certificate candidate : candidates) {
            if (candidate.getSubjectX500Principal().equals(certificate.getIssuerX500Principal())) {
                return candidate;
            }
        }
        return null;
    }

    static String describe(CertificateException refusal, X509Certificate[] path, List<X509Certificate> anchors) {
        X509Certificate top = path[path.length - 1];
        CertPathValidatorException invalid = refusal.getCause() instanceof CertPathValidatorException e ? e : null;
        if (isNoPathFound(refusal) || (invalid != null && invalid.getReason() == PKIXReason.NO_TRUST_ANCHOR)) {
            return "unknown issuer: " + name(top.getIssuerX500Principal()) + " is not in the trust store"
                    + (issuerOf(top, anchors) == null ? "" : ", which has another certificate of that name");
        }
        if (invalid != null) {
            return describe(invalid, path[0]);
        }
        String message = printable(String.valueOf(refusal.getMessage()));
        boolean usage = message.startsWith("KeyUsage") || message.startsWith("Extended key usage");
        return "the certificate " + name(path[0].getSubjectX500Principal()) + " is refused: "
                + (usage ? "its key usage is for another purpose (" + message + ")" : message);
    }

    @SuppressWarnings("JavaUtilDate")
    private static String describe(CertPathValidatorException invalid, X509Certificate leaf) {
        X509Certificate culprit = invalid.getIndex() < 0
                ? leaf
                : (X509Certificate) invalid.getCertPath().getCertificates().get(invalid.getIndex());
        String subject = "the certificate " + name(culprit.getSubjectX500Principal());
        if (invalid.getReason() == BasicReason.EXPIRED) {
            return subject + " expired at " + culprit.getNotAfter().toInstant();
        }
        if (invalid.getReason() == BasicReason.NOT_YET_VALID) {
            return subject + " is not yet valid: it starts at "
                    + culprit.getNotBefore().toInstant();
        }
        if (invalid.getCause() instanceof NoSuchAlgorithmException && SlhDsa.lacksProvider(culprit)) {
            return noProvider(culprit);
        }
        String words = WORDS.get(invalid.getReason());
        String message = printable(String.valueOf(invalid.getMessage()));
        return subject + " is refused: " + (words == null ? message : words + " (" + message + ")");
    }

    static String noProvider(X509Certificate certificate) {
        return "the certificate " + name(certificate.getSubjectX500Principal()) + " is signed with "
                + SlhDsa.signatureOf(certificate) + ", which no registered security provider can check. Add"
                + " org.bouncycastle:bcprov-jdk18on, and call Security.addProvider(new BouncyCastleProvider())";
    }

    /** As OpenSSL prints one, such as /O=Example/CN=Root. */
    private static String name(X500Principal principal) {
        StringBuilder name = new StringBuilder();
        for (String part : principal.getName().split("(?<!\\\\),", -1)) {
            name.insert(0, "/" + part);
        }
        return printable(name.toString());
    }

    /** The server chose this text. */
    private static String printable(String text) {
        return text.length() > MAX_QUOTED ? Text.escape(text.substring(0, MAX_QUOTED)) + "..." : Text.escape(text);
    }
}
