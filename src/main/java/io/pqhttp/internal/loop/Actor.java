package io.pqhttp.internal.loop;

import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.base.IntrusiveList;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * State with one owning thread at a time, and no lock. Any thread may signal it. If it has an owner, that owner sees
 * the signal before letting go; if not, the signal makes its loop the owner. No thread ever waits for ownership.
 */
public abstract class Actor extends IntrusiveList.Node<Actor> implements Runnable, Signalable {
    /** The signal of {@link #signal}, beside the flags of a {@link Poller}. */
    private static final int SIGNALLED = 8;

    private static final int OWNED = 1 << 30;
    /** A busy actor then goes to the back of the queue. */
    private static final int STEPS_PER_TURN = 4;

    protected final EventLoop loop;
    /** Signals this actor. */
    protected final Timer timer;
    /** A new actor belongs to its creator, who must call {@link #run} or {@link #schedule}. */
    private final AtomicInteger state = new AtomicInteger(OWNED);

    private volatile @Nullable Throwable stopCause;

    @SuppressWarnings("this-escape") // The timer is not set yet.
    protected Actor(EventLoop loop) {
        this.loop = loop;
        timer = loop.newTimer(this);
    }

    /**
     * Handles signals, as the owner. Whatever it throws goes to {@link #abort}.
     *
     * @return false if it has passed ownership to another thread
     */
    protected abstract boolean step(int signals) throws IOException;

    /** Fails what the actor carries, as the owner. It must be safe to repeat, even after it has thrown midway. */
    protected abstract void abort(Throwable cause);

    /** The executor that is to run the next steps in place of the loop, if there is one. It must not throw. */
    protected @Nullable Executor worker() {
        return null;
    }

    /** Comes on the signalling thread, for an owner that waits and so does not step. */
    protected void onSignalWhileOwned() {}

    @Override
    public final void signal() {
        if (post(SIGNALLED)) {
            schedule();
        }
    }

    /** From any thread: from now on, each signal leads to {@link #abort} and none to {@link #step}. */
    public void stop(Throwable cause) {
        stopCause = cause;
        signal();
    }

    protected final @Nullable Throwable stopCause() {
        return stopCause;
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

    /** The loop has an event for it. */
    final void onReady(int flags) {
        if (!post(flags)) {
            return;
        }
        if (worker() == null) {
            run();
        } else {
            schedule();
        }
    }

    /** Returns whether the caller has become the owner. */
    private boolean post(int signals) {
        int before;
        do {
            before = state.get();
        } while (!state.compareAndSet(before, before | signals | OWNED));
        if ((before & OWNED) != 0) {
            onSignalWhileOwned();
            return false;
        }
        return true;
    }

    /** Passes ownership to the loop or the worker. */
    protected final void schedule() {
        Executor worker = worker();
        if (worker == null) {
            loop.submit(this);
        } else {
            worker.execute(this);
        }
    }

    protected final boolean tryAcquire() {
        return state.compareAndSet(0, OWNED);
    }

    /** Gives up ownership, or passes it on if there are signals. */
    protected final void release() {
        if (!state.compareAndSet(OWNED, 0)) {
            schedule();
        }
    }

    protected final boolean hasSignals() {
        return state.get() != OWNED;
    }

    protected final int takeSignals() {
        return state.getAndSet(OWNED) & ~OWNED;
    }

    /** Steps until there are no signals, then gives up ownership. The caller must be the owner. It never throws. */
    @Override
    public final void run() {
        for (int i = 0; i < STEPS_PER_TURN; i++) {
            if (!guardedStep(takeSignals()) || state.compareAndSet(OWNED, 0)) {
                return;
            }
        }
        schedule();
    }

    /** The one guard around every step: whatever is thrown, the actor fails what it carries. Returns as a step does. */
    protected final boolean guardedStep(int signals) {
        Throwable cause = stopCause;
        try {
            if (cause == null) {
                return step(signals);
            }
        } catch (Throwable e) {
            cause = e;
        }
        while (true) {
            try {
                abort(cause);
                return true;
            } catch (Throwable e) {
                if (!Failures.isWorthRetrying(e)) {
                    return true;
                }
            }
        }
    }
}
