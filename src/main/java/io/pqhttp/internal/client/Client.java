package io.pqhttp.internal.client;

import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.base.FirstCall;
import io.pqhttp.internal.connect.ConnectionFactory;
import io.pqhttp.internal.engine.JvmLimits;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.loop.EventLoop;
import io.pqhttp.internal.loop.Threads;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.pool.Pool;
import io.pqhttp.internal.settings.Settings;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What the sync and the async client share: threads, a connector and a pool. Safe for any thread. */
public final class Client {
    private static final boolean HAS_CRAC = hasCrac();

    private final Settings settings;
    private final Runnable prepare = this::prepare;
    private volatile Parts parts;
    private boolean closed;

    /** Only held, so that it stays registered. */
    @SuppressWarnings("UnusedVariable")
    private final @Nullable Object checkpointHook;

    /** All that holds a thread, a descriptor or a secret. It holds none until its first request. */
    private static final class Parts {
        final Threads threads;
        final ConnectionFactory connections;
        final Pool pool;

        Parts(Settings settings) {
            connections = new ConnectionFactory(settings);
            threads = connections.threads;
            pool = new Pool(settings.limits(), connections, threads::nextLoop);
        }

        void close(IOException cause) {
            pool.close(cause);
            threads.close(cause);
            connections.close();
        }
    }

    public Client(Settings settings) {
        this.settings = settings;
        parts = new Parts(settings);
        checkpointHook = HAS_CRAC ? Checkpoints.register(this::reset) : null;
        if (JvmLimits.ifKnown() == null) {
            FirstCall.runAtNext(prepare);
        }
    }

    /** Loading JSSE fixes its settings, so it waits for the program's first call and does not begin in build(). */
    private synchronized void prepare() {
        if (!closed) {
            parts.connections.admission().prepare();
        }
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
            parts.connections.admission().checkOrigin(exchange.head().origin());
            parts.pool.submit(exchange);
        } catch (Throwable e) {
            exchange.metrics().pool(settings.limits().maxConcurrency(), 0, 0, 0);
            exchange.metrics().failing(e);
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
            parts.connections.admission().checkOrigin(origin);
            return parts.pool.warmUp(origin, connections);
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    public EventLoop nextLoop() throws IOException {
        return parts.threads.nextLoop();
    }

    /**
     * Starts afresh, with no connection, ticket or thread. Every key share is drawn on one of our threads, and each new
     * thread seeds its generator from the kernel, so nothing in a snapshot decides a later key.
     */
    private void reset() {
        Parts old;
        synchronized (this) {
            if (closed) {
                return;
            }
            old = parts;
            parts = new Parts(settings);
        }
        old.close(new IOException("The connection was closed for a checkpoint or a restore"));
    }

    public void close() {
        synchronized (this) {
            closed = true;
        }
        parts.close(Failures.clientClosed());
        Preload.finish();
    }
}
