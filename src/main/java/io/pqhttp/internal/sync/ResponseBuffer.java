package io.pqhttp.internal.sync;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Response bytes on their way to a reader: straight into its array while it waits, and the rest held for later. */
final class ResponseBuffer {
    private byte[] held = new byte[0];
    private int start;
    private int end;

    private byte @Nullable [] target;
    private int offset;
    private int room;
    private int filled;

    int size() {
        return end - start;
    }

    /** Whether a reader has something. */
    boolean hasData() {
        return filled > 0 || start < end;
    }

    /** Starts a read, with what is held. */
    void aim(byte[] array, int from, int length) {
        target = array;
        offset = from;
        room = length;
        filled = Math.min(length, size());
        System.arraycopy(held, start, array, from, filled);
        start += filled;
    }

    /** Ends a read, and returns how much it got. */
    int take() {
        int count = filled;
        target = null;
        filled = 0;
        return count;
    }

    void add(ByteBuffer data) {
        if (target != null) {
            int count = Math.min(room - filled, data.remaining());
            data.get(target, offset + filled, count);
            filled += count;
        }
        if (start == end) {
            discard();
        }
        int rest = data.remaining();
        if (rest > held.length - end) {
            held = Arrays.copyOf(held, Math.max(end + rest, 2 * end));
        }
        data.get(held, end, rest);
        end += rest;
    }

    void discard() {
        start = 0;
        end = 0;
    }
}
