package io.pqhttp.internal.engine.jni;

import io.pqhttp.internal.engine.Http2Session;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** An nghttp2 session, as crt-native's http2/session.h describes it. It belongs to its connection's owner. */
public final class NativeHttp2Session implements Http2Session {
    private long handle;

    public NativeHttp2Session(int streamWindow, int fieldLimit) throws NativeException {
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

    @Override
    public int request(ByteBuffer fields, boolean hasBody) throws NativeException {
        return check(Native.h2Request(handle(), fields, fields.position(), hasBody));
    }

    @Override
    public void write(int stream, ByteBuffer body, boolean last) throws NativeException {
        check(Native.h2Write(handle(), stream, body, body.position(), last));
    }

    @Override
    public int queued(int stream) {
        return Native.h2Queued(handle(), stream);
    }

    @Override
    public void consume(int stream, int size) throws NativeException {
        check(Native.h2Consume(handle(), stream, size));
    }

    @Override
    public void cancel(int stream) throws NativeException {
        check(Native.h2Cancel(handle(), stream));
    }

    @Override
    public void ping() throws NativeException {
        check(Native.h2Ping(handle()));
    }

    @Override
    public void finish() throws NativeException {
        check(Native.h2Finish(handle()));
    }

    @Override
    public int remoteWindow() {
        return Native.h2RemoteWindow(handle());
    }

    @Override
    public ByteBuffer receive(ByteBuffer input) throws NativeException {
        check(Native.h2Receive(handle(), input, input.limit()));
        return input;
    }

    @Override
    public int send(ByteBuffer output) throws NativeException {
        int count = check(Native.h2Send(handle(), output, output.capacity()));
        output.clear().position(count);
        return count;
    }

    @Override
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
