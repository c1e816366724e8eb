package io.pqhttp.internal.pool;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.base.IntrusiveList;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.exchange.Transfer;
import io.pqhttp.internal.loop.Actor;
import io.pqhttp.internal.loop.EventLoop;
import io.pqhttp.internal.loop.Signalable;
import io.pqhttp.internal.loop.Timer;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.pool.PoolEntry.State;
import io.pqhttp.internal.settings.PoolLimits;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Leases slots on the connections to one origin to exchanges, in the order they came. The {@link Balancer} says which
 * slot. A connection that is being opened belongs to nobody: whichever slot is free first goes to the first in the
 * queue.
 *
 * <p>An exchange with a slot also has one of {@code maxConcurrency} places, which it keeps until its response is taken.
 *
 * <p>Safe for any thread. Each change is made under its lock and ends with {@link #plan}, which decides what follows.
 * {@link #dispatch} then does that outside the lock, since it runs connections' and users' code.
 */
final class OriginPool implements Signalable {
    private static final long FIRST_TOP_UP_PAUSE = Clock.SECOND;
    private static final long LONGEST_TOP_UP_PAUSE = 60 * Clock.SECOND;
    /** No exchange hears of it, since only an idle connection is replaced. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    private static final IOException REPLACED = new IOException("The connection made room for another");

    private final Pool parent;
    private final Origin origin;
    private final PoolLimits limits;
    private final Connector connector;
    private final Balancer balancer;
    private final Clock clock;
    private final Timer timer;
    private final WaitQueue waiting = new WaitQueue();
    private final PoolEntries entries;
    /** For dispatch: leases that have been given a slot or a rejection. */
    private final IntrusiveList<Lease> decided = new IntrusiveList<>();

    /** Places that readers have given up without the lock, which an ordinary request so takes no more often. */
    private final AtomicInteger freed = new AtomicInteger();
    /** Whether a freed place may start a request or empty the pool, and so cannot wait for the next change. */
    private volatile boolean awaitsPlace;

    /** How many places are taken, counting those in {@link #freed}. */
    private int leased;

    private int expectedStreams;
    private long nextTopUp;
    private long topUpPause = FIRST_TOP_UP_PAUSE;
    /** Set when the parent has dropped this pool, for being empty or on closing. */
    private boolean dropped;

    OriginPool(Pool parent, Origin origin, PoolLimits limits, Connector connector, Balancer balancer, EventLoop loop) {
        this.parent = parent;
        this.origin = origin;
        this.limits = limits;
        this.connector = connector;
        this.balancer = balancer;
        clock = loop.clock();
        expectedStreams = connector.expectedStreams();
        entries = new PoolEntries(this, balancer, clock);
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
            PoolEntry free = waiting.isEmpty() ? nextFree() : null;
            hasSlot = free != null;
            if (free != null) {
                giveSlot(lease, free);
            } else if (leased + waiting.size() >= (long) limits.maxConcurrency() + limits.maxPending()) {
                reject(lease, queueFull());
            } else {
                enqueue(lease, false);
            }
            idle = exchange.metrics().isOn() ? (int) Math.min(balancer.freeSlots(), freePlaces()) : 0;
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

    private int freePlaces() {
        return limits.maxConcurrency() - leased;
    }

    private @Nullable PoolEntry nextFree() {
        return freePlaces() > 0 ? balancer.pick() : null;
    }

    private void giveSlot(Lease lease, PoolEntry entry) {
        lease.entry = entry;
        leased++;
        lease.busyAtStart = ++entry.backend.busy;
        if (++entry.leased == entry.slots) {
            balancer.update(entry);
        }
    }

    private void takeSlotBack(Lease lease, boolean keepsPlace) {
        PoolEntry entry = lease.entry;
        lease.entry = null;
        if (entry != null) {
            leased -= keepsPlace ? 0 : 1;
            entry.backend.busy--;
            if (entry.leased-- == entry.slots && entry.state == State.OPEN) {
                balancer.update(entry);
            }
        }
    }

    /** How many waiting exchanges may have a slot, once there is one. */
    private int demand() {
        return Math.min(waiting.size(), freePlaces());
    }

    /** How many slots the connections that are being opened should bring. */
    private long expectedSlots() {
        return (long) entries.opening * expectedStreams;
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
        awaitsPlace = !waiting.isEmpty() || entries.all.isEmpty();
        leased -= freed.getAndSet(0);
        giveFreeSlots();
        try {
            while (expectedSlots() < demand() && entries.openWithoutSlots == 0 && entries.makeRoom(null)) {
                entries.add();
            }
            timer.fireBy(waiting.nextCheck());
            if (entries.openOrOpening() < limits.minConnections()) {
                topUp();
            } else if (entries.all.isEmpty() && waiting.isEmpty() && leased == 0) {
                drop();
            }
        } catch (Throwable shortage) {
            // With no timer, or no connection on its way, they could wait for ever.
            rejectFirst(waiting.size(), shortage);
        }
    }

    private void giveFreeSlots() {
        for (PoolEntry free; !waiting.isEmpty() && (free = nextFree()) != null; ) {
            Lease lease = waiting.poll();
            giveSlot(lease, free);
            decided.addLast(lease);
        }
    }

    /** Paced, or a server that refuses or drops idle connections would keep us in a loop. */
    private void topUp() {
        long now = clock.now();
        if (now < nextTopUp) {
            timer.fireBy(nextTopUp);
            return;
        }
        nextTopUp = now + topUpPause;
        entries.addUpTo(limits.minConnections());
    }

    private void drop() {
        dropped = true;
        timer.cancel();
        parent.forget(origin, this);
    }

    /** The first look needs no lock: a thread sees what it has planned itself, and others dispatch their own. */
    private void dispatch() {
        while (!decided.isEmpty() || !entries.toClose.isEmpty() || !entries.toConnect.isEmpty()) {
            Lease lease;
            PoolEntry replaced;
            PoolEntry entry;
            synchronized (this) {
                lease = decided.poll();
                replaced = lease == null ? entries.toClose.poll() : null;
                entry = lease == null && replaced == null ? entries.toConnect.poll() : null;
            }
            if (lease != null) {
                start(lease, false);
            } else if (replaced != null) {
                Objects.requireNonNull(replaced.actor).stop(REPLACED);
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

    /** Returns false if the lease had ended already. {@code transfer} is that of a large body that has moved whole. */
    boolean release(Lease lease, boolean keepsPlace, Lease.Ending ending, @Nullable Transfer transfer) {
        synchronized (this) {
            if (lease.ended) {
                return false;
            }
            lease.ended = true;
            lease.exchange().setHolder(null);
            PoolEntry entry = lease.entry;
            if (entry == null) {
                return true;
            }
            if (ending != Lease.Ending.GIVEN_UP) {
                balancer.onOutcome(entry.backend, ending == Lease.Ending.FAILED);
            }
            int underused = transfer == null ? 0 : underusedAfter(entry, transfer, lease.busyAtStart);
            takeSlotBack(lease, keepsPlace);
            if (!dropped && underused > entries.openingExtra) {
                entries.addExtra(entry);
            }
            plan();
        }
        dispatch();
        return true;
    }

    private int underusedAfter(PoolEntry entry, Transfer transfer, int busyAtStart) {
        try {
            return balancer.onTransfer(entry.backend, transfer, busyAtStart);
        } catch (OutOfMemoryError e) {
            return 0;
        }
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
                entries.addUpTo(connections);
                plan();
                return CompletableFuture.allOf(
                        entries.all.stream().map(entry -> entry.opened).toArray(CompletableFuture<?>[]::new));
            }
        } finally {
            dispatch();
        }
    }

    synchronized InetAddress chooseAddress(PoolEntry entry, List<InetAddress> addresses) {
        return balancer.choose(entry, addresses);
    }

    synchronized void onConnected(PoolEntry entry, InetAddress address) {
        balancer.onConnected(entry, address);
    }

    synchronized int waitingForConnection() {
        return demand();
    }

    synchronized void prefer(PoolEntry entry) {
        balancer.prefer(entry);
    }

    boolean openExtra() {
        boolean added;
        synchronized (this) {
            added = !dropped && entries.addExtra(null);
        }
        dispatch();
        return added;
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
            entries.setState(entry, State.OPEN, streams);
            expectedStreams = balancer.prefers(entry) ? expectedStreams : Math.max(1, streams);
            topUpPause = FIRST_TOP_UP_PAUSE;
            plan();
        }
        dispatch();
        entry.opened.complete(null);
    }

    void retire(PoolEntry entry) {
        synchronized (this) {
            if (entry.state == State.OPEN) {
                entries.setState(entry, State.RETIRED, 0);
                plan();
            }
        }
        dispatch();
    }

    synchronized boolean retireIfSpare(PoolEntry entry) {
        boolean spare = entry.leased == 0 && entries.open > limits.minConnections();
        if (spare) {
            entries.setState(entry, State.RETIRED, 0);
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
            if (entry.state == State.CLOSED) {
                return;
            }
            failure = entry.state == State.OPENING ? Objects.requireNonNull(cause) : null;
            entries.remove(entry);
            if (failure != null && !entry.extra) {
                balancer.liftLimits();
                giveFreeSlots();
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
            String reason = entries.openWithoutSlots > 0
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
            actors = entries.all.stream()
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
