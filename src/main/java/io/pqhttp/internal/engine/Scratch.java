package io.pqhttp.internal.engine;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * The direct buffers through which bytes cross JNI, shared by all clients. One is borrowed for a single read or write.
 * {@link #borrow} is for loops, which may need several at once and never wait, so their number follows the loops.
 */
public final class Scratch {
    /** Eight full TLS records. */
    public static final int SIZE = 128 * 1024;

    /** For HTTP/1.1, whose I/O any number of callers' threads may do. */
    public static final BufferPool FOR_CALLERS = new BufferPool(SIZE);

    private static final AtomicReferenceArray<ByteBuffer> FREE = new AtomicReferenceArray<>(64);

    private Scratch() {}

    public static ByteBuffer borrow() {
        ByteBuffer buffer = BufferPool.poll(FREE);
        return buffer != null ? buffer : ByteBuffer.allocateDirect(SIZE);
    }

    public static void giveBack(ByteBuffer buffer) {
        BufferPool.offer(FREE, buffer);
    }
}
