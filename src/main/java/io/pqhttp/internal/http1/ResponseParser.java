package io.pqhttp.internal.http1;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.exchange.Fields;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpFullResponse;

/** Reads one HTTP/1.x response (RFC 9112) from bytes that may be split anywhere. It belongs to one thread at a time. */
public final class ResponseParser {
    public static final int MAX_INTERIM_RESPONSES = 64;
    public static final int MAX_CHUNK_LINE = 16 * 1024;

    private static final String PREFIX = "HTTP/1.";

    /** Takes what is parsed. */
    public interface Sink {
        void onContinue();

        void onHead(SdkHttpFullResponse.Builder response);

        /** The bytes between position and limit, of which there are some, are valid during the call. */
        void onData(ByteBuffer data);
    }

    /** The request, as far as it changes the framing of its response. */
    public enum Kind {
        ORDINARY,
        HEAD,
        /** Done at the end of the head, since a tunnel follows or the connection is given up. */
        CONNECT
    }

    private enum State {
        STATUS_LINE,
        FIELDS,
        COUNTED_BODY,
        BODY_TO_CLOSE,
        CHUNK_SIZE,
        CHUNK_DATA,
        CHUNK_END,
        TRAILERS,
        DONE
    }

    private final Kind kind;
    private final Sink sink;
    private State state = State.STATUS_LINE;
    private byte[] line = new byte[128];
    private int lineLength;
    private int fieldBudget = Fields.MAX_RESPONSE_BYTES;
    private int interimResponses;
    private @Nullable ResponseHead head;
    private boolean started;
    private boolean keepAlive;
    private long remaining;
    private long bodyBytes;

    public ResponseParser(Kind kind, Sink sink) {
        this.kind = kind;
        this.sink = sink;
    }

    public boolean hasStarted() {
        return started;
    }

    public boolean isDone() {
        return state == State.DONE;
    }

    /** Whether the response lets another follow on the connection. */
    public boolean keepsAlive() {
        return keepAlive;
    }

    long keepAliveTimeout() {
        return head == null ? Clock.NEVER : head.keepAliveTimeout();
    }

    /** Takes all of {@code in}, but for what follows the end of the response. */
    public void parse(ByteBuffer in) throws ProtocolException {
        started |= in.hasRemaining();
        while (in.hasRemaining() && state != State.DONE) {
            if (state == State.COUNTED_BODY || state == State.CHUNK_DATA || state == State.BODY_TO_CLOSE) {
                passBody(in);
            } else if (takeLine(in)) {
                onLine();
                lineLength = 0;
            }
        }
    }

    /** The peer has closed. {@code authenticated} is false when that came without close_notify. */
    public void onClose(boolean authenticated) throws IOException {
        if (state == State.BODY_TO_CLOSE && authenticated) {
            state = State.DONE;
        } else if (state == State.BODY_TO_CLOSE) {
            throw new ProtocolException("it has no length and ended without close_notify, so it may be cut short");
        } else if (state == State.COUNTED_BODY) {
            throw new ProtocolException(
                    "it was cut short after " + bodyBytes + " of " + (bodyBytes + remaining) + " body bytes");
        } else if (state == State.STATUS_LINE || state == State.FIELDS) {
            throw new ProtocolException("it was cut short in its headers");
        } else if (state != State.DONE) {
            throw new ProtocolException("it was cut short after " + bodyBytes + " body bytes, before its last chunk");
        }
    }

    private void passBody(ByteBuffer in) {
        int limit = in.limit();
        int count = (int) Math.min(in.remaining(), remaining);
        int end = in.position() + count;
        sink.onData(in.limit(end));
        in.limit(limit).position(end);
        bodyBytes += count;
        remaining -= count;
        if (remaining == 0) {
            state = state == State.CHUNK_DATA ? State.CHUNK_END : State.DONE;
        }
    }

    /** Returns whether {@link #line} is now whole, without its ending, which may be a bare LF (section 2.2). */
    private boolean takeLine(ByteBuffer in) throws ProtocolException {
        int end = in.position();
        int limit = in.limit();
        while (end < limit && in.get(end) != '\n') {
            end++;
        }
        boolean whole = end < limit;
        int count = end - in.position() + (whole ? 1 : 0);
        charge(count);
        if (lineLength + count > line.length) {
            line = Arrays.copyOf(line, Math.max(lineLength + count, line.length * 2));
        }
        in.get(line, lineLength, count);
        lineLength += count;
        if (whole) {
            lineLength -= lineLength > 1 && line[lineLength - 2] == '\r' ? 2 : 1;
        } else if (state == State.STATUS_LINE && line[0] != '\r' && !startsLikeHttp()) {
            // A peer that speaks something else may never send a line ending.
            throw notHttp();
        }
        return whole;
    }

    private void charge(int count) throws ProtocolException {
        if (state == State.CHUNK_SIZE || state == State.CHUNK_END) {
            if (count > MAX_CHUNK_LINE - lineLength) {
                throw new ProtocolException("a chunk's size line passes the limit of " + MAX_CHUNK_LINE + " bytes");
            }
        } else {
            fieldBudget -= count;
            if (fieldBudget < 0) {
                throw Fields.oversize();
            }
        }
    }

    private void onLine() throws ProtocolException {
        switch (state) {
            case STATUS_LINE -> onStatusLine();
            case FIELDS -> onFieldLine();
            case CHUNK_SIZE -> onChunkSize();
            case CHUNK_END -> {
                if (lineLength != 0) {
                    throw new ProtocolException("a chunk is longer than its stated size");
                }
                state = State.CHUNK_SIZE;
            }
            // The SDK has no place for trailers.
            default -> state = lineLength == 0 ? State.DONE : State.TRAILERS;
        }
    }

    private boolean startsLikeHttp() {
        for (int i = 0; i < Math.min(lineLength, PREFIX.length()); i++) {
            if (line[i] != PREFIX.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private ProtocolException notHttp() {
        return new ProtocolException("it does not start with an HTTP/1.x status line, but with "
                + Text.quote(new String(line, 0, Math.min(lineLength, 24), StandardCharsets.ISO_8859_1)));
    }

    private void onStatusLine() throws ProtocolException {
        if (lineLength == 0) {
            return;
        }
        // "HTTP/1.1 200", and then a reason or nothing. Section 4 allows any run of white space between them.
        int start = 8;
        while (start < lineLength && isBlank(line[start])) {
            start++;
        }
        int end = start + 3;
        int status = start > 8 && lineLength >= end && startsLikeHttp() ? digits(start, end) : -1;
        if (status < 100 || digits(7, 8) < 0 || (lineLength > end && !isBlank(line[end]))) {
            throw notHttp();
        }
        head = new ResponseHead(line[7] == '0', status, text(end));
        state = State.FIELDS;
    }

    private int digits(int from, int to) {
        int value = 0;
        for (int i = from; i < to; i++) {
            if (line[i] < '0' || line[i] > '9') {
                return -1;
            }
            value = value * 10 + line[i] - '0';
        }
        return value;
    }

    private void onFieldLine() throws ProtocolException {
        ResponseHead current = Objects.requireNonNull(head);
        if (lineLength == 0) {
            current.finish();
            onHead(current);
        } else if (isBlank(line[0])) {
            current.fold(text(0));
        } else {
            int colon = 0;
            while (colon < lineLength && line[colon] != ':') {
                colon++;
            }
            String name = new String(line, 0, colon, StandardCharsets.ISO_8859_1);
            // Two readers could disagree on a framing field with white space before its colon (section 5.1).
            String bare = name.stripTrailing();
            name = bare.equalsIgnoreCase("Content-Length") || bare.equalsIgnoreCase("Transfer-Encoding") ? name : bare;
            if (colon == lineLength || !Fields.isResponseName(name)) {
                throw new ProtocolException("a header line has no valid name and colon");
            }
            current.add(name, text(colon + 1));
        }
    }

    /** The rest of the line, trimmed. */
    private String text(int from) throws ProtocolException {
        int start = from;
        int end = lineLength;
        while (start < end && isBlank(line[start])) {
            start++;
        }
        while (end > start && isBlank(line[end - 1])) {
            end--;
        }
        for (int i = start; i < end; i++) {
            if (line[i] == 0 || line[i] == '\r') {
                throw new ProtocolException("a line holds a NUL or a stray carriage return");
            }
        }
        return new String(line, start, end - start, StandardCharsets.ISO_8859_1);
    }

    private static boolean isBlank(byte b) {
        return b == ' ' || b == '\t';
    }

    private void onHead(ResponseHead complete) throws ProtocolException {
        int status = complete.status();
        if (status < 200) {
            onInterim(status);
            return;
        }
        // Section 6.3, in its order.
        keepAlive = complete.keepsAlive();
        if (kind != Kind.ORDINARY || status == 204 || status == 304) {
            state = State.DONE;
        } else if (complete.isChunked()) {
            state = State.CHUNK_SIZE;
        } else if (complete.length() >= 0) {
            remaining = complete.length();
            state = remaining == 0 ? State.DONE : State.COUNTED_BODY;
        } else {
            keepAlive = false;
            remaining = Long.MAX_VALUE;
            state = State.BODY_TO_CLOSE;
        }
        sink.onHead(complete.response());
    }

    private void onInterim(int status) throws ProtocolException {
        if (status == 101) {
            throw new ProtocolException("it switches protocols, which is not supported");
        }
        if (++interimResponses > MAX_INTERIM_RESPONSES) {
            throw new ProtocolException("it passes the limit of " + MAX_INTERIM_RESPONSES + " interim responses");
        }
        state = State.STATUS_LINE;
        if (status == 100) {
            sink.onContinue();
        }
    }

    private void onChunkSize() throws ProtocolException {
        long size = 0;
        int end = 0;
        for (; end < lineLength && Character.digit(line[end], 16) >= 0; end++) {
            if (size > Long.MAX_VALUE >> 4) {
                throw new ProtocolException("a chunk's size is too large");
            }
            size = size * 16 + Character.digit(line[end], 16);
        }
        if (end == 0 || (end < lineLength && !isExtension(text(end)))) {
            throw new ProtocolException("a chunk's size is not a hexadecimal number");
        }
        remaining = size;
        state = size == 0 ? State.TRAILERS : State.CHUNK_DATA;
    }

    private static boolean isExtension(String rest) {
        return rest.isEmpty() || rest.charAt(0) == ';';
    }
}
