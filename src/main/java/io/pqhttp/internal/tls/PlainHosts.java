package io.pqhttp.internal.tls;

import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Recognizes the usual ways for a certificate to name a host, all of which the JDK accepts. The JDK's own check first
 * parses the whole of {@code cacerts}, which would double the cost of a JVM's first request.
 */
final class PlainHosts {
    /** Nothing that is internationalized, or that could be read as an address. */
    private static final Pattern ORDINARY_NAME =
            Pattern.compile("(?!.*--)((?!-)[a-z0-9-]{1,63}(?<!-)\\.)*[a-z][a-z0-9]{0,62}");

    /** The JDK refuses a public CA's wildcard for a top-level registry, such as co.uk. There is none under this. */
    private static final String AWS = ".amazonaws.com";

    private PlainHosts() {}

    /** False only means that the JDK must decide. {@code host} is in lower case. */
    static boolean matches(X509Certificate leaf, String host) throws CertificateException {
        if (!ORDINARY_NAME.matcher(host).matches()) {
            return Certificates.alternativeNames(leaf, Certificates.IP_ADDRESS).contains(host);
        }
        String wildcard = host.endsWith(AWS) ? "*" + host.substring(host.indexOf('.')) : null;
        for (String name : Certificates.alternativeNames(leaf, Certificates.DNS_NAME)) {
            String lower = name.toLowerCase(Locale.ROOT);
            if (lower.equals(host) || lower.equals(wildcard)) {
                return true;
            }
        }
        return false;
    }
}
