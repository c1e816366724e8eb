package io.pqhttp.internal.pool;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.base.IntrusiveList;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.loop.Actor;
import io.pqhttp.internal.loop.EventLoop;
import io.pqhttp.internal.loop.Signalable;
import io.pqhttp.internal.loop.Timer;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.pool.PoolEntry.State;
import io.pqhttp.internal.settings.PoolLimits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Leases slots on the connections to one origin, most recently used first, to exchanges in the order they came. A
 * connection that is being opened belongs to nobody: whichever slot is free first goes to the first in the queue.
 *
 * <p>An exchange with a slot also has one of {@code maxConcurrency} places, which it keeps until its response is taken.
 *
 * <p>Safe for any thread. Each change is made under its lock and ends with {@link #plan}, which decides what follows.
 * {@link #dispatch} then does that outside the lock, since it runs connections' and users' code.
 */
final class OriginPool implements Signalable {
    private static final long FIRST_TOP_UP_PAUSE = Clock.SECOND;
    private static final long LONGEST_TOP_UP_PAUSE = 60 * Clock.SECOND;

    private final Pool parent;
    private final Origin origin;
    private final PoolLimits limits;
    private final Connector connector;
    private final Clock clock;
    private final Timer timer;
    private final WaitQueue waiting = new WaitQueue();
    private final List<PoolEntry> entries = new ArrayList<>();
    /** Open connections with a free slot. */
    private final IntrusiveList<PoolEntry> available = new IntrusiveList<>();
    /** For dispatch: leases that have been given a slot or a rejection. */
    private final IntrusiveList<Lease> decided = new IntrusiveList<>();
    /** For dispatch: entries that the connector has yet to hear of. */
    private final IntrusiveList<PoolEntry> toConnect = new IntrusiveList<>();

    /** Places that readers have given up without the lock, which an ordinary request so takes no more often. */
    private final AtomicInteger freed = new AtomicInteger();
    /** Whether a freed place may start a request or empty the pool, and so cannot wait for the next change. */
    private volatile boolean awaitsPlace;

    private int opening;
    private int open;
    /** Open connections whose server allows no stream for now. Another connection would fare no better. */
    private int openWithoutSlots;

    /** How many places are taken, counting those in {@link #freed}. */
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
        clock = loop.clock();
        expectedStreams = connector.expectedStreams();
        timer = loop.newTimer(this);
    }

    PoolLimits limits() {
        return limits;
    }

    /**
     * False if this pool was dropped, and the caller has to get another. If it throws, it has not taken the exchange.
     */
    boolean submit(Exchange exchange) {
        Lease lease = new Lease(exchange, this);
        boolean hasSlot;
        int idle;
        int busy;
        int pending;
        synchronized (this) {
            if (dropped) {
                return false;
            }
            leased -= freed.getAndSet(0);
            hasSlot = waiting.isEmpty() && hasFreeSlot();
            if (hasSlot) {
                giveSlot(lease);
            } else if (leased + waiting.size() >= (long) limits.maxConcurrency() + limits.maxPending()) {
                reject(lease, queueFull());
            } else {
                enqueue(lease, false);
            }
            idle = exchange.metrics().isOn() ? freeSlots() : 0;
            busy = leased;
            pending = waiting.size();
        }
        exchange.metrics().pool(limits.maxConcurrency(), idle, busy, pending);
        if (hasSlot) {
            start(lease, true);
        } else {
            dispatch();
        }
        return true;
    }

    private IOException queueFull() {
        return new IOException("Too many requests are waiting for a connection to " + origin + ": "
                + limits.maxPending() + " (maxPendingConnectionAcquires), with " + limits.maxConcurrency()
                + " in flight (maxConcurrency)");
    }

    private void enqueue(Lease lease, boolean resent) {
        lease.exchange().setHolder(lease);
        Throwable cancellation = lease.exchange().cancellation();
        if (cancellation != null) {
            reject(lease, cancellation);
        } else {
            lease.deadline = Clock.after(clock.now(), limits.acquisitionTimeout());
            waiting.add(lease, resent);
        }
        plan();
    }

    private void reject(Lease lease, Throwable cause) {
        waiting.remove(lease);
        lease.rejection = cause;
        decided.addLast(lease);
    }

    private void rejectFirst(long count, Throwable cause) {
        for (long i = 0; i < count && !waiting.isEmpty(); i++) {
            reject(waiting.poll(), cause);
        }
    }

    private boolean hasFreeSlot() {
        return leased < limits.maxConcurrency() && !available.isEmpty();
    }

    private int freeSlots() {
        long free = 0;
        for (PoolEntry entry = available.first(); entry != null; entry = available.after(entry)) {
            free += entry.slots - entry.leased;
        }
        return (int) Math.min(free, limits.maxConcurrency() - leased);
    }

    private void giveSlot(Lease lease) {
        PoolEntry entry = Objects.requireNonNull(available.first());
        lease.entry = entry;
        leased++;
        if (++entry.leased == entry.slots) {
            available.remove(entry);
        }
    }

    private void takeSlotBack(Lease lease, boolean keepsPlace) {
        PoolEntry entry = lease.entry;
        lease.entry = null;
        if (entry != null) {
            leased -= keepsPlace ? 0 : 1;
            if (entry.leased-- == entry.slots && entry.state == State.OPEN) {
                available.addFirst(entry);
            }
        }
    }

    /** How many waiting exchanges may have a slot, once there is one. */
    private int demand() {
        return Math.min(waiting.size(), limits.maxConcurrency() - leased);
    }

    /** How many slots the connections that are being opened should bring. */
    private long expectedSlots() {
        return (long) opening * expectedStreams;
    }

    /** Gives free slots to the queue, adds the connections that are still needed, and drops the pool if it is empty. */
    private void plan() {
        if (dropped) {
            if (!waiting.isEmpty()) {
                rejectFirst(waiting.size(), parent.closeCause());
            }
            return;
        }
        // In this order, so that a place which is freed meanwhile is either counted here or leads to another plan.
        awaitsPlace = !waiting.isEmpty() || entries.isEmpty();
        leased -= freed.getAndSet(0);
        while (!waiting.isEmpty() && hasFreeSlot()) {
            Lease lease = waiting.poll();
            giveSlot(lease);
            decided.addLast(lease);
        }
        try {
            while (expectedSlots() < demand() && openWithoutSlots == 0 && open + opening < limits.maxConcurrency()) {
                addEntry();
            }
            timer.fireBy(waiting.nextCheck());
            if (open + opening < limits.minConnections()) {
                topUp();
            } else if (entries.isEmpty() && waiting.isEmpty() && leased == 0) {
                drop();
            }
        } catch (Throwable shortage) {
            // With no timer, or no connection on its way, they could wait for ever.
            rejectFirst(waiting.size(), shortage);
        }
    }

    private void addEntry() {
        PoolEntry entry = new PoolEntry(this);
        entries.add(entry);
        toConnect.addLast(entry);
        opening++;
    }

    /** Paced, or a server that refuses or drops idle connections would keep us in a loop. */
    private void topUp() {
        long now = clock.now();
        if (now < nextTopUp) {
            timer.fireBy(nextTopUp);
            return;
        }
        nextTopUp = now + topUpPause;
        addEntriesUpTo(limits.minConnections());
    }

    private void addEntriesUpTo(int connections) {
        while (open + opening < connections) {
            addEntry();
        }
    }

    private void drop() {
        dropped = true;
        timer.cancel();
        parent.forget(origin, this);
    }

    /** The first look needs no lock: a thread sees what it has planned itself, and others dispatch their own. */
    private void dispatch() {
        while (!decided.isEmpty() || !toConnect.isEmpty()) {
            Lease lease;
            PoolEntry entry;
            synchronized (this) {
                lease = decided.poll();
                entry = lease == null ? toConnect.poll() : null;
            }
            if (lease != null) {
                start(lease, false);
            } else if (entry != null) {
                connect(entry);
            }
        }
    }

    private static void start(Lease lease, boolean fromCaller) {
        PoolEntry entry = lease.entry;
        try {
            if (entry != null && entry.actor instanceof Connection connection) {
                connection.startOnceOnFile(lease, fromCaller);
            } else {
                lease.fail(Objects.requireNonNull(lease.rejection));
            }
        } catch (Throwable e) {
            lease.fail(e);
        }
    }

    private void connect(PoolEntry entry) {
        try {
            connector.connect(origin, entry);
        } catch (Throwable e) {
            remove(entry, e);
        }
    }

    /** Returns false if the lease had ended already. */
    boolean release(Lease lease, boolean keepsPlace) {
        synchronized (this) {
            if (lease.ended) {
                return false;
            }
            lease.ended = true;
            lease.exchange().setHolder(null);
            if (lease.entry == null) {
                return true;
            }
            takeSlotBack(lease, keepsPlace);
            plan();
        }
        dispatch();
        return true;
    }

    void freePlace() {
        freed.incrementAndGet();
        if (awaitsPlace) {
            synchronized (this) {
                plan();
            }
            dispatch();
        }
    }

    void requeue(Lease lease) {
        synchronized (this) {
            takeSlotBack(lease, false);
            enqueue(lease, true);
        }
        dispatch();
    }

    void dropIfCancelled(Lease lease) {
        Throwable cancellation = lease.exchange().cancellation();
        synchronized (this) {
            if (cancellation != null && waiting.remove(lease)) {
                reject(lease, cancellation);
                plan();
            }
        }
        dispatch();
    }

    /** Null if this pool was dropped. */
    @Nullable
    CompletableFuture<@Nullable Void> warmUp(int connections) {
        try {
            synchronized (this) {
                if (dropped) {
                    return null;
                }
                addEntriesUpTo(connections);
                plan();
                return CompletableFuture.allOf(
                        entries.stream().map(entry -> entry.opened).toArray(CompletableFuture<?>[]::new));
            }
        } finally {
            dispatch();
        }
    }

    void attach(PoolEntry entry, Actor actor) {
        synchronized (this) {
            entry.actor = actor;
            if (!dropped) {
                return;
            }
        }
        actor.stop(parent.closeCause());
    }

    void onOpen(PoolEntry entry, int streams) {
        synchronized (this) {
            if (entry.state != State.OPENING && entry.state != State.OPEN) {
                return;
            }
            setState(entry, State.OPEN, streams);
            expectedStreams = Math.max(1, streams);
            topUpPause = FIRST_TOP_UP_PAUSE;
            plan();
        }
        dispatch();
        entry.opened.complete(null);
    }

    void retire(PoolEntry entry) {
        synchronized (this) {
            if (entry.state == State.OPEN) {
                setState(entry, State.RETIRED, 0);
                plan();
            }
        }
        dispatch();
    }

    synchronized boolean retireIfSpare(PoolEntry entry) {
        boolean spare = entry.leased == 0 && open > limits.minConnections();
        if (spare) {
            setState(entry, State.RETIRED, 0);
        }
        return spare;
    }

    void onClosed(PoolEntry entry, @Nullable Throwable cause) {
        remove(entry, cause);
        dispatch();
    }

    /** If it never opened, as many of the queue fail as it was being opened for. */
    private void remove(PoolEntry entry, @Nullable Throwable cause) {
        Throwable failure;
        synchronized (this) {
            failure = entry.state == State.OPENING ? Objects.requireNonNull(cause) : null;
            setState(entry, State.CLOSED, 0);
            entries.remove(entry);
            if (failure != null) {
                rejectFirst(Math.min(demand() - expectedSlots(), expectedStreams), failure);
                nextTopUp = clock.now() + topUpPause;
                topUpPause = Math.min(topUpPause * 2, LONGEST_TOP_UP_PAUSE);
            }
            plan();
        }
        if (failure != null) {
            Failures.fail(entry.opened, failure);
        }
    }

    /** Keeps the counts, and the list of those available, in step with an entry. */
    private void setState(PoolEntry entry, State state, int slots) {
        count(entry, -1);
        entry.state = state;
        entry.slots = slots;
        count(entry, 1);
        available.remove(entry);
        if (entry.leased < slots) {
            available.addFirst(entry);
        }
    }

    private void count(PoolEntry entry, int change) {
        opening += entry.state == State.OPENING ? change : 0;
        open += entry.state == State.OPEN ? change : 0;
        openWithoutSlots += entry.state == State.OPEN && entry.slots == 0 ? change : 0;
    }

    /** From the timer. */
    @Override
    public void signal() {
        synchronized (this) {
            long now = clock.now();
            // Those for whom a connection is being opened are under its timeouts, whose errors say more.
            long spared = Math.min(expectedSlots(), demand());
            for (Lease late = waiting.findLate(now, spared); late != null; late = waiting.findLate(now, spared)) {
                reject(late, timedOut());
            }
            plan();
        }
        dispatch();
    }

    private Throwable timedOut() {
        try {
            String reason = openWithoutSlots > 0
                    ? "the server allows no stream on its connection"
                    : leased + " of " + limits.maxConcurrency() + " (maxConcurrency) are in use. Raise either setting,"
                            + " send fewer requests at once, or look for response bodies that are neither read nor closed";
            return new IOException(
                    "No connection to " + origin + " came free within " + Clock.describe(limits.acquisitionTimeout())
                            + " (connectionAcquisitionTimeout): " + reason,
                    new TimeoutException());
        } catch (OutOfMemoryError e) {
            return e;
        }
    }

    /** If it throws, it has changed nothing, and can be called again. */
    void close() {
        Actor[] actors;
        synchronized (this) {
            actors = entries.stream()
                    .map(entry -> entry.actor)
                    .filter(Objects::nonNull)
                    .toArray(Actor[]::new);
            drop();
            plan();
        }
        dispatch();
        for (Actor actor : actors) {
            actor.stop(parent.closeCause());
        }
    }
}
