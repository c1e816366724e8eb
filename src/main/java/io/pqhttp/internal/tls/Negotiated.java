package io.pqhttp.internal.tls;

import io.pqhttp.TlsInfo;
import io.pqhttp.internal.base.KeyExchanges;
import io.pqhttp.internal.jni.Agreement;
import io.pqhttp.internal.net.Origin;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The record of one handshake. Immutable. */
public final class Negotiated implements TlsInfo {
    private final Origin origin;
    private final Agreement agreement;
    private final String keyExchange;
    private final boolean postQuantum;
    private final Peer peer;
    private final long bytesSent;
    private final long bytesReceived;
    private final long nanos;

    /** {@code keyExchange} is the agreement's, or for a resumed TLS 1.2 session that of the original. */
    public Negotiated(
            Origin origin,
            Agreement agreement,
            String keyExchange,
            Peer peer,
            long bytesSent,
            long bytesReceived,
            long nanos) {
        this.origin = origin;
        this.agreement = agreement;
        this.keyExchange = keyExchange;
        this.peer = peer;
        this.bytesSent = bytesSent;
        this.bytesReceived = bytesReceived;
        this.nanos = nanos;
        postQuantum = KeyExchanges.isPostQuantum(agreement.keyExchange());
    }

    @Override
    public String host() {
        return origin.host();
    }

    @Override
    public int port() {
        return origin.port();
    }

    @Override
    public String protocol() {
        return agreement.version() == 13 ? "TLSv1.3" : "TLSv1.2";
    }

    @Override
    public String cipherSuite() {
        return agreement.cipher();
    }

    @Override
    public String keyExchange() {
        return keyExchange;
    }

    @Override
    public boolean postQuantum() {
        return postQuantum;
    }

    @Override
    public Optional<String> signatureScheme() {
        return agreement.signature().isEmpty() ? Optional.empty() : Optional.of(agreement.signature());
    }

    @Override
    public boolean resumed() {
        return agreement.resumed();
    }

    @Override
    public Optional<String> applicationProtocol() {
        return agreement.alpn().isEmpty() ? Optional.empty() : Optional.of(agreement.alpn());
    }

    @Override
    public List<X509Certificate> peerCertificates() {
        try {
            return peer.certificates();
        } catch (CertificateException e) {
            throw new IllegalStateException("The JDK cannot parse the certificates of " + origin, e);
        }
    }

    @Override
    public long bytesSent() {
        return bytesSent;
    }

    @Override
    public long bytesReceived() {
        return bytesReceived;
    }

    @Override
    public Duration duration() {
        return Duration.ofNanos(nanos);
    }

    @Override
    public String toString() {
        return origin.hostAndPort() + " " + protocol() + " " + cipherSuite() + " " + keyExchange
                + (postQuantum ? " (post-quantum" : " (not post-quantum") + (resumed() ? ", resumed)" : ")");
    }
}
