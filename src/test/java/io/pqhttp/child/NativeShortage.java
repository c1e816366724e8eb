package io.pqhttp.child;

import io.pqhttp.Http3Mode;
import io.pqhttp.KeyExchange;
import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.engine.Offers;
import io.pqhttp.internal.engine.Scratch;
import io.pqhttp.internal.engine.jni.NativeChannel;
import io.pqhttp.internal.engine.jni.NativeException;
import io.pqhttp.internal.engine.jni.NativeHttp2Session;
import io.pqhttp.internal.engine.jni.QuicSession;
import io.pqhttp.internal.engine.jni.TlsConfig;
import io.pqhttp.internal.engine.jni.TlsLibrary;
import io.pqhttp.support.QuicSessions;
import io.pqhttp.support.Resources;
import java.io.FileInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Uses the native libraries during a shortage, which the first argument names. */
public final class NativeShortage {

    /** A chain of arrays that fills the heap. */
    private static Object[] ballast;

    private NativeShortage() {}

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "descriptors" -> buildTwice(arguments[1], KeyExchange.valueOf(arguments[2]), URI.create(arguments[3]));
            default -> runOutOfMemory(arguments[0].equals("heap"), Integer.parseInt(arguments[1]));
        }
    }

    private static PqAsyncHttpClient.Builder builder(String library, KeyExchange keyExchange) {
        return PqAsyncHttpClient.builder()
                .keyExchange(keyExchange)
                .http3(library.equals("QUIC") ? Http3Mode.REQUIRED : Http3Mode.DISABLED)
                .connectionListener(info -> System.out.println("connected: " + info.keyExchange()));
    }

    private static void buildTwice(String library, KeyExchange keyExchange, URI uri) throws Exception {
        // Opens every jar, as a running application has: the JVM gives up for good on one that it cannot open.
        NativeShortage.class.getResource("/no such resource");
        if (!library.equals("CURRENT")) {
            PqAsyncHttpClient.create().close();
            // On a busy machine it outlasts close(), and would give back a descriptor at the wrong time.
            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                if (thread.getName().equals("pqhttp-preload")) {
                    thread.join();
                }
            }
        }
        List<FileInputStream> held = new ArrayList<>();
        try {
            while (true) {
                held.add(new FileInputStream("/dev/null"));
            }
        } catch (IOException noneLeft) {
            // As intended.
        }
        try {
            // With no setter yet: one would start SLF4J by way of the SDK, and the JVM fails that for good.
            (library.equals("CURRENT") ? PqAsyncHttpClient.builder() : builder(library, keyExchange))
                    .build()
                    .close();
        } catch (RuntimeException e) {
            System.out.println("failed: " + e.getMessage());
        }
        for (FileInputStream stream : held) {
            stream.close();
        }
        try (PqAsyncHttpClient client = builder(library, keyExchange)
                .connectionTimeout(Duration.ofMinutes(1))
                .tlsNegotiationTimeout(Duration.ofMinutes(1))
                .build()) {
            client.warmUp(uri, 1).join();
        }
    }

    private static void runOutOfMemory(boolean heap, int port) throws NativeException {
        TlsLibrary.CURRENT.require();
        openAndClose(port);
        // s2n-quic keeps a few bytes from the first connection that sends anything.
        QuicSessions.start(port).close(0);
        Resources before = Resources.now();
        boolean ranOut = heap ? openAndCloseInAFullHeap(port) : closeWithNoDirectBuffer(port);
        Resources after = Resources.now();
        System.out.println("ran out: " + ranOut + ", native bytes left: " + (after.nativeBytes() - before.nativeBytes())
                + ", descriptors left: " + (after.descriptors() - before.descriptors()));
    }

    /** Makes each kind of connection's native objects, and has the JNI code allocate a result. */
    private static void openAndClose(int port) throws NativeException {
        QuicSessions.open(port).close(0);
        new NativeHttp2Session(1000, 1000).close();

        try (TlsConfig config = new TlsConfig(Offers.of(KeyExchange.X25519_MLKEM768), true, "h2", null, null)) {
            NativeChannel channel = new NativeChannel(InetAddress.getLoopbackAddress(), port, null, Map.of());
            try {
                channel.startTls(config, "localhost", null);
                channel.summary();
            } finally {
                channel.close(false);
            }
        }
    }

    /** The limit allows one buffer, so a session that fails to connect has none for its error's text. */
    private static boolean closeWithNoDirectBuffer(int port) throws NativeException {
        boolean ranOut = false;
        try {
            QuicSessions.open(port, new Offer(false, null, List.of(), List.of(), List.of()));
        } catch (OutOfMemoryError e) {
            ranOut = true;
        }
        QuicSession session = QuicSessions.start(port);
        ByteBuffer only = Scratch.borrow();
        session.close(0);
        Scratch.giveBack(only);
        return ranOut;
    }

    /** Frees the heap a few bytes at a time, so that the allocations of openAndClose fail in turn. */
    private static boolean openAndCloseInAFullHeap(int port) throws NativeException {
        QuicSession first = QuicSessions.start(port);
        for (int size = 1 << 16; size > 0; size /= 8) {
            try {
                while (true) {
                    Object[] link = new Object[size];
                    link[0] = ballast;
                    ballast = link;
                }
            } catch (OutOfMemoryError full) {
                // Smaller arrays may still fit.
            }
        }
        first.close(0);
        boolean ranOut = false;
        while (ballast != null) {
            try {
                openAndClose(port);
                ballast = null;
            } catch (OutOfMemoryError e) {
                ranOut = true;
                ballast = (Object[]) ballast[0];
            }
        }
        return ranOut;
    }
}
