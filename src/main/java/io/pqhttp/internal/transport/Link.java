package io.pqhttp.internal.transport;

import io.pqhttp.internal.io.Poller;
import io.pqhttp.internal.jni.NativeChannel;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.loop.EventLoop;
import java.nio.ByteBuffer;

/**
 * A connected channel on a loop, with what is known of its readiness, so that no system call is made in vain. It
 * belongs to the owner of the actor that it is routed to.
 */
public final class Link {
    private final NativeChannel channel;
    private final EventLoop loop;
    private final Quarantine quarantine;
    private boolean readable = true;
    private boolean hungUp;
    /** The channel may hold bytes, as it does after a handshake. */
    private boolean holding = true;
    /** The kernel refused some of them, and has not called since. */
    private boolean refused;

    private boolean stalled;
    private boolean closed;

    public Link(NativeChannel channel, EventLoop loop, Quarantine quarantine) {
        this.channel = channel;
        this.loop = loop;
        this.quarantine = quarantine;
    }

    public NativeChannel channel() {
        return channel;
    }

    public EventLoop loop() {
        return loop;
    }

    public void onSignals(int signals) {
        readable |= (signals & Poller.READABLE) != 0;
        hungUp |= (signals & Poller.HUNG_UP) != 0;
        refused &= (signals & Poller.WRITABLE) == 0;
    }

    public boolean isReadable() {
        return readable;
    }

    /** As {@link NativeChannel#read}, whether or not the link is known to be readable. */
    public int read(ByteBuffer buffer, int size) throws NativeException {
        int count = channel.read(buffer, size);
        // The end of the stream is announced once, perhaps together with the data before it.
        hungUp &= count != 0 || channel.hasMore();
        readable = channel.hasMore() || hungUp;
        return count;
    }

    /** Whether earlier bytes are still waiting for the kernel. */
    public boolean isStalled() {
        return stalled;
    }

    /** Whether {@link #write} may be called. */
    public boolean canWrite() throws NativeException {
        return !stalled || flush();
    }

    public void write(ByteBuffer buffer) throws NativeException {
        settle(channel.write(buffer));
    }

    /** Returns whether the kernel has everything. */
    public boolean flush() throws NativeException {
        if (holding && !refused) {
            settle(channel.flush());
        }
        return !holding;
    }

    private void settle(boolean flushed) {
        holding = !flushed;
        refused = !flushed;
        stalled = !flushed;
    }

    /** Safe to repeat. */
    public void close(boolean graceful) {
        if (closed) {
            return;
        }
        closed = true;
        loop.route(channel.fd(), null);
        long blinding = channel.blindingNanos();
        if (blinding > 0) {
            quarantine.hold(channel, blinding, loop);
        } else {
            channel.close(graceful);
        }
    }
}
