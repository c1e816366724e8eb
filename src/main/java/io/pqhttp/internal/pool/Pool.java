package io.pqhttp.internal.pool;

import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.loop.Threads;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.settings.PoolLimits;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A client's connections, as one {@link OriginPool} for each origin in use. Safe for any thread. */
public final class Pool {
    private final ConcurrentHashMap<Origin, OriginPool> origins = new ConcurrentHashMap<>();
    private final PoolLimits limits;
    private final Connector connector;
    private final Threads threads;
    private volatile boolean closed;
    private volatile String closedBecause = Failures.CLIENT_CLOSED;

    public Pool(PoolLimits limits, Connector connector, Threads threads) {
        this.limits = limits;
        this.connector = connector;
        this.threads = threads;
    }

    IOException failure() {
        return new IOException(closedBecause);
    }

    /** The exchange is the pool's from here on, unless this throws. */
    public void submit(Exchange exchange) throws IOException {
        boolean taken;
        do {
            taken = poolFor(exchange.head().origin()).submit(exchange);
        } while (!taken);
    }

    /** Completes when {@code connections} are open. */
    public CompletableFuture<@Nullable Void> warmUp(Origin origin, int connections) throws IOException {
        CompletableFuture<@Nullable Void> warm;
        do {
            warm = poolFor(origin).warmUp(connections);
        } while (warm == null);
        return warm;
    }

    private OriginPool poolFor(Origin origin) throws IOException {
        OriginPool pool = origins.get(origin);
        if (pool == null && !closed) {
            OriginPool made = new OriginPool(this, origin, limits, connector, threads.nextLoop());
            OriginPool raced = origins.putIfAbsent(origin, made);
            pool = raced == null ? made : raced;
        }
        // Read after the insertion, so that either close() finds the new pool or we find the client closed.
        if (closed || pool == null) {
            throw failure();
        }
        return pool;
    }

    void forget(Origin origin, OriginPool pool) {
        origins.remove(origin, pool);
    }

    public void close(String reason) {
        closedBecause = reason;
        closed = true;
        for (OriginPool pool : origins.values()) {
            pool.close();
        }
    }
}
