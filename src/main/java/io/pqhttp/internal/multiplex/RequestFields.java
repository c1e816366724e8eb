package io.pqhttp.internal.multiplex;

import io.pqhttp.internal.exchange.Fields;
import io.pqhttp.internal.exchange.RequestHead;
import java.util.List;
import java.util.function.BiConsumer;

/** A request's fields as HTTP/2 and HTTP/3 send them, but for the case of their names (RFC 9113 section 8.2). */
public final class RequestFields {
    private RequestFields() {}

    /** {@code length} is -1 if it is not known. */
    public static void forEach(RequestHead head, long length, BiConsumer<String, String> out) {
        out.accept(":method", head.method().name());
        out.accept(":scheme", head.origin().scheme());
        out.accept(":authority", head.authority());
        out.accept(":path", head.target());
        List<String> fields = head.fields();
        for (int i = 0; i < fields.size(); i += 2) {
            String value = fields.get(i + 1).trim();
            if (isAllowed(fields.get(i), value)) {
                out.accept(fields.get(i), value);
            }
        }
        if (head.declares(length)) {
            out.accept("content-length", Long.toString(length));
        }
    }

    private static boolean isAllowed(String name, String value) {
        return !Fields.isHopByHop(name) && (!name.equalsIgnoreCase("TE") || value.equals("trailers"));
    }
}
