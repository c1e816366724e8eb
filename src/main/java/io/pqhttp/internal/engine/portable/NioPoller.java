package io.pqhttp.internal.engine.portable;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.engine.Poller;
import io.pqhttp.internal.engine.TransportException;
import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A selector, which is level-triggered, made to report edges: an operation is reported once, and again only after the
 * socket has found it blocked.
 *
 * <p>A selector tells a hang-up only as input. So a socket with no interest is still watched, but after a delay, which
 * keeps this thread asleep while a sync caller does its own waiting.
 */
public final class NioPoller implements Poller {
    private static final long DELAY = 100 * Clock.MILLISECOND;

    private final Selector selector;
    private final Consumer<SelectionKey> collector = this::collect;
    /** Guarded by its own lock, as is {@link #delayEnd}'s change. */
    private final List<Watch> delayed = new ArrayList<>();

    private volatile long delayEnd = Clock.NEVER;
    private volatile @Nullable Thread owner;
    /** A socket's number and its flags, in turn. */
    private int[] events = new int[64];

    private int count;

    public NioPoller() throws TransportException {
        try {
            selector = Selector.open();
        } catch (IOException e) {
            throw NioSocket.failure("selector", e);
        }
    }

    static int operations(int interest) {
        return ((interest & READABLE) != 0 ? SelectionKey.OP_READ : 0)
                | ((interest & WRITABLE) != 0 ? SelectionKey.OP_WRITE : 0);
    }

    static int flagsOf(int operations) {
        return ((operations & SelectionKey.OP_READ) != 0 ? READABLE : 0)
                | ((operations & ~SelectionKey.OP_READ) != 0 ? WRITABLE : 0);
    }

    @Override
    public void watch(Channel channel, int interest, boolean known) throws TransportException {
        NioSocket socket = ((PortableChannel) channel).socket;
        if (known) {
            Objects.requireNonNull(socket.watch).setInterest(interest);
            return;
        }
        try {
            Watch watch = new Watch(socket.channel.register(selector, 0), socket.number);
            watch.key.attach(watch);
            socket.watch = watch;
        } catch (IOException | ClosedSelectorException e) {
            throw NioSocket.failure("register", e);
        }
    }

    @Override
    public void watchInput(int fd) throws TransportException {
        throw new TransportException(TransportException.Kind.LOCAL, "the portable engine watches only its own sockets");
    }

    @Override
    public int await(int timeoutMillis) throws TransportException {
        owner = Thread.currentThread();
        count = 0;
        int timeout = timeoutMillis;
        if (delayEnd != Clock.NEVER) {
            int left = Clock.millisUntil(delayEnd, Clock.SYSTEM.now());
            if (left == 0) {
                endDelay();
            } else if (timeout < 0 || left < timeout) {
                timeout = left;
            }
        }
        // A user's callback may have left the status set, and a selector would then never wait.
        Thread.interrupted();
        try {
            if (timeout == 0) {
                selector.selectNow(collector);
            } else {
                selector.select(collector, Math.max(timeout, 0));
            }
        } catch (IOException e) {
            throw NioSocket.failure("select", e);
        }
        return count;
    }

    private void collect(SelectionKey key) {
        int ready;
        try {
            ready = key.readyOps();
            key.interestOpsAnd(~ready);
        } catch (CancelledKeyException closedMeanwhile) {
            return;
        }
        if (2 * count == events.length) {
            events = Arrays.copyOf(events, 4 * count);
        }
        events[2 * count] = ((Watch) key.attachment()).number;
        events[2 * count + 1] = flagsOf(ready);
        count++;
    }

    private void endDelay() {
        synchronized (delayed) {
            for (Watch watch : delayed) {
                watch.isDelayed = false;
                watch.arm(SelectionKey.OP_READ);
            }
            delayed.clear();
            delayEnd = Clock.NEVER;
        }
    }

    @Override
    public int fd(int event) {
        return events[2 * event];
    }

    @Override
    public int flags(int event) {
        return events[2 * event + 1];
    }

    @Override
    public void wake() {
        selector.wakeup();
    }

    /** A selector sees a change only when it next starts to wait. */
    private void announceChange() {
        if (Thread.currentThread() != owner) {
            wake();
        }
    }

    @Override
    public void close() {
        NioSocket.closeQuietly(selector);
    }

    /** One socket's place in the selector. Its calls come from the socket's owner. */
    final class Watch {
        private final SelectionKey key;
        private final int number;
        private volatile boolean hasInterest = true;
        private volatile boolean isDelayed;

        private Watch(SelectionKey key, int number) {
            this.key = key;
            this.number = number;
        }

        /** The socket has found {@code operation} blocked. */
        void expect(int operation) {
            if (hasInterest) {
                arm(operation);
            } else if (operation == SelectionKey.OP_READ && !isDelayed) {
                delay();
            }
        }

        private void delay() {
            synchronized (delayed) {
                isDelayed = true;
                delayed.add(this);
                if (delayEnd == Clock.NEVER) {
                    delayEnd = Clock.SYSTEM.now() + DELAY;
                    announceChange();
                }
            }
        }

        private void setInterest(int interest) {
            hasInterest = interest != 0;
            arm(operations(interest));
        }

        private void arm(int operations) {
            try {
                if ((key.interestOpsOr(operations) & operations) != operations) {
                    announceChange();
                }
            } catch (CancelledKeyException e) {
                // The socket or the poller is closed, and its owner is told in another way.
            }
        }

        /** The system closes a socket only when its selector has let go of it. */
        void onClosed() {
            announceChange();
        }
    }
}
