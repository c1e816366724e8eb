package io.pqhttp.internal.http2;

import io.pqhttp.internal.engine.Http2Session;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** A cursor over the events that a session logged, in the format of crt-native's http2/session.h. */
final class EventLog {
    /** RFC 9113 section 7. */
    private static final String[] ERROR_NAMES = {
        "NO_ERROR", "PROTOCOL_ERROR", "INTERNAL_ERROR", "FLOW_CONTROL_ERROR", "SETTINGS_TIMEOUT", "STREAM_CLOSED",
        "FRAME_SIZE_ERROR", "REFUSED_STREAM", "CANCEL", "COMPRESSION_ERROR", "CONNECT_ERROR", "ENHANCE_YOUR_CALM",
        "INADEQUATE_SECURITY", "HTTP_1_1_REQUIRED"
    };

    static final int NO_ERROR = 0;
    static final int REFUSED_STREAM = 7;

    int type;
    int stream;

    /** Their meaning depends on the type. */
    private int a;

    private int b;

    private final byte[] bytes;
    private final ByteBuffer log;
    private int text;

    EventLog(byte[] bytes) {
        this.bytes = bytes;
        log = ByteBuffer.wrap(bytes);
    }

    boolean next() {
        if (!log.hasRemaining()) {
            return false;
        }
        type = log.getInt();
        stream = log.getInt();
        a = log.getInt();
        b = log.getInt();
        text = log.position();
        if (type == Http2Session.FIELD || type == Http2Session.VIOLATION) {
            log.position(text + a + b);
        }
        return true;
    }

    String firstText() {
        return new String(bytes, text, a, StandardCharsets.ISO_8859_1);
    }

    String secondText() {
        return new String(bytes, text + a, b, StandardCharsets.ISO_8859_1);
    }

    /** Of DATA, which points into what was received. */
    ByteBuffer dataIn(ByteBuffer input) {
        return input.limit(a + b).position(a);
    }

    /** Of SETTINGS. */
    long maxStreams() {
        return Integer.toUnsignedLong(a);
    }

    /** Of CLOSED: whether our END_STREAM had gone. */
    boolean wasAllSent() {
        return b != 0;
    }

    /** Of CLOSED and GOAWAY. */
    int errorCode() {
        return a;
    }

    String errorName() {
        return a >= 0 && a < ERROR_NAMES.length ? ERROR_NAMES[a] : "error " + Integer.toUnsignedString(a);
    }
}
