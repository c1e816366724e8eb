package io.pqhttp.internal.transport;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.jni.NativeChannel;
import io.pqhttp.internal.loop.EventLoop;
import io.pqhttp.internal.loop.Timer;
import java.util.ArrayDeque;

/**
 * Keeps the socket of a failed TLS connection open and silent for s2n's blinding delay, so that a peer cannot time the
 * failure. The request has failed long before. Guarded by its own lock.
 */
public final class Quarantine {
    /** Past this many the oldest is closed early, which weakens the defence for it but bounds descriptors. */
    public static final int CAPACITY = 64;

    private final ArrayDeque<Held> held = new ArrayDeque<>();
    private boolean closed;

    public void hold(NativeChannel channel, long nanos, EventLoop loop) {
        Held entry = new Held(channel, loop);
        Held evicted;
        synchronized (this) {
            if (closed) {
                evicted = entry;
            } else {
                held.add(entry);
                entry.timer.fireBy(Clock.SYSTEM.now() + nanos);
                evicted = held.size() > CAPACITY ? held.remove() : null;
            }
        }
        if (evicted != null) {
            evicted.close();
        }
    }

    public void close() {
        Held[] all;
        synchronized (this) {
            closed = true;
            all = held.toArray(new Held[0]);
            held.clear();
        }
        for (Held entry : all) {
            entry.close();
        }
    }

    private final class Held implements Runnable {
        private final NativeChannel channel;
        private final Timer timer;

        Held(NativeChannel channel, EventLoop loop) {
            this.channel = channel;
            timer = loop.newTimer(this);
        }

        @Override
        public void run() {
            synchronized (Quarantine.this) {
                held.remove(this);
            }
            close();
        }

        void close() {
            timer.cancel();
            channel.close(false);
        }
    }
}
