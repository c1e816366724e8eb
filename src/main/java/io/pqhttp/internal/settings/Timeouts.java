package io.pqhttp.internal.settings;

/** In nanoseconds, or {@code Clock.NEVER}. */
public record Timeouts(
        long connect, long tlsNegotiation, long read, long write, long throughputWindow, long minBytesPerSecond) {}
