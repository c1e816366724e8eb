package io.pqhttp.internal.engine.jni;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The forms in which text and lists cross JNI. A list is each item's length as a big-endian int, then its bytes. */
public final class Bytes {
    private Bytes() {}

    static byte[] of(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    static byte @Nullable [] orNull(@Nullable String text) {
        return text == null ? null : of(text);
    }

    static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    public static byte[] join(List<byte[]> items) {
        int size = 0;
        for (byte[] item : items) {
            size += Integer.BYTES + item.length;
        }
        ByteBuffer list = ByteBuffer.allocate(size);
        for (byte[] item : items) {
            list.putInt(item.length).put(item);
        }
        return list.array();
    }

    public static List<byte[]> split(byte[] list) {
        List<byte[]> items = new ArrayList<>();
        for (ByteBuffer rest = ByteBuffer.wrap(list); rest.hasRemaining(); ) {
            byte[] item = new byte[rest.getInt()];
            rest.get(item);
            items.add(item);
        }
        return items;
    }
}
