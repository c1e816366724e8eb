package io.pqhttp.support;

import io.pqhttp.testing.BulkInputStream;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * A request body for either client.
 *
 * @param length what it claims to have, or -1
 * @param blocks whether its stream may block, and so needs a thread of its own in the async client
 */
public record Body(long length, Supplier<InputStream> source, boolean blocks) {
    public static Body of(byte[] bytes) {
        return new Body(bytes.length, () -> new ByteArrayInputStream(bytes), false);
    }

    public static Body of(String text) {
        return of(text.getBytes(StandardCharsets.UTF_8));
    }

    public static Body streaming(InputStream stream) {
        return new Body(-1, () -> stream, true);
    }

    /** Zeroes without end, counted as they are taken. */
    public static Body endless(AtomicLong taken) {
        InputStream zeroes = new BulkInputStream() {
            @Override
            public int read(byte[] target, int offset, int length) {
                taken.addAndGet(length);
                return length;
            }
        };
        return new Body(-1, () -> zeroes, false);
    }

    public static byte[] random(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }

    public Body claiming(long claimed) {
        return new Body(claimed, source, blocks);
    }
}
