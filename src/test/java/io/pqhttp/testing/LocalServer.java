package io.pqhttp.testing;

import io.pqhttp.KeyExchange;
import io.pqhttp.TlsCipherPreference;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.engine.Offers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A server on loopback, with a thread for each connection. Its TLS is s2n's, old or new. In a build with no native code
 * it is that of bctls, which is set up for less.
 */
public final class LocalServer implements AutoCloseable {
    /** Serves one connection, which ends with close_notify when this returns or throws. */
    public interface Script {
        void run(ServerConnection connection) throws Exception;
    }

    /** This build has no native code, and the Java server lacks what was asked of it. */
    public static final class NativeServerNeeded extends UnsupportedOperationException {
        NativeServerNeeded(String feature) {
            super("Needs the native server, for " + feature);
        }
    }

    private static final boolean NATIVE = LocalServer.class.getResource("/native/libserver-jni.so") != null;

    private final Listener listener;
    private final boolean tls;
    private final int port;
    private final Script script;
    private final Thread acceptor = new Thread(this::acceptAll, "local-server");
    private final Map<ServerConnection, Thread> open = new ConcurrentHashMap<>();
    private final Queue<ServerConnection.Handshake> handshakes = new ConcurrentLinkedQueue<>();
    private final AtomicInteger accepted = new AtomicInteger();
    private final AtomicInteger mostOpen = new AtomicInteger();
    private final AtomicLong received = new AtomicLong();
    private boolean closed;

    private LocalServer(Builder builder, Script script) {
        this.script = script;
        tls = builder.offer != null;
        listener = NATIVE ? new NativeListener(builder) : new JavaListener(builder);
        port = listener.port();
        acceptor.setDaemon(true);
        acceptor.start();
    }

    /** By default it speaks what today's AWS endpoints do, and gives no tickets. */
    public static Builder builder() {
        return new Builder();
    }

    public URI uri() {
        return URI.create((tls ? "https" : "http") + "://127.0.0.1:" + port);
    }

    public int port() {
        return port;
    }

    /** TCP connections so far. */
    public int accepted() {
        return accepted.get();
    }

    public int open() {
        return open.size();
    }

    public int mostOpen() {
        return mostOpen.get();
    }

    /** Bytes of requests so far. */
    public long received() {
        return received.get();
    }

    public List<ServerConnection.Handshake> handshakes() {
        return List.copyOf(handshakes);
    }

    private void acceptAll() {
        for (Listener.Wire wire = listener.accept(); wire != null; wire = listener.accept()) {
            ServerConnection connection = new ServerConnection(wire, received);
            Thread thread = new Thread(() -> serve(connection), "local-server-connection");
            open.put(connection, thread);
            accepted.incrementAndGet();
            mostOpen.accumulateAndGet(open.size(), Math::max);
            thread.setDaemon(true);
            thread.start();
        }
    }

    private void serve(ServerConnection connection) {
        try {
            if (tls) {
                if (!connection.accept()) {
                    return;
                }
                handshakes.add(connection.handshake());
            }
            script.run(connection);
        } catch (IOException | InterruptedException clientLeft) {
            // Tests assert on what the client saw.
        } catch (Exception e) {
            throw new IllegalStateException(e);
        } finally {
            connection.end(ServerConnection.Ending.CLOSE_NOTIFY);
            open.remove(connection);
        }
    }

    @Override
    public synchronized void close() throws InterruptedException {
        if (closed) {
            return;
        }
        closed = true;
        listener.shutdown();
        acceptor.join();
        for (Map.Entry<ServerConnection, Thread> entry : open.entrySet()) {
            entry.getKey().interrupt();
            entry.getValue().interrupt();
            entry.getValue().join();
        }
        listener.close();
    }

    /** What a server speaks. */
    public static final class Builder {
        Offer offer = Offers.of(TlsCipherPreference.TLS_CIPHER_SYSTEM_DEFAULT);
        List<Cert> chain = Pki.SERVER.chain();
        String library;
        String policy;
        String alpn;
        boolean tickets;
        boolean wholeFlights;
        boolean portable;
        InetAddress address = InetAddress.getLoopbackAddress();
        int port;

        private Builder() {}

        public Builder plain() {
            offer = null;
            return this;
        }

        /** Accepts what that client preference offers, in its order. */
        public Builder preference(TlsCipherPreference preference) {
            offer = Offers.of(preference);
            return this;
        }

        /** Accepts this one and no other. */
        public Builder only(KeyExchange keyExchange) {
            offer = Offers.of(keyExchange);
            return this;
        }

        /** Accepts these algorithms and no other. */
        public Builder only(Offer algorithms) {
            offer = algorithms;
            return this;
        }

        /** A named s2n policy, on a build of crt-native/test/server that is linked to some other s2n. */
        public Builder foreign(String libraryPath, String policy) {
            library = libraryPath;
            this.policy = policy;
            return this;
        }

        /** Sent in this order. The first has the key. */
        public Builder chain(List<Cert> certificates) {
            chain = certificates;
            return this;
        }

        public Builder alpn(String protocol) {
            alpn = protocol;
            return this;
        }

        public Builder tickets() {
            tickets = true;
            return this;
        }

        /** Fills the handshake's packets, as production servers do. Otherwise each message starts a packet. */
        public Builder wholeFlights() {
            wholeFlights = true;
            return this;
        }

        /** Turns the tuned KEM code off. */
        public Builder portable(boolean value) {
            portable = value;
            return this;
        }

        /** An IPv4 address of a network namespace that the caller has made, in place of loopback. */
        public Builder address(InetAddress value) {
            address = value;
            return this;
        }

        public Builder port(int value) {
            port = value;
            return this;
        }

        public LocalServer start(Script script) {
            return new LocalServer(this, script);
        }

        /** Starts as an HTTP/1.1 server. */
        public LocalServer serve(Call.Handler handler) {
            return start(connection -> Http1Call.serve(connection, handler));
        }
    }
}
