package io.pqhttp.internal.engine;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * A few direct buffers for any number of threads. A thread waits if all are out, which takes more threads than can run
 * at once. So one that has a buffer must not block, run a user's code, or borrow another from the same pool.
 */
public final class BufferPool {
    static final int LIMIT = Math.max(16, 2 * Runtime.getRuntime().availableProcessors());

    private final AtomicReferenceArray<ByteBuffer> free = new AtomicReferenceArray<>(LIMIT);
    private final int bufferSize;
    /** These two change under this object's lock. */
    private volatile int waiters;

    private int made;

    public BufferPool(int bufferSize) {
        this.bufferSize = bufferSize;
    }

    public ByteBuffer borrow() {
        ByteBuffer buffer = poll(free);
        return buffer != null ? buffer : makeOrAwait();
    }

    /** The wait is short, so an interrupt is left for the caller. */
    private synchronized ByteBuffer makeOrAwait() {
        boolean interrupted = false;
        waiters++;
        try {
            ByteBuffer buffer;
            while ((buffer = poll(free)) == null && made == LIMIT) {
                try {
                    wait();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
            if (buffer == null) {
                buffer = ByteBuffer.allocateDirect(bufferSize);
                made++;
            }
            return buffer;
        } finally {
            waiters--;
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    public void giveBack(ByteBuffer buffer) {
        while (!offer(free, buffer)) {
            // There is room for every buffer, but other threads have moved it.
            Thread.onSpinWait();
        }
        if (waiters > 0) {
            synchronized (this) {
                notify();
            }
        }
    }

    static @Nullable ByteBuffer poll(AtomicReferenceArray<ByteBuffer> buffers) {
        for (int i = 0; i < buffers.length(); i++) {
            ByteBuffer buffer = buffers.get(i);
            if (buffer != null && buffers.compareAndSet(i, buffer, null)) {
                return buffer.clear();
            }
        }
        return null;
    }

    static boolean offer(AtomicReferenceArray<ByteBuffer> buffers, ByteBuffer buffer) {
        for (int i = 0; i < buffers.length(); i++) {
            if (buffers.get(i) == null && buffers.compareAndSet(i, null, buffer)) {
                return true;
            }
        }
        return false;
    }
}
