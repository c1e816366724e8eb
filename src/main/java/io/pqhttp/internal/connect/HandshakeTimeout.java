package io.pqhttp.internal.connect;

import io.pqhttp.internal.base.Clock;
import java.net.SocketTimeoutException;

/** The time limit of a handshake, on any engine and over TCP or QUIC. The times are in nanoseconds. */
record HandshakeTimeout(long startedAt, long limit) {
    long deadline() {
        return Clock.after(startedAt, limit);
    }

    /** Throws once the time is up, with words that say that {@code subject} took too long. */
    void check(long now, String subject) throws SocketTimeoutException {
        if (now >= deadline()) {
            throw new SocketTimeoutException(
                    subject + " took more than " + Clock.describe(limit) + " (tlsNegotiationTimeout)");
        }
    }
}
