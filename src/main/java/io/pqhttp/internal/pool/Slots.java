package io.pqhttp.internal.pool;

import io.pqhttp.internal.exchange.Exchange;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One connection's account with the pool, from before it is open. The pool's lock guards the fields; the methods are
 * the connection's way of talking to the pool.
 */
public final class Slots {
    final CompletableFuture<@Nullable Void> ready = new CompletableFuture<>();

    @Nullable
    Connection connection;

    @Nullable
    Consumer<IOException> aborter;

    int capacity;
    int leased;
    boolean retired;

    private final OriginPool pool;

    Slots(OriginPool pool) {
        this.pool = pool;
    }

    /** Says how to give up opening, should the client be closed first. That may be called at once. */
    public void attach(Consumer<IOException> abort) {
        pool.attach(this, abort);
    }

    public void opened(Connection opened, int streams) {
        pool.opened(this, opened, streams);
    }

    public void failed(Throwable cause) {
        pool.failed(this, cause);
    }

    /** The peer has changed its limit. */
    public void resize(int streams) {
        pool.resize(this, streams);
    }

    /** Ends one lease. */
    public void release() {
        pool.release(this, null);
    }

    /** Ends one lease, and puts its exchange at the front of the queue for another. */
    public void requeue(Exchange exchange) {
        pool.release(this, exchange);
    }

    /** No further slot will be leased, though one that was leased may still be on its way. Safe to repeat. */
    public void retire() {
        pool.retire(this);
    }

    /** Retires the connection if it has no lease and is not among the minimum kept open. */
    public boolean retireIfSpare() {
        return pool.retireIfSpare(this);
    }

    /** A retired connection has closed. */
    public void closed() {
        pool.closed(this);
    }
}
