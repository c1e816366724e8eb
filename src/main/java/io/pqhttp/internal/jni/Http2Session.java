package io.pqhttp.internal.jni;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** An nghttp2 session, as crt-native's http2/session.h describes it. It belongs to its connection's owner. */
public final class Http2Session implements AutoCloseable {
    public static final int FIELD = 1;
    public static final int FIELDS_END = 2;
    public static final int DATA = 3;
    public static final int RESPONSE_END = 4;
    public static final int CLOSED = 5;
    public static final int OVERSIZE = 6;
    public static final int SETTINGS = 7;
    public static final int GOAWAY = 8;
    public static final int PING_ACK = 9;
    public static final int VIOLATION = 10;

    private long handle;

    public Http2Session(int streamWindow, int fieldLimit) throws NativeException {
        String[] failure = new String[1];
        handle = NativeException.requireMade(Native.h2New(streamWindow, fieldLimit, failure), failure);
    }

    private long handle() {
        if (handle == 0) {
            throw new IllegalStateException("the HTTP/2 session is closed");
        }
        return handle;
    }

    private int check(int status) throws NativeException {
        if (status < 0) {
            throw new NativeException(status, Native.h2Error(handle()));
        }
        return status;
    }

    /** Takes the {@link Bytes} list before the position of {@code fields}, and returns the stream's id. */
    public int request(ByteBuffer fields, boolean hasBody) throws NativeException {
        return check(Native.h2Request(handle(), fields, fields.position(), hasBody));
    }

    /** Queues the bytes before the position of {@code body}. */
    public void write(int stream, ByteBuffer body, boolean last) throws NativeException {
        check(Native.h2Write(handle(), stream, body, body.position(), last));
    }

    public int queued(int stream) {
        return Native.h2Queued(handle(), stream);
    }

    public void consume(int stream, int size) throws NativeException {
        check(Native.h2Consume(handle(), stream, size));
    }

    public void cancel(int stream) throws NativeException {
        check(Native.h2Cancel(handle(), stream));
    }

    public void ping() throws NativeException {
        check(Native.h2Ping(handle()));
    }

    public void finish() throws NativeException {
        check(Native.h2Finish(handle()));
    }

    public int remoteWindow() {
        return Native.h2RemoteWindow(handle());
    }

    /** Takes the bytes before the limit of {@code input}. The log's DATA events point into them. */
    public void receive(ByteBuffer input) throws NativeException {
        check(Native.h2Receive(handle(), input, input.limit()));
    }

    /** Fills {@code output} with frames to send, up to its position, and returns that. */
    public int send(ByteBuffer output) throws NativeException {
        int count = check(Native.h2Send(handle(), output, output.capacity()));
        output.clear().position(count);
        return count;
    }

    public byte @Nullable [] takeLog() {
        return Native.h2TakeLog(handle());
    }

    @Override
    public void close() {
        long freed = handle;
        handle = 0;
        Native.h2Free(freed);
    }
}
