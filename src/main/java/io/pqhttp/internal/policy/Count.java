package io.pqhttp.internal.policy;

/** How many calls there were, and when the first and the last were, in milliseconds since 1970. */
public record Count(long calls, long first, long last) {
    public Count plus(Count other) {
        return new Count(Math.addExact(calls, other.calls), Math.min(first, other.first), Math.max(last, other.last));
    }
}
