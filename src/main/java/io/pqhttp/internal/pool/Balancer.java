package io.pqhttp.internal.pool;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.IntrusiveList;
import io.pqhttp.internal.exchange.Transfer;
import io.pqhttp.internal.origin.Origin;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Spreads one origin's work over its addresses. A new connection goes to the address that has the fewest, and a request
 * to the one that is least busy, both within each address's {@link Throttle} and {@link Breaker}.
 *
 * <p>It outlives an empty pool, so that what it has learned lasts. The lock of the origin's current pool guards it.
 */
final class Balancer {
    /** While large transfers go on, the name is looked up this often, to find addresses that it has gained. */
    private static final long LOOKUP_PERIOD = 10 * Clock.SECOND;
    /** A request compares this many addresses at most, so that its cost does not grow with the pool. */
    private static final int MOST_COMPARED = 32;
    /** Past this many addresses, those with no connection are forgotten. */
    private static final int MOST_REMEMBERED = 256;

    private final Origin origin;
    private final Connector connector;
    private final Clock clock;
    private final Backend unspread;
    private final List<Backend> backends = new ArrayList<>();
    private final Map<InetAddress, Backend> byAddress = new HashMap<>();
    /** Those that have a free slot, the most recently used first. */
    private final IntrusiveList<Backend> available = new IntrusiveList<>();

    /** The addresses that a new connection could go to, as of {@link #answeredAt}. */
    private List<Backend> candidates = List.of();

    private long answeredAt;
    private long askedAt;
    private @Nullable CompletableFuture<List<InetAddress>> lookup;
    private long turns;
    private @Nullable PoolEntry preferred;

    Balancer(Origin origin, Connector connector, Clock clock) {
        this.origin = origin;
        this.connector = connector;
        this.clock = clock;
        unspread = new Backend(null, clock);
    }

    /** Where a connection counts until it has an address. */
    Backend unspread() {
        return unspread;
    }

    /** Chooses the address for a connection to try next, among equally good ones. */
    InetAddress choose(PoolEntry entry, List<InetAddress> addresses) {
        move(entry, unspread);
        setCandidates(addresses, clock.now());
        int best = 0;
        for (int i = 1; i < candidates.size(); i++) {
            best = isBetter(candidates.get(i), candidates.get(best)) ? i : best;
        }
        Backend chosen = candidates.get(best);
        if (!chosen.takesConnection()) {
            chosen.liftLimits();
        }
        chosen.lastTurn = ++turns;
        move(entry, chosen);
        return addresses.get(best);
    }

    private static boolean isBetter(Backend one, Backend other) {
        if (one.takesConnection() != other.takesConnection()) {
            return one.takesConnection();
        }
        return one.connections != other.connections
                ? one.connections < other.connections
                : one.lastTurn < other.lastTurn;
    }

    private void setCandidates(List<InetAddress> addresses, long asOf) {
        if (backends.size() > MOST_REMEMBERED) {
            backends.removeIf(each -> each.connections == 0 && each.busy == 0 && !addresses.contains(each.address));
            byAddress.values().retainAll(backends);
        }
        List<Backend> found = new ArrayList<>(addresses.size());
        for (InetAddress address : addresses) {
            found.add(backendAt(address));
        }
        candidates = found;
        answeredAt = asOf;
    }

    private Backend backendAt(InetAddress address) {
        Backend backend = byAddress.get(address);
        if (backend == null) {
            backend = new Backend(address, clock);
            backends.add(backend);
            byAddress.put(address, backend);
        }
        return backend;
    }

    /** It may have reached another address than the one that was chosen. */
    void onConnected(PoolEntry entry, InetAddress address) {
        Backend reached = backendAt(address);
        if (reached != entry.backend && !reached.takesConnection()) {
            reached.liftLimits();
        }
        move(entry, reached);
    }

    private static void move(PoolEntry entry, Backend to) {
        entry.backend.connections--;
        entry.backend = to;
        to.connections++;
    }

    /** That connection gets a request whenever it has a free slot. */
    void prefer(PoolEntry entry) {
        preferred = entry;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean prefers(PoolEntry entry) {
        return preferred == entry;
    }

    void onClosed(PoolEntry entry) {
        entry.backend.connections--;
        preferred = prefers(entry) ? null : preferred;
    }

    /** Must follow whenever a connection has come to have a free slot, or to have none. */
    void update(PoolEntry entry) {
        Backend backend = entry.backend;
        backend.available.remove(entry);
        available.remove(backend);
        if (entry.leased < entry.slots) {
            backend.available.addFirst(entry);
        }
        if (!backend.available.isEmpty()) {
            available.addFirst(backend);
        }
    }

    /** The connection for the next request. Null if none has a free slot, or only those of addresses at their limit. */
    @Nullable
    PoolEntry pick() {
        PoolEntry first = preferred;
        if (first != null && first.leased < first.slots && first.backend.takesRequest()) {
            return first;
        }
        Backend best = null;
        int compared = 0;
        for (Backend each = available.first(); each != null; each = available.after(each)) {
            if (each.takesRequest()) {
                best = best == null || each.busy < best.busy ? each : best;
                if (best.busy == 0 || ++compared == MOST_COMPARED) {
                    break;
                }
            }
        }
        return best == null ? null : best.available.first();
    }

    long freeSlots() {
        long free = 0;
        for (Backend each = available.first(); each != null; each = available.after(each)) {
            for (PoolEntry entry = each.available.first(); entry != null; entry = each.available.after(entry)) {
                free += entry.slots - entry.leased;
            }
        }
        return free;
    }

    /** A connection that lies idle because its address is at its limit, if there is one. */
    @Nullable
    PoolEntry idleOnLimitedAddress() {
        for (Backend each = available.first(); each != null; each = available.after(each)) {
            PoolEntry entry = each.available.first();
            if (entry != null && entry.leased == 0 && !each.takesRequest()) {
                return entry;
            }
        }
        return null;
    }

    /** For when no new connection can be had, since a poor address is better than none. */
    void liftLimits() {
        for (Backend each = available.first(); each != null; each = available.after(each)) {
            each.liftLimits();
        }
    }

    /** A request has ended with a response below 500, or by what may be its address's fault. */
    void onOutcome(Backend backend, boolean failed) {
        if (failed && backend.address != null) {
            backend.breaker.onFailure(candidates);
        } else {
            backend.breaker.onSuccess();
        }
    }

    /**
     * A large transfer has ended, and still has its slot. Returns how many addresses need another connection to take
     * their share from this one: those that are new, have come back, or are slow no more.
     */
    int onTransfer(Backend backend, Transfer transfer, int busyAtStart) {
        if (backend.address == null) {
            return 0;
        }
        backend.throttle.judge(transfer, Math.max(busyAtStart, backend.busy), backends);
        followName(transfer.endedAt());
        int underused = 0;
        for (int i = 0; i < candidates.size() && transfer.endedAt() < answeredAt + 2 * LOOKUP_PERIOD; i++) {
            Backend other = candidates.get(i);
            if (other.connections + 1 < backend.busy && other.available.isEmpty() && other.takesConnection()) {
                underused++;
            }
        }
        return underused;
    }

    /** No request waits for these lookups, and one that hangs is the last. */
    private void followName(long now) {
        CompletableFuture<List<InetAddress>> running = lookup;
        if (running == null && now >= Math.max(askedAt, answeredAt) + LOOKUP_PERIOD) {
            askedAt = now;
            lookup = connector.lookUp(origin);
        } else if (running != null && running.isDone()) {
            lookup = null;
            if (!running.isCompletedExceptionally() && askedAt > answeredAt) {
                setCandidates(running.join(), askedAt);
            }
        }
    }
}
