package io.pqhttp.internal.http3;

import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.exchange.Fields;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The frames of one response, held to RFC 9114 section 4.1. A failure says what is wrong, without the origin. */
final class ResponseParser extends FrameParser {
    /** What a field counts for beside its name and value (RFC 9114 section 4.2.2). */
    private static final int FIELD_OVERHEAD = 32;

    private static final Set<String> HOP_BY_HOP =
            Set.of("connection", "keep-alive", "proxy-connection", "transfer-encoding", "upgrade");

    /** Hears only of blocks that are whole and sound. */
    interface Listener {
        void onField(String name, String value);

        void onFieldsEnd();

        void onData(ByteBuffer data);
    }

    private enum State {
        HEAD,
        BODY,
        AFTER_TRAILERS
    }

    private final boolean headRequest;
    private final Listener listener;
    private State state = State.HEAD;
    private long fieldBytes;
    /** The length that the body must have, or -1. */
    private long expected = -1;

    private long received;

    ResponseParser(boolean headRequest, Listener listener) {
        this.headRequest = headRequest;
        this.listener = listener;
    }

    /** Of the body. */
    long received() {
        return received;
    }

    @Override
    protected void admit(long frame, long length) throws ProtocolException {
        if (frame == Wire.HEADERS && state != State.AFTER_TRAILERS) {
            checkLimit(length);
        } else if (frame != Wire.DATA || state != State.BODY) {
            throw new ProtocolException("a frame of type " + frame + " is out of place");
        } else if (expected >= 0 && length > expected - received) {
            throw new ProtocolException("its body is longer than " + expected + " bytes");
        }
    }

    private static void checkLimit(long bytes) throws ProtocolException {
        if (bytes > Fields.MAX_RESPONSE_BYTES) {
            throw new ProtocolException("its headers pass the limit of " + Fields.MAX_RESPONSE_BYTES + " bytes");
        }
    }

    @Override
    protected void onFrame(long frame, ByteBuffer payload) throws ProtocolException {
        List<Qpack.Field> fields = new ArrayList<>();
        for (Qpack.Decoder decoder = new Qpack.Decoder(payload); payload.hasRemaining(); ) {
            Qpack.Field field = decoder.next();
            fieldBytes += field.name().length() + field.value().length() + FIELD_OVERHEAD;
            checkLimit(fieldBytes);
            if (!(state == State.HEAD && fields.isEmpty())) {
                checkSyntax(field);
            }
            fields.add(field);
        }
        if (state == State.HEAD) {
            onHead(fields);
        } else {
            state = State.AFTER_TRAILERS;
        }
    }

    private static void checkSyntax(Qpack.Field field) throws ProtocolException {
        String name = field.name();
        if (name.isEmpty()
                || !name.chars().allMatch(c -> Fields.isTokenChar(c) && !Character.isUpperCase(c))
                || HOP_BY_HOP.contains(name)
                || field.value().chars().anyMatch(c -> c == '\r' || c == '\n' || c == 0)) {
            throw new ProtocolException("its header " + Text.quote(name) + " is not allowed, or has a bad value");
        }
    }

    private void onHead(List<Qpack.Field> fields) throws ProtocolException {
        boolean hasStatus = !fields.isEmpty() && fields.get(0).name().equals(":status");
        long status = hasStatus && fields.get(0).value().length() == 3
                ? Text.parseNumber(fields.get(0).value())
                : -1;
        if (status < 100 || status == 101) {
            throw new ProtocolException("it does not start with a valid status");
        }
        if (status >= 200) {
            state = State.BODY;
            long stated = statedLength(fields);
            expected = headRequest || status == 204 || status == 304 ? 0 : stated;
        }
        fields.forEach(field -> listener.onField(field.name(), field.value()));
        listener.onFieldsEnd();
    }

    private static long statedLength(List<Qpack.Field> fields) throws ProtocolException {
        long stated = -1;
        for (Qpack.Field field : fields) {
            if (field.name().equals("content-length")) {
                long length = Text.parseNumber(field.value());
                if (length < 0 || (stated >= 0 && length != stated)) {
                    throw new ProtocolException("its content-length is invalid or conflicts with another");
                }
                stated = length;
            }
        }
        return stated;
    }

    @Override
    protected void onData(ByteBuffer piece) {
        received += piece.remaining();
        listener.onData(piece);
    }

    /** The stream has ended. Throws unless the response is whole. */
    void finish() throws ProtocolException {
        if (state == State.HEAD) {
            throw new ProtocolException("it ended before its headers");
        }
        if (received < expected) {
            throw new ProtocolException("it ended after " + received + " of " + expected + " bytes");
        }
        if (!isBetweenFrames()) {
            throw new ProtocolException("it ended inside a frame");
        }
    }
}
