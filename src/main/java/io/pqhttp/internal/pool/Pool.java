package io.pqhttp.internal.pool;

import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.loop.EventLoop;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.settings.PoolLimits;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A client's connections, as one {@link OriginPool} for each origin in use. Safe for any thread. */
public final class Pool {
    /** Gives the loop on which an origin's timer runs. */
    public interface Loops {
        EventLoop next() throws IOException;
    }

    private final ConcurrentHashMap<Origin, OriginPool> origins = new ConcurrentHashMap<>();
    private final Map<Origin, Balancer> balancers = Collections.synchronizedMap(new LruMap<>(256));
    private final PoolLimits limits;
    private final Connector connector;
    private final Loops loops;
    private volatile @Nullable IOException closeCause;

    public Pool(PoolLimits limits, Connector connector, Loops loops) {
        this.limits = limits;
        this.connector = connector;
        this.loops = loops;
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
        if (pool == null && closeCause == null) {
            EventLoop loop = loops.next();
            Balancer balancer = balancers.computeIfAbsent(origin, key -> new Balancer(key, connector, loop.clock()));
            OriginPool made = new OriginPool(this, origin, limits, connector, balancer, loop);
            OriginPool raced = origins.putIfAbsent(origin, made);
            pool = raced == null ? made : raced;
        }
        // Read after the insertion, so that either close() finds the new pool or we find the client closed.
        if (closeCause != null || pool == null) {
            // Not the shared one, since the SDK adds to the exception that each request gets.
            throw new IOException(closeCause().getMessage());
        }
        return pool;
    }

    void forget(Origin origin, OriginPool pool) {
        origins.remove(origin, pool);
    }

    /** Only after {@link #close}. */
    IOException closeCause() {
        return Objects.requireNonNull(closeCause);
    }

    /** Fails every exchange with {@code cause}, and closes every connection. */
    public void close(IOException cause) {
        closeCause = cause;
        for (OriginPool pool : origins.values()) {
            pool.close();
        }
    }
}
