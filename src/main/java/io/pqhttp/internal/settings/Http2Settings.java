package io.pqhttp.internal.settings;

/**
 * The limits on streams, in HTTP/2 and HTTP/3.
 *
 * @param growth has nothing to give if the user has chosen the window
 * @param pingPeriod in nanoseconds, or {@code Clock.NEVER}
 */
public record Http2Settings(
        boolean requireAlpn, long maxStreams, int streamWindow, WindowBudget growth, long pingPeriod) {}
