package io.pqhttp.child;

import io.pqhttp.TlsCipherPreference;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.engine.Offers;
import io.pqhttp.internal.engine.jni.NativeException;
import io.pqhttp.internal.engine.jni.QuicSession;
import io.pqhttp.support.Resources;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;

/** Has the QUIC library panic, directly and in a callback from s2n-tls, and then uses the session again. */
public final class QuicPanic {
    private QuicPanic() {}

    /** A session for that port of loopback, which has sent nothing yet. */
    public static QuicSession open(int port) throws NativeException {
        return open(port, Offers.of(TlsCipherPreference.TLS_CIPHER_PQ_DEFAULT).policy());
    }

    static QuicSession open(int port, String policy) throws NativeException {
        return new QuicSession(new QuicSession.Target(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
                null,
                "",
                new Offer(false, policy, null, 13, 13, true),
                1000,
                Map.of(),
                null));
    }

    /** A session that has sent its first flight to that port of loopback. */
    public static QuicSession start(int port) throws NativeException {
        QuicSession session = open(port);
        session.handshake();
        session.transmit();
        return session;
    }

    public static void main(String[] arguments) throws NativeException {
        int before = Resources.now().descriptors();
        for (boolean underC : new boolean[] {false, true, true, false}) {
            QuicSession session = open(Integer.parseInt(arguments[0]));
            session.handshake();
            try {
                session.provokePanic(underC);
            } catch (NativeException e) {
                System.out.println(e.getMessage());
            }
            try {
                session.transmit();
            } catch (NativeException e) {
                System.out.println(e.getMessage());
            }
            session.close(0);
        }
        System.out.println("descriptors left: " + (Resources.now().descriptors() - before));
    }
}
