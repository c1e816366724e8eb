package io.pqhttp.internal.pool;

import io.pqhttp.internal.base.Clock;
import java.util.List;

/**
 * A circuit breaker for one address. One that fails at once is always the least busy, and would otherwise draw most
 * requests and their retries. The pool's lock guards it.
 *
 * <p>A failure opens it, unless the other addresses fail too. After a pause it lets one request through at a time, and
 * any success closes it.
 */
final class Breaker {
    private static final long FIRST_PAUSE = Clock.SECOND;
    private static final long LONGEST_PAUSE = 30 * Clock.SECOND;
    /** An address that has not failed for this long shows that a failure is not the whole service's. */
    private static final long CLEAN_FOR = 10 * Clock.SECOND;
    /** After this many failures in a row, any address whose last request succeeded shows that. */
    private static final int LONG_STREAK = 10;

    private final Clock clock;
    private int streak;
    private long cleanFrom = Long.MIN_VALUE;
    /** Zero while it is closed. */
    private long pause;

    private long pausesUntil;

    Breaker(Clock clock) {
        this.clock = clock;
    }

    /** How many requests the address may have at once. */
    int limit() {
        if (pause == 0) {
            return Integer.MAX_VALUE;
        }
        return clock.now() < pausesUntil ? 0 : 1;
    }

    void close() {
        pause = 0;
    }

    void onSuccess() {
        streak = 0;
        close();
    }

    /** {@code candidates} are the addresses that its work could go to. */
    void onFailure(List<Backend> candidates) {
        long now = clock.now();
        streak = Math.min(streak + 1, LONG_STREAK);
        cleanFrom = now + CLEAN_FOR;
        boolean alone = false;
        for (int i = 0; i < candidates.size(); i++) {
            Breaker other = candidates.get(i).breaker;
            alone |= other.streak == 0 && (now >= other.cleanFrom || streak == LONG_STREAK);
        }
        if (!alone) {
            close();
        } else if (limit() > 0) {
            pause = Math.min(Math.max(FIRST_PAUSE, 2 * pause), LONGEST_PAUSE);
            pausesUntil = now + pause;
        }
    }
}
