package io.pqhttp.internal.client;

import io.pqhttp.internal.jni.Engine;
import io.pqhttp.internal.tls.Trust;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Uses a second core, once, to load what every first request needs while the application is still building its client.
 * It decides nothing: whatever it has not reached, or fails at, is loaded where it is needed and fails there.
 */
public final class Preload implements Runnable {
    /** In the order of their first use. */
    static final String CLASSES =
            "connect.Opening connect.Dial net.AddressRace connect.TcpAttempt connect.NativeHandshake loop.EventLoop jni.NativeChannel"
                    + " pool.OriginPool http1.Http1Connection http1.Http1Stream http1.ResponseParser http1.ResponseHead"
                    + " http1.RequestEncoder exchange.Watchdog transport.Link tls.Negotiated tls.Tickets tls.Peer"
                    + " pool.Lease pool.Resend io.Scratch jni.TlsConfig jni.Agreement net.IpLiteral base.KeyExchanges"
                    + " tls.ServerChain tls.PlainHosts tls.HandshakeSession tls.CertificateSignatures transport.Route"
                    + " exchange.Upload";

    private static final long JOIN_MILLIS = 1000;
    private static final AtomicReference<@Nullable Thread> THREAD = new AtomicReference<>();

    private Preload() {}

    public static void start() {
        if (THREAD.get() != null || Runtime.getRuntime().availableProcessors() == 1) {
            return;
        }
        Thread thread = new Thread(null, new Preload(), "pqhttp-preload", 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        if (THREAD.compareAndSet(null, thread)) {
            thread.start();
        }
    }

    /** So that a client which is closed at once leaves no thread. */
    static void finish() {
        Thread thread = THREAD.get();
        try {
            if (thread != null) {
                thread.join(JOIN_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void run() {
        // The caller is loading the native library meanwhile.
        Trust.preload();
        try {
            if (Engine.selectedFailure() == null) {
                String internal = Preload.class.getPackageName().replace(".client", ".");
                for (String name : CLASSES.split(" ", -1)) {
                    Class.forName(internal + name);
                }
            }
        } catch (ClassNotFoundException | LinkageError e) {
            // A shrinker may have renamed them.
        }
    }
}
