package io.pqhttp.internal.http3;

import io.pqhttp.internal.exchange.Fields;
import io.pqhttp.internal.multiplex.ResponseChecker;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** The frames of one response (RFC 9114 section 4.1). A failure says what is wrong, without the origin. */
final class ResponseParser extends FrameParser {
    /** What a field counts for beside its name and value (RFC 9114 section 4.2.2). */
    private static final int FIELD_OVERHEAD = 32;

    private final ResponseChecker response;
    private long fieldBytes;

    ResponseParser(ResponseChecker response) {
        this.response = response;
    }

    @Override
    protected void admit(long frame, long length) throws ProtocolException {
        if (frame == Wire.HEADERS && response.state() != ResponseChecker.State.AFTER_TRAILERS) {
            checkLimit(length);
        } else if (frame == Wire.DATA && response.state() == ResponseChecker.State.BODY) {
            response.requireRoomFor(length);
        } else {
            throw new ProtocolException("a frame of type " + frame + " is out of place");
        }
    }

    private static void checkLimit(long bytes) throws ProtocolException {
        if (bytes > Fields.MAX_RESPONSE_BYTES) {
            throw Fields.oversize();
        }
    }

    @Override
    protected void onFrame(long frame, ByteBuffer payload) throws ProtocolException {
        for (Qpack.Decoder decoder = new Qpack.Decoder(payload); payload.hasRemaining(); ) {
            Qpack.Field field = decoder.next();
            fieldBytes += field.name().length() + field.value().length() + FIELD_OVERHEAD;
            checkLimit(fieldBytes);
            response.onField(field.name(), field.value());
        }
        response.onFieldsEnd();
    }

    @Override
    protected void onData(ByteBuffer piece) throws ProtocolException {
        response.onData(piece);
    }

    /** The stream has ended. Throws unless the response is whole. */
    void finish() throws ProtocolException {
        response.onEnd();
        if (!isBetweenFrames()) {
            throw new ProtocolException("it ended inside a frame");
        }
    }
}
