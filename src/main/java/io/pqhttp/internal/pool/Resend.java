package io.pqhttp.internal.pool;

import io.pqhttp.internal.exchange.RequestHead;
import io.pqhttp.internal.settings.PoolLimits;

/**
 * The one rule for sending a request again: the cases in which it may move to another connection, and how often. Every
 * other failure goes to the SDK's retry policy.
 */
public enum Resend {
    /** The connection ended before any of the request was written. */
    UNSENT,
    /** The server said that it did not process it: REFUSED_STREAM, H3_REQUEST_REJECTED, or a stream past a GOAWAY. */
    REFUSED,
    /** A connection that had been idle or in use went away with no byte of a response. The server may have acted. */
    UNANSWERED,
    NEVER;

    private static final int MAX_REFUSALS = 32;

    /** For an exchange whose connection went away, rather than went wrong. */
    public static Resend afterLoss(boolean reused, boolean written, boolean answered) {
        if (!reused || answered) {
            return NEVER;
        }
        return written ? UNANSWERED : UNSENT;
    }

    /** How often one request may be sent again in this case. */
    long limit(RequestHead head, PoolLimits limits) {
        if (this == UNSENT) {
            // Every connection in the pool may have gone stale at once.
            return (long) limits.maxConcurrency() + MAX_REFUSALS;
        }
        if (this == REFUSED) {
            return MAX_REFUSALS;
        }
        // PUT and DELETE are idempotent only on paper: a conditional one fails the second time.
        return this == UNANSWERED && head.isSafe() ? 1 : 0;
    }
}
