package io.pqhttp.internal.engine.portable;

import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.engine.Engine;
import io.pqhttp.internal.engine.Feature;
import io.pqhttp.internal.engine.Http2Session;
import io.pqhttp.internal.engine.KeyLog;
import io.pqhttp.internal.engine.LazyLibrary;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.engine.Poller;
import io.pqhttp.internal.engine.TlsContext;
import io.pqhttp.internal.engine.TransportException;
import java.net.InetAddress;
import java.security.PublicKey;
import java.security.SignatureException;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The engine in pure Java: NIO, bctls and Netty's HTTP/2 codec. It loads no native code. */
public final class PortableEngine implements Engine {
    private static final LazyLibrary BCTLS = new LazyLibrary("pqhttp's portable engine", PortableLibraries::loadTls);

    @Override
    public String name() {
        return "portable";
    }

    @Override
    public void load() {
        BCTLS.require();
    }

    @Override
    public @Nullable String lacks(Feature feature) {
        return switch (feature) {
            case LEGACY_KEY_EXCHANGES -> "the portable engine, which has no legacy key exchange";
            case QUIC -> "the portable engine, which has no QUIC";
            case FIPS -> "the portable engine, whose cryptography runs outside AWS-LC's FIPS module";
            case SSH_ML_KEM -> "the portable engine, which has no ML-KEM but BouncyCastle's";
            case SSH_KYBER -> "the portable engine, which has no Kyber";
            case PLAIN_X25519, ML_DSA, HTTP2 -> null;
        };
    }

    @Override
    public void load(Feature feature) {
        if (feature == Feature.HTTP2) {
            PortableLibraries.requireHttp2();
        }
    }

    @Override
    public @Nullable String fipsModule() {
        return null;
    }

    @Override
    public Map<String, String> describe(String group) {
        return switch (group) {
            case "library" -> Map.of("bouncycastle", PortableLibraries.version());
            case "kem" -> Map.of("ML-KEM", "java");
            default -> Map.of();
        };
    }

    @Override
    public Poller open() throws TransportException {
        return new NioPoller();
    }

    @Override
    public Channel connect(InetAddress address, int port, @Nullable InetAddress local, Map<String, Integer> options)
            throws TransportException {
        return new PortableChannel(address, port, local, options);
    }

    @Override
    public TlsContext newTlsContext(Offer offer, boolean resumption, @Nullable String alpn, @Nullable KeyLog keyLog) {
        return new PortableTlsContext(offer, alpn, keyLog);
    }

    @Override
    public Http2Session newSession(int streamWindow, int fieldLimit) throws TransportException {
        return new NettyHttp2Session(streamWindow, fieldLimit);
    }

    @Override
    public void verifyMlDsa(X509Certificate certificate, PublicKey issuerKey)
            throws SignatureException, CertificateEncodingException {
        PortableMlDsa.verify(certificate, issuerKey);
    }
}
