package io.pqhttp.support;

import io.pqhttp.testing.BulkInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** A stream that any thread can feed. */
public class Pipe extends BulkInputStream {
    private static final Object END = new Object();

    private final BlockingQueue<Object> items = new LinkedBlockingQueue<>();
    private Object current = ByteBuffer.allocate(0);

    public final void feed(ByteBuffer bytes) {
        items.add(bytes);
    }

    public final void feed(String text) {
        feed(ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8)));
    }

    public final void end() {
        items.add(END);
    }

    public final void fail(Throwable cause) {
        items.add(cause);
    }

    /** Comes before each wait for more. */
    protected void onEmpty() {}

    @Override
    public final int read(byte[] target, int offset, int length) throws IOException {
        while (length > 0 && current instanceof ByteBuffer buffer && !buffer.hasRemaining()) {
            onEmpty();
            try {
                current = items.take();
            } catch (InterruptedException e) {
                throw new InterruptedIOException();
            }
        }
        if (current instanceof Throwable failure) {
            throw Pending.rethrow(failure);
        }
        if (current instanceof ByteBuffer buffer) {
            int count = Math.min(length, buffer.remaining());
            buffer.get(target, offset, count);
            return count;
        }
        return -1;
    }
}
