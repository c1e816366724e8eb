package io.pqhttp.support;

import io.pqhttp.TlsCipherPreference;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.engine.Offers;
import io.pqhttp.internal.engine.jni.NativeException;
import io.pqhttp.internal.engine.jni.QuicSession;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;

/** Sessions of the QUIC library, with no client around them. */
public final class QuicSessions {
    private QuicSessions() {}

    /** A session for that port of loopback, which has sent nothing yet. */
    public static QuicSession open(int port) throws NativeException {
        return open(port, Offers.of(TlsCipherPreference.TLS_CIPHER_PQ_DEFAULT).atLeast(13));
    }

    public static QuicSession open(int port, Offer offer) throws NativeException {
        return new QuicSession(new QuicSession.Target(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), port), null, "", offer, 1000, Map.of(), null));
    }

    /** A session that has sent its first flight to that port of loopback. */
    public static QuicSession start(int port) throws NativeException {
        QuicSession session = open(port);
        session.handshake();
        session.transmit();
        return session;
    }
}
