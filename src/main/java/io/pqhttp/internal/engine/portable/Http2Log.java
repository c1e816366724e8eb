package io.pqhttp.internal.engine.portable;

import io.netty.util.AsciiString;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes the log of {@code Http2Session}. */
final class Http2Log {
    private static final int EVENT_BYTES = 4 * Integer.BYTES;

    private @Nullable ByteBuffer log;

    void add(int type, int stream, int a, int b) {
        reserve(EVENT_BYTES).putInt(type).putInt(stream).putInt(a).putInt(b);
    }

    void add(int type, int stream, CharSequence first, CharSequence second) {
        add(type, stream, first.length(), second.length());
        put(AsciiString.of(first));
        put(AsciiString.of(second));
    }

    private void put(AsciiString text) {
        reserve(text.length()).put(text.array(), text.arrayOffset(), text.length());
    }

    private ByteBuffer reserve(int size) {
        if (log == null) {
            log = ByteBuffer.allocate(Math.max(size, 512));
        } else if (log.remaining() < size) {
            log = ByteBuffer.allocate(2 * (log.position() + size)).put(log.flip());
        }
        return log;
    }

    byte @Nullable [] take() {
        byte[] taken = log == null ? null : Arrays.copyOf(log.array(), log.position());
        log = null;
        return taken;
    }
}
