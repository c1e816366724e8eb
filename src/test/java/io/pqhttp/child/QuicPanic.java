package io.pqhttp.child;

import io.pqhttp.TlsCipherPreference;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.jni.QuicSession;
import io.pqhttp.internal.tls.Offers;
import io.pqhttp.support.Resources;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;

/** Has the QUIC library panic, where it can unwind and where it cannot, and then uses the session again. */
public final class QuicPanic {
    private QuicPanic() {}

    /** A session that has sent its first flight to that port of loopback. */
    public static QuicSession start(int port) throws NativeException {
        QuicSession session = new QuicSession(new QuicSession.Target(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
                null,
                "",
                Offers.of(TlsCipherPreference.TLS_CIPHER_PQ_DEFAULT),
                1000,
                List.of(-1, -1, -1)));
        session.handshake();
        session.transmit();
        return session;
    }

    public static void main(String[] arguments) throws NativeException {
        int before = Resources.now().descriptors();
        for (boolean underC : new boolean[] {false, true, true, false}) {
            QuicSession session = start(Integer.parseInt(arguments[0]));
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
