package io.pqhttp.internal.http2;

import io.pqhttp.internal.exchange.RequestHead;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Lists a request's fields for nghttp2, which lowers the case of their names (RFC 9113 section 8.2). */
final class FieldEncoder {
    private static final String[] HOP_BY_HOP = {"Connection", "Keep-Alive", "Proxy-Connection", "Upgrade"};

    private FieldEncoder() {}

    /** {@code length} is -1 if it is not known. */
    static void put(ByteBuffer out, RequestHead head, long length) {
        put(out, ":method", head.method().name());
        put(out, ":scheme", head.origin().scheme());
        put(out, ":authority", head.authority());
        put(out, ":path", head.target());
        List<String> fields = head.fields();
        for (int i = 0; i < fields.size(); i += 2) {
            String value = fields.get(i + 1).trim();
            if (isAllowed(fields.get(i), value)) {
                put(out, fields.get(i), value);
            }
        }
        if (length > 0 || (length == 0 && (head.statedLength() == 0 || head.usuallyHasBody()))) {
            put(out, "content-length", Long.toString(length));
        }
    }

    private static boolean isAllowed(String name, String value) {
        for (String forbidden : HOP_BY_HOP) {
            if (forbidden.equalsIgnoreCase(name)) {
                return false;
            }
        }
        return !name.equalsIgnoreCase("TE") || value.equals("trailers");
    }

    private static void put(ByteBuffer out, String name, String value) {
        byte[] nameBytes = name.getBytes(StandardCharsets.ISO_8859_1);
        byte[] valueBytes = value.getBytes(StandardCharsets.UTF_8);
        out.putInt(nameBytes.length).put(nameBytes).putInt(valueBytes.length).put(valueBytes);
    }
}
