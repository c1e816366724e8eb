package io.pqhttp.internal.transport;

import io.pqhttp.internal.base.IntrusiveList;
import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.loop.EventLoop;
import io.pqhttp.internal.loop.Signalable;
import io.pqhttp.internal.loop.Timer;
import java.util.Objects;

/**
 * Keeps the socket of a failed TLS connection open and silent for s2n's blinding delay, so that a peer cannot time the
 * failure. The request has failed long before. Safe for any thread; its own lock guards it.
 */
public final class DelayedClose {
    /** Past this many the oldest is closed early, which weakens the defence for it but bounds descriptors. */
    public static final int CAPACITY = 64;

    private final IntrusiveList<Entry> entries = new IntrusiveList<>();
    private int capacity = CAPACITY;

    synchronized void add(Channel channel, long nanos, EventLoop loop) {
        Entry entry = new Entry(channel, loop);
        entry.timer.fireBy(loop.now() + nanos);
        entries.addLast(entry);
        closeExcess();
    }

    /** Closes every socket now, and later ones at once. */
    public synchronized void close() {
        capacity = 0;
        closeExcess();
    }

    private void closeExcess() {
        while (entries.size() > capacity) {
            close(Objects.requireNonNull(entries.first()));
        }
    }

    private synchronized void close(Entry entry) {
        entries.remove(entry);
        entry.timer.cancel();
        entry.channel.close(false);
    }

    private final class Entry extends IntrusiveList.Node<Entry> implements Signalable {
        private final Channel channel;
        private final Timer timer;

        Entry(Channel channel, EventLoop loop) {
            this.channel = channel;
            timer = loop.newTimer(this);
        }

        @Override
        public void signal() {
            close(this);
        }
    }
}
