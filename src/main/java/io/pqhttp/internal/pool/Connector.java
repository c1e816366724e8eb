package io.pqhttp.internal.pool;

import io.pqhttp.internal.origin.Origin;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Makes connections for the pool. It owns DNS, proxies, and the choice of engine and protocol. */
public interface Connector {
    /** How many streams a new connection is taken to have, until one has told. */
    int expectedStreams();

    /**
     * Starts to open a connection, on any thread, and returns at once. Unless it throws, it calls
     * {@link PoolEntry#attach}, and {@link PoolEntry#onOpen} or {@link PoolEntry#onClosed} follows.
     */
    void connect(Origin origin, PoolEntry entry) throws IOException;

    /** Starts to find the addresses that a new connection would be spread over, and returns at once. */
    CompletableFuture<List<InetAddress>> lookUp(Origin origin);
}
