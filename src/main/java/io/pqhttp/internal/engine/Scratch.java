package io.pqhttp.internal.engine;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * The direct buffers through which bytes cross JNI, shared by all clients. One is borrowed for a single read or write
 * and never held across a wait or a user's code, so the number in use follows the busy threads and not the connections.
 */
public final class Scratch {
    /** Eight full TLS records. */
    public static final int SIZE = 128 * 1024;

    private static final AtomicReferenceArray<ByteBuffer> FREE = new AtomicReferenceArray<>(64);

    private Scratch() {}

    public static ByteBuffer borrow() {
        for (int i = 0; i < FREE.length(); i++) {
            ByteBuffer buffer = FREE.get(i);
            if (buffer != null && FREE.compareAndSet(i, buffer, null)) {
                return buffer.clear();
            }
        }
        return ByteBuffer.allocateDirect(SIZE);
    }

    public static void giveBack(ByteBuffer buffer) {
        for (int i = 0; i < FREE.length(); i++) {
            if (FREE.get(i) == null && FREE.compareAndSet(i, null, buffer)) {
                return;
            }
        }
    }
}
