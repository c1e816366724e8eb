package io.pqhttp.internal.loop;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * State with one owning thread at a time, and no lock. Any thread may signal it. If it has an owner, that owner sees
 * the signal before letting go; if not, the signal makes its loop the owner. No thread ever waits for ownership.
 */
public abstract class Actor implements Runnable {
    /** The signal for "look again", beside the flags of a poller. */
    protected static final int ATTENTION = 8;

    private static final int OWNED = 1 << 30;
    /** A busy actor then goes to the back of the queue. */
    private static final int STEPS_PER_TURN = 4;

    protected final EventLoop loop;

    /** A new actor belongs to its creator, who must call {@link #run} or {@link #release}. */
    private final AtomicInteger state = new AtomicInteger(OWNED);

    protected Actor(EventLoop loop) {
        this.loop = loop;
    }

    /**
     * Handles signals, as the owner. Must not throw.
     *
     * @return false if it has passed ownership to another thread, which will call {@link #run}
     */
    protected abstract boolean step(int signals);

    /** Where steps run when no other thread takes them on. */
    protected Executor home() {
        return loop;
    }

    /** Tells an owner that waits, and so does not step, that there is a signal. */
    protected void alertOwner() {}

    public final void signal() {
        if (post(ATTENTION)) {
            home().execute(this);
        }
    }

    /** Has this actor signalled when {@code future} completes. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public final <T extends CompletableFuture<?>> T signalOn(T future) {
        if (!future.isDone()) {
            future.handle((result, failure) -> {
                signal();
                return null;
            });
        }
        return future;
    }

    /** Returns whether the loop, which calls this, is now the owner. */
    final boolean onReady(int flags) {
        if (!post(flags)) {
            return false;
        }
        if (home() != loop) {
            home().execute(this);
            return false;
        }
        return true;
    }

    private boolean post(int signals) {
        int before;
        do {
            before = state.get();
        } while (!state.compareAndSet(before, before | signals | OWNED));
        if ((before & OWNED) != 0) {
            alertOwner();
            return false;
        }
        return true;
    }

    protected final boolean tryAcquire() {
        return state.compareAndSet(0, OWNED);
    }

    /** Gives up ownership, to the home thread if there are signals. */
    protected final void release() {
        if (!state.compareAndSet(OWNED, 0)) {
            home().execute(this);
        }
    }

    protected final boolean hasSignals() {
        return state.get() != OWNED;
    }

    protected final int takeSignals() {
        return state.getAndSet(OWNED) & ~OWNED;
    }

    /** Steps until there are no signals, then gives up ownership. The caller must be the owner. */
    @Override
    public final void run() {
        for (int turn = 0; turn < STEPS_PER_TURN; turn++) {
            if (!step(takeSignals()) || state.compareAndSet(OWNED, 0)) {
                return;
            }
        }
        home().execute(this);
    }
}
