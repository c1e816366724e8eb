package io.pqhttp.internal.http3;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.function.LongConsumer;

/**
 * A stream that the server opens (RFC 9114 section 6.2). Only its control stream says anything that a client with no
 * dynamic table and no push needs, and the others are skipped.
 */
final class ServerStreamParser extends FrameParser {
    private static final int MAX_FRAME_BYTES = 16 * 1024;

    private final Wire.Varint kindReader = new Wire.Varint();
    private final LongConsumer onGoaway;
    private long kind = -1;
    private boolean hasSettings;

    /** {@code onGoaway} gets the first stream that the server will not process. */
    ServerStreamParser(LongConsumer onGoaway) {
        this.onGoaway = onGoaway;
    }

    @Override
    void parse(ByteBuffer in) throws ProtocolException {
        if (kind < 0) {
            kind = kindReader.read(in);
        }
        if (kind == Wire.PUSH_STREAM) {
            throw new ProtocolException("it pushed a response, which was not allowed");
        }
        if (kind == Wire.CONTROL_STREAM) {
            super.parse(in);
        }
    }

    @Override
    protected void admit(long frame, long length) throws ProtocolException {
        if (frame != (hasSettings ? Wire.GOAWAY : Wire.SETTINGS)) {
            throw new ProtocolException("a frame of type " + frame + " is out of place on its control stream");
        }
        if (length > MAX_FRAME_BYTES) {
            throw new ProtocolException("a control frame passes the limit of " + MAX_FRAME_BYTES + " bytes");
        }
    }

    @Override
    protected void onFrame(long frame, ByteBuffer payload) throws ProtocolException {
        hasSettings = true;
        if (frame == Wire.GOAWAY) {
            long id = new Wire.Varint().read(payload);
            if (id < 0 || id % 4 != 0 || payload.hasRemaining()) {
                throw new ProtocolException("its GOAWAY names no request stream");
            }
            onGoaway.accept(id);
        }
    }

    /** The stream has ended or been reset. */
    void finish() throws ProtocolException {
        if (kind == Wire.CONTROL_STREAM) {
            throw new ProtocolException("it closed its control stream");
        }
    }
}
