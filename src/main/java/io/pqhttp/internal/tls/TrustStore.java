package io.pqhttp.internal.tls;

import java.nio.ByteBuffer;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The trusted certificates that a file held when it was read, in DER. Immutable. */
public final class TrustStore {
    private final String name;
    private final List<byte[]> certificates;

    /** {@code name} is the setting and the file, for messages. */
    TrustStore(String name, List<byte[]> certificates) {
        this.name = name;
        this.certificates = List.copyOf(certificates);
    }

    List<byte[]> encoded() {
        return certificates;
    }

    boolean holdsAllOf(TrustStore other) {
        Set<ByteBuffer> held = certificates.stream().map(ByteBuffer::wrap).collect(Collectors.toSet());
        return other.certificates.stream().map(ByteBuffer::wrap).allMatch(held::contains);
    }

    /** The JDK remembers the certificates that it has parsed, so a second call is quick. */
    List<X509Certificate> all() throws CertificateException {
        return parse(certificates);
    }

    /**
     * At least those whose subject is a subject or an issuer in the chain, and never none. No other can end a path
     * through the chain, and parsing all would double the cost of a JVM's first request.
     */
    List<X509Certificate> namedIn(List<byte[]> chain) throws CertificateException {
        Set<Integer> names = new HashSet<>();
        for (byte[] sent : chain) {
            names.add(NameDigest.ofSubject(sent));
            names.add(NameDigest.ofIssuer(sent));
        }
        if (names.contains(NameDigest.UNKNOWN)) {
            return all();
        }
        List<byte[]> named = new ArrayList<>();
        for (byte[] trusted : certificates) {
            int subject = NameDigest.ofSubject(trusted);
            if (subject == NameDigest.UNKNOWN || names.contains(subject)) {
                named.add(trusted);
            }
        }
        return named.isEmpty() ? all() : parse(named);
    }

    private List<X509Certificate> parse(List<byte[]> chosen) throws CertificateException {
        try {
            return Certificates.parse(chosen);
        } catch (CertificateException e) {
            throw new CertificateException(name + " cannot be used: " + e.getMessage(), e);
        }
    }
}
