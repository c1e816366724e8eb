package io.pqhttp;

/** Hears of a client's TLS connections. For each request, use {@link PqHttpMetric}. */
@FunctionalInterface
public interface ConnectionListener {
    /**
     * A handshake with an origin has passed every check, and no request has used it yet. This runs on an event loop and
     * must not block. An exception is logged and changes nothing.
     */
    void onHandshake(TlsInfo info);
}
