package io.pqhttp.internal.pool;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.IntrusiveList;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The leases that wait for a slot, in order. Those that are being sent again go first. The pool's lock guards it. */
final class WaitQueue {
    /** How often to look at a lease that is past its deadline, but has a connection on its way. */
    private static final long LATE_RECHECK = 100 * Clock.MILLISECOND;

    /** Each is in the order of its deadlines. */
    private final IntrusiveList<Lease> resent = new IntrusiveList<>();

    private final IntrusiveList<Lease> fresh = new IntrusiveList<>();
    private long checkedAt;

    boolean isEmpty() {
        return size() == 0;
    }

    int size() {
        return resent.size() + fresh.size();
    }

    void add(Lease lease, boolean isResent) {
        (isResent ? resent : fresh).addLast(lease);
    }

    boolean remove(Lease lease) {
        return resent.remove(lease) || fresh.remove(lease);
    }

    /** For a queue that is not empty. */
    Lease poll() {
        return Objects.requireNonNull((resent.isEmpty() ? fresh : resent).poll());
    }

    /** A lease that is past its deadline and not among the first {@code spared}, if there is one. */
    @Nullable
    Lease findLate(long now, long spared) {
        checkedAt = now;
        Lease late = lateAt(resent, spared, now);
        return late != null ? late : lateAt(fresh, spared - resent.size(), now);
    }

    private static @Nullable Lease lateAt(IntrusiveList<Lease> list, long position, long now) {
        Lease lease = list.first();
        for (long i = 0; i < position && lease != null; i++) {
            lease = list.after(lease);
        }
        return lease != null && lease.deadline <= now ? lease : null;
    }

    /** When {@link #findLate} is next due. */
    long nextCheck() {
        long first = Math.min(deadlineOf(resent.first()), deadlineOf(fresh.first()));
        return first > checkedAt ? first : checkedAt + LATE_RECHECK;
    }

    private static long deadlineOf(@Nullable Lease lease) {
        return lease == null ? Clock.NEVER : lease.deadline;
    }
}
