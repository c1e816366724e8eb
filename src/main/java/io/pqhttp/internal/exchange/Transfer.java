package io.pqhttp.internal.exchange;

/**
 * How fast a large body moved, one way. Times are in nanoseconds.
 *
 * @param object a hash of the request's path and query
 * @param nanosOnPeer the part of its time in which the body waited for the server, and not for the user
 */
public record Transfer(boolean upward, int object, long bytes, long startedAt, long endedAt, long nanosOnPeer) {
    /** Whether this one was over {@code factor} times slower, even with every doubt counted in its favour. */
    public boolean isSlowerThan(Transfer other, double factor) {
        return factor * bytes * (other.endedAt - other.startedAt) < (double) other.bytes * nanosOnPeer;
    }
}
