package io.pqhttp.internal.async;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Response bytes that wait for demand, in heap buffers that are never reused. Guarded by its own lock. */
final class Chunks {
    /** Smaller pieces share a buffer, so that a peer's tiny frames cannot multiply the memory that a window bounds. */
    private static final int SMALL = 512;

    private static final int SHARED = 4096;

    private final ArrayDeque<ByteBuffer> queue = new ArrayDeque<>(4);
    private volatile int size;

    boolean isEmpty() {
        return size == 0;
    }

    synchronized void add(ByteBuffer data) {
        int count = data.remaining();
        ByteBuffer last = queue.peekLast();
        if (last == null || last.capacity() - last.limit() < count) {
            last = ByteBuffer.allocate(last != null && count < SMALL ? SHARED : count)
                    .limit(0);
            queue.add(last);
            size = queue.size();
        }
        data.get(last.array(), last.limit(), count);
        last.limit(last.limit() + count);
    }

    synchronized @Nullable ByteBuffer poll() {
        ByteBuffer first = queue.poll();
        size = queue.size();
        return first;
    }

    synchronized void clear() {
        queue.clear();
        size = 0;
    }
}
