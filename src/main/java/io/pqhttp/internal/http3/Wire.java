package io.pqhttp.internal.http3;

import java.nio.ByteBuffer;
import java.util.List;

/** The numbers of RFC 9114, and the variable-length integers that carry them (RFC 9000 section 16). */
final class Wire {
    static final int DATA = 0;
    static final int HEADERS = 1;
    static final int SETTINGS = 4;
    static final int GOAWAY = 7;

    static final int CONTROL_STREAM = 0;
    static final int PUSH_STREAM = 1;

    static final int MAX_FIELD_SECTION_SIZE = 6;

    static final int NO_ERROR = 0x100;
    static final int GENERAL_PROTOCOL_ERROR = 0x101;
    static final int REQUEST_REJECTED = 0x10b;
    static final int REQUEST_CANCELLED = 0x10c;

    private static final List<String> ERROR_NAMES = List.of(("NO_ERROR GENERAL_PROTOCOL_ERROR INTERNAL_ERROR"
                    + " STREAM_CREATION_ERROR CLOSED_CRITICAL_STREAM FRAME_UNEXPECTED FRAME_ERROR EXCESSIVE_LOAD ID_ERROR"
                    + " SETTINGS_ERROR MISSING_SETTINGS REQUEST_REJECTED REQUEST_CANCELLED REQUEST_INCOMPLETE"
                    + " MESSAGE_ERROR CONNECT_ERROR VERSION_FALLBACK")
            .split(" ", -1));

    private Wire() {}

    /** Frames of any other type are for extensions, and are skipped. Those of HTTP/2 alone are errors. */
    static boolean isDefined(long type) {
        return type <= 9 || type == 0xd;
    }

    static String errorName(long code) {
        long index = code - NO_ERROR;
        return index >= 0 && index < ERROR_NAMES.size() ? "H3_" + ERROR_NAMES.get((int) index) : "error " + code;
    }

    /** Always in four bytes, so that a length can be filled in afterwards. {@code value} is below 2^30. */
    static int fourBytes(int value) {
        return 0x8000_0000 | value;
    }

    /** Reads an integer that may come a byte at a time. */
    static final class Varint {
        private long value;
        private int missing;

        /** -1 if {@code in} ended first. */
        long read(ByteBuffer in) {
            while (in.hasRemaining()) {
                int next = in.get() & 0xff;
                value = missing == 0 ? next & 0x3f : (value << 8) | next;
                missing = (missing == 0 ? 1 << (next >> 6) : missing) - 1;
                if (missing == 0) {
                    return value;
                }
            }
            return -1;
        }

        boolean isMidway() {
            return missing > 0;
        }
    }
}
