package io.pqhttp;

/**
 * Hears of a client's connections. For each request, use {@link PqHttpMetric}. The methods run on worker threads,
 * several at once, or on a caller's thread for a refusal of plain http. They should not block: requests wait for
 * {@link #onHandshake} and {@link #onFailure}, for at most {@code tlsNegotiationTimeout}, and a listener that hangs can
 * miss later events. An exception is logged and changes nothing.
 */
@FunctionalInterface
public interface ConnectionListener {
    /** A handshake with an origin has passed every check, and no request has used it yet. */
    void onHandshake(TlsInfo info);

    /**
     * A connection could not be opened, or was refused.
     *
     * @param origin such as {@code https://example.com:8443}, with no port if it is the scheme's own
     * @param cause a {@link NotPostQuantumException} for a refusal under {@code requirePostQuantum}
     */
    default void onFailure(String origin, Throwable cause) {}

    /** A connection has closed, for whatever reason. {@code info} is the object that {@link #onHandshake} got. */
    default void onClose(TlsInfo info) {}
}
