package io.pqhttp.internal.settings;

/** The ping period is in nanoseconds, or {@code Clock.NEVER}. */
public record Http2Settings(boolean requireAlpn, long maxStreams, int streamWindow, long pingPeriod) {}
