package io.pqhttp.internal.pool;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.IntrusiveList;
import io.pqhttp.internal.pool.PoolEntry.State;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One origin's connections: how many are in each state, and whether there is room for more. The pool's lock guards it.
 */
final class PoolEntries {
    /** After an extra connection has failed to open, there is no other for this long. */
    private static final long EXTRA_PAUSE = 10 * Clock.SECOND;

    final List<PoolEntry> all = new ArrayList<>();
    /** For the pool to dispatch: those that the connector has yet to hear of. */
    final IntrusiveList<PoolEntry> toConnect = new IntrusiveList<>();
    /** Likewise: idle ones that make room for a connection to a better address. */
    final IntrusiveList<PoolEntry> toClose = new IntrusiveList<>();

    int opening;
    /** Those among them that are {@link PoolEntry#extra}. */
    int openingExtra;

    int open;
    /** Open connections whose server allows no stream for now. Another connection would fare no better. */
    int openWithoutSlots;

    private final OriginPool pool;
    private final Balancer balancer;
    private final Clock clock;
    private long nextExtra = Long.MIN_VALUE;

    PoolEntries(OriginPool pool, Balancer balancer, Clock clock) {
        this.pool = pool;
        this.balancer = balancer;
        this.clock = clock;
    }

    int openOrOpening() {
        return open + opening;
    }

    /**
     * Whether one more may open, if need be in place of an idle one: one on a limited address, or else {@code spare}.
     */
    boolean makeRoom(@Nullable PoolEntry spare) {
        if (openOrOpening() < pool.limits().maxConcurrency()) {
            return true;
        }
        PoolEntry unused = balancer.idleOnLimitedAddress();
        PoolEntry replaced = unused != null ? unused : spare;
        if (replaced == null || replaced.state != State.OPEN || replaced.leased > 0) {
            return false;
        }
        setState(replaced, State.RETIRED, 0);
        toClose.addLast(replaced);
        return true;
    }

    PoolEntry add() {
        PoolEntry entry = new PoolEntry(pool, balancer.unspread());
        all.add(entry);
        toConnect.addLast(entry);
        entry.backend.connections++;
        opening++;
        return entry;
    }

    void addUpTo(int connections) {
        while (openOrOpening() < connections) {
            add();
        }
    }

    /** Returns whether it has added one. It never throws. */
    boolean addExtra(@Nullable PoolEntry spare) {
        try {
            if (clock.now() < nextExtra || !makeRoom(spare)) {
                return false;
            }
            add().extra = true;
            openingExtra++;
            return true;
        } catch (OutOfMemoryError e) {
            return false;
        }
    }

    void remove(PoolEntry entry) {
        if (entry.extra && entry.state == State.OPENING) {
            nextExtra = clock.now() + EXTRA_PAUSE;
        }
        setState(entry, State.CLOSED, 0);
        all.remove(entry);
        balancer.onClosed(entry);
    }

    /** Keeps the counts, and the balancer, in step with an entry. */
    void setState(PoolEntry entry, State state, int slots) {
        count(entry, -1);
        entry.state = state;
        entry.slots = slots;
        count(entry, 1);
        balancer.update(entry);
    }

    private void count(PoolEntry entry, int change) {
        opening += entry.state == State.OPENING ? change : 0;
        openingExtra += entry.state == State.OPENING && entry.extra ? change : 0;
        open += entry.state == State.OPEN ? change : 0;
        openWithoutSlots += entry.state == State.OPEN && entry.slots == 0 ? change : 0;
    }
}
