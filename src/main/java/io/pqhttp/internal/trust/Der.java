package io.pqhttp.internal.trust;

import java.nio.ByteBuffer;

/** Takes elements of ASN.1's DER off a buffer, for which the JDK has no public class. */
final class Der {
    static final int SEQUENCE = 0x30;

    private static final byte INDEFINITE_LENGTH = (byte) 0x80;
    private static final int MAX_LENGTH_BYTES = 3;

    private Der() {}

    static final class MalformedException extends Exception {
        private static final long serialVersionUID = 1L;
    }

    static boolean startsWith(ByteBuffer in, int tag) {
        return in.hasRemaining() && Byte.toUnsignedInt(in.get(in.position())) == tag;
    }

    /** The next element, whole. */
    static ByteBuffer element(ByteBuffer in, int tag) throws MalformedException {
        int start = in.position();
        content(in, tag);
        return in.slice(start, in.position() - start);
    }

    /** The next element, without its tag and length. */
    static ByteBuffer content(ByteBuffer in, int tag) throws MalformedException {
        if (!startsWith(in, tag)) {
            throw new MalformedException();
        }
        return content(in);
    }

    /** The same for an element of any tag. */
    static ByteBuffer content(ByteBuffer in) throws MalformedException {
        if (in.remaining() < 2) {
            throw new MalformedException();
        }
        in.get();
        int first = in.get();
        int lengthBytes = first < 0 ? first & 0x7f : 0;
        if (first == INDEFINITE_LENGTH || lengthBytes > Math.min(MAX_LENGTH_BYTES, in.remaining())) {
            throw new MalformedException();
        }
        int length = Math.max(first, 0);
        for (int i = 0; i < lengthBytes; i++) {
            length = length << 8 | Byte.toUnsignedInt(in.get());
        }
        if (length > in.remaining()) {
            throw new MalformedException();
        }
        in.position(in.position() + length);
        return in.slice(in.position() - length, length);
    }
}
