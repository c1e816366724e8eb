package io.pqhttp.internal.connect;

import io.pqhttp.TlsInfo;
import io.pqhttp.internal.engine.HandshakeSummary;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.policy.KeyExchanges;
import io.pqhttp.internal.trust.VerifiedChain;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What one handshake agreed, as users see it. */
record CompletedHandshake(
        Origin origin, HandshakeSummary summary, VerifiedChain peer, long bytesSent, long bytesReceived, long nanos)
        implements TlsInfo {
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
        return summary.protocol();
    }

    @Override
    public String cipherSuite() {
        return summary.cipher();
    }

    @Override
    public String keyExchange() {
        return summary.keyExchange();
    }

    @Override
    public boolean postQuantum() {
        return KeyExchanges.isPostQuantum(keyExchange());
    }

    @Override
    public Optional<String> signatureScheme() {
        return summary.signature().isEmpty() ? Optional.empty() : Optional.of(summary.signature());
    }

    @Override
    public boolean resumed() {
        return summary.resumed();
    }

    @Override
    public Optional<String> applicationProtocol() {
        return summary.alpn().isEmpty() ? Optional.empty() : Optional.of(summary.alpn());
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
    public Duration duration() {
        return Duration.ofNanos(nanos);
    }

    @Override
    public String toString() {
        return origin.hostAndPort() + " " + protocol() + " " + cipherSuite() + " " + keyExchange()
                + (postQuantum() ? " (post-quantum" : " (not post-quantum") + (resumed() ? ", resumed)" : ")");
    }
}
