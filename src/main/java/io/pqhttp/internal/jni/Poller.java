package io.pqhttp.internal.jni;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Edge-triggered readiness. One thread waits and then closes; the lock keeps other threads' calls off a closed one. */
public final class Poller implements AutoCloseable {
    public static final int READABLE = 1;
    public static final int WRITABLE = 2;
    public static final int HUNG_UP = 4;

    private static final int MAX_EVENTS = 256;
    private static final int EVENT_BYTES = 8;

    private final ByteBuffer events =
            ByteBuffer.allocateDirect(MAX_EVENTS * EVENT_BYTES).order(ByteOrder.nativeOrder());
    private long handle;

    public Poller() throws NativeException {
        Engine.CURRENT.require();
        String[] failure = new String[1];
        handle = NativeException.requireMade(Native.pollerNew(failure), failure);
    }

    /** The caller owns the channel. A hang-up is reported whatever the interest. */
    public synchronized void watch(Channel channel, int interest, boolean known) throws NativeException {
        channel.check(Native.pollerWatch(handle(), channel.handle(), interest, known));
    }

    /** For a descriptor that is not a channel's, and that the caller owns. */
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

    /** Returns the number of events. A negative timeout waits for ever. */
    public int await(int timeoutMillis) {
        int count = Native.pollerWait(handle, events, timeoutMillis);
        if (count < 0) {
            throw new IllegalStateException("epoll_wait failed; something else has closed its descriptor");
        }
        return count;
    }

    public int fd(int event) {
        return events.getInt(event * EVENT_BYTES);
    }

    public int flags(int event) {
        return events.getInt(event * EVENT_BYTES + Integer.BYTES);
    }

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
