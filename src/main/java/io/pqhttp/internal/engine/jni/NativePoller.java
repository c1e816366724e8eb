package io.pqhttp.internal.engine.jni;

import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.engine.Poller;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** An epoll and an eventfd. Its lock keeps other threads' calls off a closed one. */
public final class NativePoller implements Poller {
    private static final int MAX_EVENTS = 256;
    private static final int EVENT_BYTES = 8;

    private final ByteBuffer events =
            ByteBuffer.allocateDirect(MAX_EVENTS * EVENT_BYTES).order(ByteOrder.nativeOrder());
    private long handle;

    public NativePoller() throws NativeException {
        TlsLibrary.CURRENT.require();
        String[] failure = new String[1];
        handle = NativeException.requireMade(Native.pollerNew(failure), failure);
    }

    @Override
    public synchronized void watch(Channel channel, int interest, boolean known) throws NativeException {
        NativeChannel own = (NativeChannel) channel;
        own.check(Native.pollerWatch(handle(), own.handle(), interest, known));
    }

    @Override
    public synchronized void watchInput(int fd) throws NativeException {
        String[] failure = new String[1];
        Native.pollerWatchInput(handle(), fd, failure);
        if (failure[0] != null) {
            throw new NativeException(Status.SYSTEM, Bytes.of(failure[0]));
        }
    }

    private long handle() throws NativeException {
        if (handle == 0) {
            throw new NativeException(Status.SYSTEM, Bytes.of("the event loop has ended"));
        }
        return handle;
    }

    @Override
    public int await(int timeoutMillis) throws NativeException {
        int count = Native.pollerWait(handle, events, timeoutMillis);
        if (count < 0) {
            throw new NativeException(
                    Status.SYSTEM, Bytes.of("epoll_wait failed; something else has closed its descriptor"));
        }
        return count;
    }

    @Override
    public int fd(int event) {
        return events.getInt(event * EVENT_BYTES);
    }

    @Override
    public int flags(int event) {
        return events.getInt(event * EVENT_BYTES + Integer.BYTES);
    }

    @Override
    public synchronized void wake() {
        if (handle != 0) {
            Native.pollerWake(handle);
        }
    }

    @Override
    public synchronized void close() {
        long freed = handle;
        handle = 0;
        Native.pollerFree(freed);
    }
}
