package io.pqhttp.internal.engine;

import io.pqhttp.internal.origin.Origin;

/** What a client's handshakes with one offer share, such as session tickets. Safe for any thread. */
public interface TlsContext {
    Offer offer();

    /**
     * Over a channel of the same engine. {@code allowed} is what the JVM leaves of the offer. From one call to the next
     * it differs only in its {@link Offer#keyShares}.
     */
    Handshake newHandshake(Channel channel, Origin origin, Offer allowed, Handshake.Owner owner);

    default void close() {}
}
