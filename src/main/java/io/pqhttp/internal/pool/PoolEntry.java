package io.pqhttp.internal.pool;

import io.pqhttp.internal.base.IntrusiveList;
import io.pqhttp.internal.loop.Actor;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The pool's record of one connection, from before it is open. The pool's lock guards the fields. The methods are how
 * the connection's owner talks to the pool, and they throw only if an opening runs out of memory.
 */
public final class PoolEntry extends IntrusiveList.Node<PoolEntry> {
    enum State {
        OPENING,
        OPEN,
        /** It finishes the exchanges that it has, and is given no more. */
        RETIRED,
        CLOSED
    }

    /** For a warm-up to wait on. */
    final CompletableFuture<@Nullable Void> opened = new CompletableFuture<>();

    State state = State.OPENING;
    /** What to stop when the client closes: whatever is opening the connection, and then the connection. */
    @Nullable
    Actor actor;

    int slots;
    int leased;
    Backend backend;
    /** It was opened to serve later requests better and not for one that waits, so its failure fails none. */
    boolean extra;

    private final OriginPool pool;
    private volatile @Nullable Runnable afterClose;
    private volatile @Nullable Consumer<Throwable> beforeOpeningFails;

    PoolEntry(OriginPool pool, Backend backend) {
        this.pool = pool;
        this.backend = backend;
    }

    /** As {@link Balancer#choose}. A connection that never asks is not spread. */
    public InetAddress chooseAddress(List<InetAddress> addresses) {
        return pool.chooseAddress(this, addresses);
    }

    /** For a connection that has chosen addresses: which of them it has reached. */
    public void onConnected(InetAddress address) {
        pool.onConnected(this, address);
    }

    /** How many requests are waiting for nothing but a connection. */
    public int waiting() {
        return pool.waitingForConnection();
    }

    /** Before {@link #onOpen}: this connection is unlike the others, and is to get requests ahead of them. */
    public void prefer() {
        pool.prefer(this);
    }

    /** Has the pool open an {@link #extra} connection. False if it may not, for now. */
    public boolean openExtra() {
        return pool.openExtra();
    }

    /** If the client has closed, the actor is stopped at once. */
    public void attach(Actor current) {
        pool.attach(this, current);
    }

    /** The attached {@link Connection} takes this many exchanges at once. It may say so again, with another number. */
    public void onOpen(int streams) {
        pool.onOpen(this, streams);
    }

    /** No further slot will be leased, though one that was leased may still be on its way. Safe to repeat. */
    public void retire() {
        pool.retire(this);
    }

    /** Retires the connection if it has no lease and is not among the minimum kept open. */
    boolean retireIfSpare() {
        return pool.retireIfSpare(this);
    }

    /** The action runs once, on the thread that closes the connection, and must not throw. */
    public void afterClose(Runnable action) {
        afterClose = action;
    }

    /** The action takes over from {@link #onOpeningFailed}. It must not throw, and must lead to {@link #onClosed}. */
    public void beforeOpeningFails(Consumer<Throwable> action) {
        beforeOpeningFails = action;
    }

    /** In place of {@link #onClosed}, for a {@link Connection} that has failed before its first {@link #onOpen}. */
    public void onOpeningFailed(Throwable cause) {
        Consumer<Throwable> action = beforeOpeningFails;
        if (action == null) {
            onClosed(cause);
        } else {
            action.accept(cause);
        }
    }

    /** Safe to repeat. If it never opened, there must be a cause, which fails the requests that it was meant for. */
    public void onClosed(@Nullable Throwable cause) {
        pool.onClosed(this, cause);
        Runnable action = afterClose;
        afterClose = null;
        if (action != null) {
            action.run();
        }
    }
}
