package io.pqhttp.internal.settings;

/** For each origin. Times are in nanoseconds, or {@code Clock.NEVER}. */
public record PoolLimits(
        int maxConcurrency,
        int maxPending,
        int minConnections,
        long acquisitionTimeout,
        long maxIdle,
        long timeToLive) {}
