package io.pqhttp.internal.http3;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Splits a stream into frames (RFC 9114 section 7.1), whatever pieces it comes in. It never sees a session. */
abstract class FrameParser {
    private final Wire.Varint varint = new Wire.Varint();
    private long type = -1;
    /** Of the payload, or -1 before its length is known. */
    private long left = -1;

    private @Nullable ByteBuffer gathered;

    /** For a type that RFC 9114 defines. Throws unless it may come here, and for all but DATA be held in memory. */
    protected abstract void admit(long frame, long length) throws ProtocolException;

    protected abstract void onFrame(long frame, ByteBuffer payload) throws ProtocolException;

    /** A piece of a DATA frame, which is good for this call alone. */
    protected void onData(ByteBuffer piece) throws ProtocolException {}

    void parse(ByteBuffer in) throws ProtocolException {
        while (in.hasRemaining()) {
            if (type < 0) {
                type = varint.read(in);
            } else if (left < 0) {
                begin(varint.read(in));
            } else {
                take(in);
            }
            if (left == 0) {
                end();
            }
        }
    }

    private void begin(long length) throws ProtocolException {
        left = length;
        if (length >= 0 && Wire.isDefined(type)) {
            admit(type, length);
            gathered = type == Wire.DATA ? null : ByteBuffer.allocate((int) length);
        }
    }

    private void take(ByteBuffer in) throws ProtocolException {
        int limit = in.limit();
        int end = in.position() + (int) Math.min(left, in.remaining());
        left -= in.limit(end).remaining();
        if (gathered != null) {
            gathered.put(in);
        } else if (type == Wire.DATA) {
            onData(in);
        }
        in.limit(limit).position(end);
    }

    private void end() throws ProtocolException {
        if (gathered != null) {
            onFrame(type, gathered.flip());
        }
        gathered = null;
        type = -1;
        left = -1;
    }

    final boolean isBetweenFrames() {
        return type < 0 && !varint.isMidway();
    }
}
