package io.pqhttp.internal.engine.portable;

import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.engine.TransportException;
import java.nio.ByteBuffer;

/** A socket, or a TLS connection over another layer. It belongs to its channel's owner. */
interface Layer {
    /** An idle layer keeps a buffer up to this size. */
    int KEPT_BYTES = 4096;

    /**
     * Adds to {@code target} what has come, and returns the count, or {@link Channel#END} or {@link Channel#CUT}. Zero
     * means that the socket has to say more first.
     */
    int read(ByteBuffer target) throws TransportException;

    /** Takes all that remains of {@code source}. It waits in the socket's queue until that is flushed. */
    void write(ByteBuffer source) throws TransportException;

    /** Frees what a large transfer left behind, here and below. */
    void trim();
}
