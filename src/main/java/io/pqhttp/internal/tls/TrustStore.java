package io.pqhttp.internal.tls;

import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;

/** The trusted certificates that a file held when it was read, in DER. Immutable. */
public final class TrustStore {
    private final String name;
    private final List<byte[]> certificates;

    TrustStore(String name, List<byte[]> certificates) {
        this.name = name;
        this.certificates = List.copyOf(certificates);
    }

    /** The setting and the file, for messages. */
    String name() {
        return name;
    }

    /** The JDK remembers the certificates that it has parsed, so a second call is quick. */
    List<X509Certificate> parse() throws CertificateException {
        return Certificates.parse(certificates);
    }
}
