package io.pqhttp.internal.pool;

import io.pqhttp.internal.net.Origin;

/** Makes connections for the pool. It owns DNS, proxies, and the choice of engine and protocol. */
public interface Connector {
    /** How many streams a new connection is taken to have, until one has told. */
    int expectedStreams();

    /** Returns at once. Calls {@link Slots#attach}, and in the end {@link Slots#opened} or {@link Slots#failed}. */
    void connect(Origin origin, Slots slots);
}
