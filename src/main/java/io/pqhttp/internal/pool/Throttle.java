package io.pqhttp.internal.pool;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.exchange.Transfer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether one address is slow, by comparing its large transfers with those of the origin's other addresses, and
 * limits the requests that it gets at once.
 *
 * <p>A slow address first rests. It then gets one request at a time, and the limit doubles or halves as its transfers
 * keep up or lag. The pool's lock guards it.
 */
final class Throttle {
    private static final int UNLIMITED = Integer.MAX_VALUE;
    /** A transfer is a strike if most other addresses were this many times faster meanwhile. */
    private static final double SLOW = 3;

    private static final int STRIKES = 3;
    /** Under a limit, a transfer lags if most other addresses are this many times faster. */
    private static final double LAGGING = 1.5;

    private static final long FIRST_REST = 2 * Clock.SECOND;
    private static final long LONGEST_REST = 60 * Clock.SECOND;
    /** A limit ends by itself if no transfer confirms it. */
    private static final long LIMIT_LASTS = 600 * Clock.SECOND;

    private record Sample(Transfer transfer, int busy) {}

    private final Clock clock;
    private @Nullable Sample lastUpload;
    private @Nullable Sample lastDownload;
    private int strikes;
    private int struckObject;
    /** When the limit last changed, or a transfer kept up. */
    private long judgedAt = Long.MIN_VALUE;

    private int limit = UNLIMITED;
    private long rest;
    private long restsUntil;

    Throttle(Clock clock) {
        this.clock = clock;
    }

    /** How many requests the address may have at once. */
    int limit() {
        if (limit == UNLIMITED) {
            return limit;
        }
        long now = clock.now();
        if (now >= judgedAt + LIMIT_LASTS) {
            lift();
            return limit;
        }
        return now < restsUntil ? 0 : limit;
    }

    boolean isLimited() {
        return limit() != UNLIMITED;
    }

    void lift() {
        limit = UNLIMITED;
    }

    private @Nullable Sample last(boolean upward) {
        return upward ? lastUpload : lastDownload;
    }

    /** {@code busy} counts the requests that shared the address, with this one. */
    void judge(Transfer transfer, int busy, List<Backend> all) {
        if (transfer.upward()) {
            lastUpload = new Sample(transfer, busy);
        } else {
            lastDownload = new Sample(transfer, busy);
        }
        boolean limited = isLimited();
        int compared = 0;
        int unknown = 0;
        int faster = 0;
        boolean objectWasFaster = false;
        for (int i = 0; i < all.size(); i++) {
            Backend other = all.get(i);
            if (other.throttle == this) {
                continue;
            }
            Sample theirs = other.throttle.last(transfer.upward());
            if (theirs != null && (limited || theirs.transfer().endedAt() >= transfer.startedAt())) {
                compared++;
                // An address that has more requests than the other is not slow for that.
                double crowding = Math.max(1, (double) busy / theirs.busy());
                if (transfer.isSlowerThan(theirs.transfer(), limited ? LAGGING : SLOW * crowding)) {
                    faster++;
                    objectWasFaster |= theirs.transfer().object() == transfer.object();
                }
            } else if (other.busy > 0) {
                unknown++;
            }
        }
        if (compared <= unknown) {
            return;
        }
        boolean slow = 2 * faster > compared;
        if (limited) {
            adjustLimit(transfer, slow, busy);
        } else if (slow) {
            strike(transfer, objectWasFaster);
        } else {
            strikes = 0;
            judgedAt = transfer.endedAt();
        }
    }

    /** Halves or doubles the limit, once for each round of transfers. It ends when less than half of it is in use. */
    private void adjustLimit(Transfer transfer, boolean lags, int busy) {
        if (transfer.startedAt() >= judgedAt) {
            int raised = limit > 2 * busy ? UNLIMITED : 2 * limit;
            changeLimit(lags ? limit / 2 : raised, transfer.endedAt());
        }
    }

    /**
     * The object is more likely at fault if the address kept up meanwhile or just before, or if the last strike was for
     * the same object and that has not been fast elsewhere.
     */
    private void strike(Transfer transfer, boolean objectWasFaster) {
        long justBefore = transfer.startedAt() - (transfer.endedAt() - transfer.startedAt()) / 2;
        if (judgedAt > justBefore || (strikes > 0 && transfer.object() == struckObject && !objectWasFaster)) {
            return;
        }
        struckObject = transfer.object();
        if (++strikes == STRIKES) {
            strikes = 0;
            rest = 0;
            changeLimit(0, transfer.endedAt());
        }
    }

    /** Zero is a rest, each twice as long as the last. */
    private void changeLimit(int next, long now) {
        judgedAt = now;
        limit = Math.max(1, next);
        if (next == 0) {
            rest = Math.min(Math.max(FIRST_REST, 2 * rest), LONGEST_REST);
            restsUntil = now + rest;
        }
    }
}
