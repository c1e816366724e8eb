package io.pqhttp.internal.engine.jni;

import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.engine.Engine;
import io.pqhttp.internal.engine.Feature;
import io.pqhttp.internal.engine.Http2Session;
import io.pqhttp.internal.engine.KeyLog;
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

/** The engine in crt-native: epoll, s2n-tls on AWS-LC, nghttp2 and s2n-quic. */
public final class NativeEngine implements Engine {
    @Override
    public String name() {
        return "native";
    }

    @Override
    public void load() {
        TlsLibrary.CURRENT.require();
    }

    @Override
    public @Nullable String lacks(Feature feature) {
        return switch (feature) {
            case PLAIN_X25519 -> fipsModule() == null ? null : "the FIPS jar, since X25519 alone is not approved";
            case ML_DSA -> fipsModule() == null ? null : "the FIPS jar, whose module has no ML-DSA";
            case LEGACY_KEY_EXCHANGES, HTTP2, QUIC, FIPS, SSH_ML_KEM, SSH_KYBER -> null;
        };
    }

    @Override
    public void load(Feature feature) {
        switch (feature) {
            case LEGACY_KEY_EXCHANGES -> TlsLibrary.LEGACY.require();
            case QUIC -> QuicLibrary.require();
            case SSH_KYBER -> Kem.KYBER.require();
            default -> load();
        }
    }

    @Override
    public @Nullable String fipsModule() {
        return TlsLibrary.fipsModule();
    }

    @Override
    public Map<String, String> describe(String group) {
        Map<String, String> facts = TlsLibrary.CURRENT.describe(group);
        if (!group.equals("cpu") && supports(Feature.LEGACY_KEY_EXCHANGES)) {
            facts.putAll(TlsLibrary.LEGACY.describe(group));
        }
        return facts;
    }

    @Override
    public Poller open() throws TransportException {
        return new NativePoller();
    }

    @Override
    public Channel connect(InetAddress address, int port, @Nullable InetAddress local, Map<String, Integer> options)
            throws TransportException {
        return new NativeChannel(address, port, local, options);
    }

    @Override
    public TlsContext newTlsContext(Offer offer, boolean resumption, @Nullable String alpn, @Nullable KeyLog keyLog) {
        return new NativeTlsContext(offer, resumption && !offer.legacy(), alpn, keyLog);
    }

    @Override
    public Http2Session newSession(int streamWindow, int fieldLimit) throws TransportException {
        return new NativeHttp2Session(streamWindow, fieldLimit);
    }

    @Override
    public void verifyMlDsa(X509Certificate certificate, PublicKey issuerKey)
            throws SignatureException, CertificateEncodingException {
        String[] failure = new String[1];
        if (!Native.certificateVerify(certificate.getEncoded(), issuerKey.getEncoded(), failure)) {
            throw new SignatureException(failure[0]);
        }
    }

    /** Where its library is. */
    @Override
    public String toString() {
        return String.valueOf(Unpacker.find(TlsLibrary.CORE));
    }
}
