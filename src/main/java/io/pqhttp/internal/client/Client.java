package io.pqhttp.internal.client;

import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.connect.QuicConnector;
import io.pqhttp.internal.connect.TcpConnector;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.loop.Threads;
import io.pqhttp.internal.loop.Timer;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.pool.Connector;
import io.pqhttp.internal.pool.Pool;
import io.pqhttp.internal.settings.Http3Settings;
import io.pqhttp.internal.settings.Settings;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What the sync and the async client share: threads, a connector and a pool. Safe for any thread. */
public final class Client {
    private static final boolean HAS_CRAC = hasCrac();

    private final Settings settings;
    private volatile Machinery machinery;
    private boolean closed;

    /** Only held, so that it stays registered. */
    @SuppressWarnings("UnusedVariable")
    private final @Nullable Object checkpointHook;

    /** All that holds a thread, a descriptor or a secret. It holds none until its first request. */
    private static final class Machinery {
        final Threads threads;
        final TcpConnector connector;
        final Pool pool;

        Machinery(Settings settings) {
            threads = new Threads(settings.loops());
            connector = new TcpConnector(settings, threads);
            Http3Settings http3 = settings.http3();
            Connector first = http3 == null ? connector : new QuicConnector(settings, http3, threads, connector);
            pool = new Pool(settings.limits(), first, threads);
        }

        void close(String reason) {
            pool.close(reason);
            threads.close();
            connector.close();
        }
    }

    public Client(Settings settings) {
        this.settings = settings;
        machinery = new Machinery(settings);
        checkpointHook = HAS_CRAC ? Checkpoints.register(this::reset) : null;
    }

    private static boolean hasCrac() {
        try {
            Client.class.getModule().addReads(Class.forName("org.crac.Core").getModule());
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    /** Whatever goes wrong is the exchange's outcome. */
    public void submit(Exchange exchange) {
        try {
            settings.tls().postQuantum().checkScheme(exchange.head().origin());
            machinery.pool.submit(exchange);
        } catch (IOException e) {
            exchange.metrics().pool(settings.limits().maxConcurrency(), 0, 0, 0);
            exchange.fail(e);
        }
    }

    public CompletableFuture<@Nullable Void> warmUp(Origin origin, int connections) {
        int most = settings.limits().maxConcurrency();
        if (connections < 1 || connections > most) {
            throw new IllegalArgumentException(
                    "connections must be from 1 to maxConcurrency, " + most + ", not " + connections);
        }
        try {
            settings.tls().postQuantum().checkScheme(origin);
            return machinery.pool.warmUp(origin, connections);
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    public Timer newTimer(Runnable task) throws IOException {
        return machinery.threads.nextLoop().newTimer(task);
    }

    /**
     * Starts afresh, with no connection, ticket or thread. Every key share is drawn on one of our threads, and each new
     * thread seeds its generator from the kernel, so nothing in a snapshot decides a later key.
     */
    private void reset() {
        Machinery old;
        synchronized (this) {
            if (closed) {
                return;
            }
            old = machinery;
            machinery = new Machinery(settings);
        }
        old.close("The connection was closed for a checkpoint or a restore");
    }

    public void close() {
        synchronized (this) {
            closed = true;
        }
        machinery.close(Failures.CLIENT_CLOSED);
        settings.tls().trust().close();
        Preload.finish();
    }
}
