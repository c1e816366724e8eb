package io.pqhttp.internal.pool;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.loop.EventLoop;
import io.pqhttp.internal.loop.Timer;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.settings.PoolLimits;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Leases stream slots on the connections to one origin, most recently used first, to exchanges in the order they came.
 * A connection that is being opened belongs to nobody: whichever slot is free first goes to the first in the queue.
 *
 * <p>Its own lock guards it and its {@link Slots}. Whatever calls out is gathered under the lock and run after it.
 */
final class OriginPool implements Exchange.Carrier {
    private static final long FIRST_TOP_UP_PAUSE = Clock.SECOND;
    private static final long LONGEST_TOP_UP_PAUSE = 60 * Clock.SECOND;

    private final Pool parent;
    private final Origin origin;
    private final PoolLimits limits;
    private final Connector connector;
    private final Timer timer;

    private final Waiters waiters = new Waiters();
    /** Connections with a free slot. */
    private final ArrayDeque<Slots> available = new ArrayDeque<>();

    private final Set<Slots> opening = new HashSet<>();
    private final Set<Slots> open = new HashSet<>();
    /** The open connections that are not retired. */
    private int usable;

    private int leased;
    private int expectedStreams;
    private long nextTopUp;
    private long topUpPause = FIRST_TOP_UP_PAUSE;
    /** Set when the parent has dropped this pool, for being empty or on closing. */
    private boolean dropped;

    OriginPool(Pool parent, Origin origin, PoolLimits limits, Connector connector, EventLoop loop) {
        this.parent = parent;
        this.origin = origin;
        this.limits = limits;
        this.connector = connector;
        expectedStreams = connector.expectedStreams();
        timer = loop.newTimer(this::onTimer);
    }

    /** False if this pool was dropped, and the caller has to get another. */
    boolean submit(Exchange exchange) {
        Slots slots = null;
        Deferred deferred = null;
        int idle;
        int busy;
        int pending;
        synchronized (this) {
            if (dropped) {
                return false;
            }
            if (waiters.isEmpty() && hasFreeSlot()) {
                slots = lease();
            } else {
                deferred = enqueue(exchange);
            }
            idle = exchange.metrics().isOn() ? freeSlots() : 0;
            busy = leased;
            pending = waiters.size();
        }
        if (exchange.metrics().isOn()) {
            exchange.metrics().pool(limits.maxConcurrency(), idle, busy, pending);
        }
        if (slots != null) {
            Objects.requireNonNull(slots.connection).start(exchange, true);
        }
        Deferred.run(deferred);
        return true;
    }

    private @Nullable Deferred enqueue(Exchange exchange) {
        if (leased + waiters.size() >= (long) limits.maxConcurrency() + limits.maxPending()) {
            IOException full = new IOException("Too many requests are waiting for a connection to " + origin + ": "
                    + limits.maxPending() + " (maxPendingConnectionAcquires), with " + limits.maxConcurrency()
                    + " in flight (maxConcurrency)");
            return Deferred.add(null, () -> exchange.fail(full));
        }
        return queue(exchange, false);
    }

    private @Nullable Deferred queue(Exchange exchange, boolean first) {
        exchange.carriedBy(this);
        Throwable cancellation = dropped ? parent.failure() : exchange.cancellation();
        if (cancellation != null) {
            return dispatch(Deferred.add(null, () -> exchange.fail(cancellation)));
        }
        long deadline = Clock.after(Clock.SYSTEM.now(), limits.acquisitionTimeout());
        waiters.add(exchange, deadline, first);
        Deferred deferred = dispatch(null);
        if (!waiters.isEmpty()) {
            timer.fireBy(deadline);
        }
        return deferred;
    }

    @Override
    public void attend(Exchange exchange) {
        Throwable cancellation = exchange.cancellation();
        synchronized (this) {
            if (cancellation == null || !waiters.remove(exchange)) {
                return;
            }
        }
        exchange.fail(cancellation);
    }

    private boolean hasFreeSlot() {
        return leased < limits.maxConcurrency() && !available.isEmpty();
    }

    private int freeSlots() {
        long free = 0;
        for (Slots slots : available) {
            free += slots.capacity - slots.leased;
        }
        return (int) Math.min(free, limits.maxConcurrency() - leased);
    }

    private Slots lease() {
        Slots slots = available.element();
        leased++;
        if (++slots.leased == slots.capacity) {
            available.remove();
        }
        return slots;
    }

    /**
     * Gives free slots to the queue, opens the connections that are still needed, and drops the pool if it is empty.
     */
    private @Nullable Deferred dispatch(@Nullable Deferred earlier) {
        Deferred deferred = earlier;
        if (dropped) {
            return deferred;
        }
        while (!waiters.isEmpty() && hasFreeSlot()) {
            Connection connection = Objects.requireNonNull(lease().connection);
            Exchange exchange = waiters.takeFirst();
            deferred = Deferred.add(deferred, () -> connection.start(exchange, false));
        }
        int wanted = Math.min(waiters.size(), limits.maxConcurrency() - leased);
        while (promisedSlots() < wanted && hasRoomForConnection()) {
            deferred = openOne(deferred);
        }
        if (usable + opening.size() < limits.minConnections()) {
            deferred = topUp(deferred);
        } else if (open.isEmpty() && opening.isEmpty() && waiters.isEmpty() && leased == 0) {
            drop();
        }
        return deferred;
    }

    private long promisedSlots() {
        return (long) opening.size() * expectedStreams;
    }

    private boolean hasRoomForConnection() {
        return usable + opening.size() < limits.maxConcurrency();
    }

    private Deferred openOne(@Nullable Deferred earlier) {
        Slots slots = new Slots(this);
        opening.add(slots);
        return Deferred.add(earlier, () -> connector.connect(origin, slots));
    }

    /** Paced, or a server that refuses or drops idle connections would keep us in a loop. */
    private @Nullable Deferred topUp(@Nullable Deferred earlier) {
        long now = Clock.SYSTEM.now();
        if (now < nextTopUp) {
            timer.fireBy(nextTopUp);
            return earlier;
        }
        nextTopUp = now + topUpPause;
        return openUpTo(limits.minConnections(), earlier);
    }

    private @Nullable Deferred openUpTo(int connections, @Nullable Deferred earlier) {
        Deferred deferred = earlier;
        while (usable + opening.size() < connections) {
            deferred = openOne(deferred);
        }
        return deferred;
    }

    private void drop() {
        dropped = true;
        timer.cancel();
        parent.forget(origin, this);
    }

    /** Null if this pool was dropped. */
    @Nullable
    CompletableFuture<@Nullable Void> warmUp(int connections) {
        Deferred deferred;
        List<CompletableFuture<?>> awaited = new ArrayList<>();
        synchronized (this) {
            if (dropped) {
                return null;
            }
            deferred = dispatch(openUpTo(connections, null));
            opening.forEach(slots -> awaited.add(slots.ready));
        }
        Deferred.run(deferred);
        return CompletableFuture.allOf(awaited.toArray(new CompletableFuture<?>[0]));
    }

    void attach(Slots slots, Consumer<IOException> abort) {
        synchronized (this) {
            slots.aborter = abort;
            if (!dropped) {
                return;
            }
        }
        abort.accept(parent.failure());
    }

    void opened(Slots slots, Connection connection, int streams) {
        Deferred deferred;
        synchronized (this) {
            opening.remove(slots);
            open.add(slots);
            usable++;
            slots.connection = connection;
            slots.aborter = null;
            topUpPause = FIRST_TOP_UP_PAUSE;
            deferred = dropped
                    ? Deferred.add(null, () -> connection.shutDown(parent.failure()))
                    : setCapacity(slots, streams);
        }
        Deferred.run(deferred);
        slots.ready.complete(null);
    }

    /** Fails as many of the queue as the connection was opened for. */
    void failed(Slots slots, Throwable cause) {
        Deferred deferred = null;
        synchronized (this) {
            opening.remove(slots);
            if (limits.minConnections() > 0) {
                nextTopUp = Clock.SYSTEM.now() + topUpPause;
                topUpPause = Math.min(topUpPause * 2, LONGEST_TOP_UP_PAUSE);
            }
            long unserved = Math.min(waiters.size(), limits.maxConcurrency() - leased) - promisedSlots();
            for (long i = Math.min(unserved, expectedStreams); i > 0; i--) {
                Exchange exchange = waiters.takeFirst();
                deferred = Deferred.add(deferred, () -> exchange.fail(cause));
            }
            deferred = dispatch(deferred);
        }
        Deferred.run(deferred);
        slots.ready.completeExceptionally(cause);
    }

    void resize(Slots slots, int streams) {
        Deferred deferred;
        synchronized (this) {
            deferred = slots.retired ? null : setCapacity(slots, streams);
        }
        Deferred.run(deferred);
    }

    private @Nullable Deferred setCapacity(Slots slots, int streams) {
        if (slots.leased < slots.capacity) {
            available.remove(slots);
        }
        slots.capacity = streams;
        expectedStreams = Math.max(1, streams);
        if (slots.leased < slots.capacity) {
            available.addFirst(slots);
        }
        return dispatch(null);
    }

    void release(Slots slots, @Nullable Exchange again) {
        Deferred deferred;
        synchronized (this) {
            leased--;
            if (slots.leased-- == slots.capacity && !slots.retired) {
                available.addFirst(slots);
            }
            deferred = again != null ? queue(again, true) : dispatch(null);
        }
        Deferred.run(deferred);
    }

    void retire(Slots slots) {
        Deferred deferred;
        synchronized (this) {
            markRetired(slots);
            deferred = dispatch(null);
        }
        Deferred.run(deferred);
    }

    synchronized boolean retireIfSpare(Slots slots) {
        boolean spare = slots.leased == 0 && usable > limits.minConnections();
        if (spare) {
            markRetired(slots);
        }
        return spare;
    }

    private void markRetired(Slots slots) {
        if (!slots.retired) {
            slots.retired = true;
            usable--;
            if (slots.leased < slots.capacity) {
                // The least recently used are the ones that usually go.
                available.removeLastOccurrence(slots);
            }
        }
    }

    void closed(Slots slots) {
        Deferred deferred;
        synchronized (this) {
            markRetired(slots);
            open.remove(slots);
            deferred = dispatch(null);
        }
        Deferred.run(deferred);
    }

    private void onTimer() {
        List<Exchange> expired;
        Deferred deferred;
        int busy;
        synchronized (this) {
            long now = Clock.SYSTEM.now();
            // Those for whom a connection is being opened are under its timeouts, whose errors say more.
            expired = waiters.takeExpired(now, Math.min(promisedSlots(), limits.maxConcurrency() - leased));
            timer.fireBy(waiters.nextCheck(now));
            busy = leased;
            deferred = dispatch(null);
        }
        for (Exchange exchange : expired) {
            String message = "No connection to " + origin + " came free within "
                    + Clock.describe(limits.acquisitionTimeout()) + " (connectionAcquisitionTimeout): " + busy + " of "
                    + limits.maxConcurrency() + " (maxConcurrency) are in use. Raise either setting, send fewer"
                    + " requests at once, or look for response bodies that are neither read nor closed";
            exchange.fail(new IOException(message, new TimeoutException()));
        }
        Deferred.run(deferred);
    }

    void close() {
        Deferred deferred = null;
        IOException cause = parent.failure();
        synchronized (this) {
            drop();
            while (!waiters.isEmpty()) {
                Exchange exchange = waiters.takeFirst();
                deferred = Deferred.add(deferred, () -> exchange.fail(cause));
            }
            for (Slots slots : opening) {
                Consumer<IOException> aborter = slots.aborter;
                deferred = aborter == null ? deferred : Deferred.add(deferred, () -> aborter.accept(cause));
            }
            for (Slots slots : open) {
                Connection connection = Objects.requireNonNull(slots.connection);
                deferred = Deferred.add(deferred, () -> connection.shutDown(cause));
            }
        }
        Deferred.run(deferred);
    }
}
