package io.pqhttp.internal.http1;

import io.pqhttp.internal.exchange.Fields;
import io.pqhttp.internal.exchange.RequestBody;
import io.pqhttp.internal.exchange.RequestHead;
import io.pqhttp.internal.net.Proxy;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a request in HTTP/1.1 form. */
final class RequestEncoder {
    /** A request can be sent again on another connection until this much of its body has gone. */
    private static final int KEEP_LIMIT = 128 * 1024;

    private static final byte[] CRLF = {'\r', '\n'};
    private static final byte[] LAST_CHUNK = {'0', '\r', '\n', '\r', '\n'};
    /** A size line, its ending, the chunk's ending and the last chunk. */
    private static final int CHUNK_OVERHEAD = 8 + 2 + 2 + LAST_CHUNK.length;

    private RequestEncoder() {}

    /** A {@code length} of -1 announces chunks. */
    static void putHead(ByteBuffer out, RequestHead head, long length, @Nullable Proxy forwarder) {
        StringBuilder text =
                new StringBuilder(1024).append(head.method().name()).append(' ');
        if (forwarder != null) {
            text.append(head.origin());
        }
        text.append(head.target()).append(" HTTP/1.1\r\nHost: ").append(head.authority());
        List<String> fields = head.fields();
        for (int i = 0; i < fields.size(); i += 2) {
            text.append("\r\n").append(fields.get(i)).append(": ").append(fields.get(i + 1));
        }
        if (forwarder != null && forwarder.authorization() != null) {
            text.append("\r\nProxy-Authorization: ").append(forwarder.authorization());
        }
        if (length < 0) {
            text.append("\r\nTransfer-Encoding: ").append(codings(head));
        } else if (head.declares(length)) {
            text.append("\r\nContent-Length: ").append(length);
        }
        out.put(text.append("\r\n\r\n").toString().getBytes(StandardCharsets.UTF_8));
    }

    private static String codings(RequestHead head) {
        String given = head.transferEncoding();
        if (given == null || given.isBlank()) {
            return "chunked";
        }
        return Fields.lists(given, "chunked") ? given : given + ", chunked";
    }

    /** Adds as much of the body as there is and as fits. */
    static void putBody(ByteBuffer out, RequestBody body, boolean chunked) {
        int count = (int) Math.min(body.available(), out.remaining() - (chunked ? CHUNK_OVERHEAD : 0));
        if (!chunked) {
            body.transfer(out, count, KEEP_LIMIT);
            return;
        }
        if (count > 0) {
            out.put(Integer.toHexString(count).getBytes(StandardCharsets.US_ASCII))
                    .put(CRLF);
            body.transfer(out, count, KEEP_LIMIT);
            out.put(CRLF);
        }
        if (body.isAllTaken()) {
            out.put(LAST_CHUNK);
        }
    }
}
