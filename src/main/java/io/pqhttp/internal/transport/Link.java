package io.pqhttp.internal.transport;

import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.engine.Poller;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.loop.EventLoop;
import java.nio.ByteBuffer;

/**
 * A channel on a loop, with what is known of its readiness, so that no system call is made in vain. It belongs to the
 * owner of the actor that the loop reports it to.
 */
public final class Link {
    private enum Input {
        /** The poller will announce whatever comes next. */
        EMPTY,
        READABLE,
        /** The peer has closed. The poller says so only once, perhaps together with the data before the end. */
        HUNG_UP
    }

    private enum Output {
        FLUSHED,
        /** The channel may hold the last flight of a handshake, which is to leave with the first write. */
        HELD,
        /** The channel holds bytes that the kernel refused. */
        REFUSED,
        /** Likewise, and the poller has since said that there is room. */
        WRITABLE,
        CLOSED
    }

    private final Channel channel;
    private final EventLoop loop;
    private final DelayedClose delayedClose;
    private Input input = Input.READABLE;
    private Output output = Output.HELD;

    public Link(Channel channel, EventLoop loop, DelayedClose delayedClose) {
        this.channel = channel;
        this.loop = loop;
        this.delayedClose = delayedClose;
    }

    public Channel channel() {
        return channel;
    }

    public EventLoop loop() {
        return loop;
    }

    public void onSignals(int signals) {
        if ((signals & Poller.HUNG_UP) != 0) {
            input = Input.HUNG_UP;
        } else if ((signals & Poller.READABLE) != 0 && input == Input.EMPTY) {
            input = Input.READABLE;
        }
        if ((signals & Poller.WRITABLE) != 0 && output == Output.REFUSED) {
            output = Output.WRITABLE;
        }
    }

    public boolean isReadable() {
        return input != Input.EMPTY;
    }

    /** As {@link Channel#read}, whether or not the link is known to be readable. */
    public int read(ByteBuffer buffer, int size) throws TransportException {
        int count = channel.read(buffer, size);
        if (input != Input.HUNG_UP || (count == 0 && !channel.hasMore())) {
            input = channel.hasMore() ? Input.READABLE : Input.EMPTY;
        }
        return count;
    }

    /** Whether earlier writes are still waiting for the kernel. */
    public boolean isStalled() {
        return output == Output.REFUSED || output == Output.WRITABLE;
    }

    /** Whether {@link #write} may be called. */
    public boolean canWrite() throws TransportException {
        return !isStalled() || flush();
    }

    public void write(ByteBuffer buffer) throws TransportException {
        output = channel.write(buffer) ? Output.FLUSHED : Output.REFUSED;
    }

    /** Returns whether the kernel has everything. */
    public boolean flush() throws TransportException {
        if (output == Output.HELD || output == Output.WRITABLE) {
            output = channel.flush() ? Output.FLUSHED : Output.REFUSED;
        }
        return output == Output.FLUSHED;
    }

    /** Safe to repeat. */
    public void close(boolean graceful) {
        if (output == Output.CLOSED) {
            return;
        }
        loop.unwatch(channel.fd());
        long blinding = channel.blindingNanos();
        if (blinding > 0) {
            delayedClose.add(channel, blinding, loop);
        } else {
            channel.close(graceful);
        }
        output = Output.CLOSED;
    }
}
