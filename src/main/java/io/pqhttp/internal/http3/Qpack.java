package io.pqhttp.internal.http3;

import io.pqhttp.internal.engine.jni.Huffman;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Field sections with no dynamic table (RFC 9204 section 4.5), which is what our SETTINGS allow a server. */
final class Qpack {
    record Field(String name, String value) {}

    private Qpack() {}

    static void putPrefix(ByteBuffer out) {
        out.putShort((short) 0);
    }

    /** As a literal that no intermediary may index, since it may be a credential. */
    static void put(ByteBuffer out, String name, String value) {
        String lower = name.toLowerCase(Locale.ROOT);
        int index = StaticTable.indexOf(lower);
        if (index >= 0) {
            putInteger(out, 0b0111_0000, 4, index);
        } else {
            putString(out, 0b0011_0000, 3, lower);
        }
        putString(out, 0, 7, value);
    }

    private static void putString(ByteBuffer out, int flags, int bits, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        putInteger(out, flags, bits, bytes.length);
        out.put(bytes);
    }

    private static void putInteger(ByteBuffer out, int flags, int bits, int value) {
        int full = (1 << bits) - 1;
        out.put((byte) (flags | Math.min(value, full)));
        for (int rest = value - full; rest >= 0; rest = rest > 0x7f ? rest >> 7 : -1) {
            out.put((byte) (rest > 0x7f ? rest | 0x80 : rest));
        }
    }

    /** Reads one section, a field at a time, so that its user can stop at a limit. */
    static final class Decoder {
        /** Enough for any length that a section can hold. */
        private static final int MAX_INTEGER_BITS = 28;

        private final ByteBuffer in;

        Decoder(ByteBuffer in) throws ProtocolException {
            this.in = in;
            if (take() != 0) {
                throw noTable();
            }
            integer(take(), 7);
        }

        Field next() throws ProtocolException {
            int first = take();
            if (first >> 6 == 0b11) {
                return entry(integer(first, 6));
            }
            if ((first & 0b1101_0000) == 0b0101_0000) {
                return new Field(entry(integer(first, 4)).name(), string(take(), 7));
            }
            if (first >> 5 == 0b001) {
                return new Field(string(first, 3), string(take(), 7));
            }
            throw noTable();
        }

        private static Field entry(int index) throws ProtocolException {
            if (index >= StaticTable.FIELDS.size()) {
                throw malformed();
            }
            return StaticTable.FIELDS.get(index);
        }

        private String string(int first, int bits) throws ProtocolException {
            int length = integer(first, bits);
            if (length > in.remaining()) {
                throw malformed();
            }
            byte[] bytes = new byte[length];
            in.get(bytes);
            byte[] text = (first & (1 << bits)) != 0 ? Huffman.decode(bytes) : bytes;
            if (text == null) {
                throw malformed();
            }
            return new String(text, StandardCharsets.ISO_8859_1);
        }

        private int integer(int first, int bits) throws ProtocolException {
            int full = (1 << bits) - 1;
            int value = first & full;
            boolean more = value == full;
            for (int shift = 0; more; shift += 7) {
                if (shift == MAX_INTEGER_BITS) {
                    throw malformed();
                }
                int next = take();
                value += (next & 0x7f) << shift;
                more = next > 0x7f;
            }
            return value;
        }

        private int take() throws ProtocolException {
            if (!in.hasRemaining()) {
                throw malformed();
            }
            return in.get() & 0xff;
        }

        private static ProtocolException malformed() {
            return new ProtocolException("its headers are not valid QPACK");
        }

        private static ProtocolException noTable() {
            return new ProtocolException("its headers refer to a dynamic table, which was not allowed");
        }
    }
}
