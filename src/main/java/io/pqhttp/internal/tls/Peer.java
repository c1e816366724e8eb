package io.pqhttp.internal.tls;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.jni.Bytes;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A server's chain that has been accepted, and how long that verdict stands. Immutable. */
public final class Peer {
    /** However long its certificates last, a peer proves itself anew after this, tickets or not. */
    private static final long LONGEST_VERDICT = 24 * 3600 * Clock.SECOND;

    private final byte[] chain;
    private final long expiresAtSeconds;
    private final long staleAt = Clock.SYSTEM.now() + LONGEST_VERDICT;

    Peer(byte[] chain, long expiresAtSeconds) {
        this.chain = chain;
        this.expiresAtSeconds = expiresAtSeconds;
    }

    boolean stands(long now) {
        return now < staleAt && System.currentTimeMillis() / 1000 < expiresAtSeconds;
    }

    boolean has(byte[] other) {
        return Arrays.equals(chain, other);
    }

    List<X509Certificate> certificates() throws CertificateException {
        return parse(chain);
    }

    static List<X509Certificate> parse(byte[] chain) throws CertificateException {
        CertificateFactory factory = CertificateFactory.getInstance("X.509");
        List<X509Certificate> certificates = new ArrayList<>();
        for (byte[] der : Bytes.split(chain)) {
            certificates.add((X509Certificate) factory.generateCertificate(new ByteArrayInputStream(der)));
        }
        return List.copyOf(certificates);
    }
}
