package io.pqhttp.internal.loop;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.base.IntrusiveList;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Runs what may never return, such as the user's code, a lookup or a read of a file, on a bounded number of threads.
 *
 * <p>Whoever waits for a task cancels it when the time is up. If it is running it then counts as stuck, and makes room
 * for a new one. It is not interrupted, since that waits for a file channel to close, which can hang as well. The
 * limits are for each subject and peer, so one host that hangs leaves threads for the others.
 *
 * <p>Safe for any thread; its own lock guards it.
 */
public final class Workers {
    /** For one subject and peer: the tasks that run side by side, not counting those that are stuck. */
    public static final int AT_ONCE = 8;
    /** For one subject and peer, with those that are stuck. */
    public static final int THREADS_EACH = 32;
    /** Half of them are kept for subjects and peers that have no thread yet. */
    public static final int THREADS_IN_ALL = 256;

    /** The outcome of one call. Its {@code toString} says what was called, for a message. */
    public static final class Task<T> extends CompletableFuture<T> {
        private final String subject;
        private final Object peer;
        private volatile long lastMoved;

        private Task(String subject, Object peer) {
            this.subject = subject;
            this.peer = peer;
        }

        public String subject() {
            return subject;
        }

        /**
         * When its queue last moved, or 0 if it never did. A queue that moves is no hang, so a timeout starts again.
         */
        public long lastMoved() {
            return lastMoved;
        }

        @Override
        public String toString() {
            return subject + " for " + peer;
        }
    }

    private static final class Job<T> extends IntrusiveList.Node<Job<?>> {
        final Task<T> task;
        final Callable<T> work;

        @Nullable
        Thread thread;
        /** It is stuck, but another like it has returned since. */
        boolean overtaken;

        Job(Task<T> task, Callable<T> work) {
            this.task = task;
            this.work = work;
        }

        boolean isLike(Job<?> other) {
            return task.subject.equals(other.task.subject) && task.peer.equals(other.task.peer);
        }
    }

    private final Executor threads;
    private final IntrusiveList<Job<?>> running = new IntrusiveList<>();
    private final IntrusiveList<Job<?>> waiting = new IntrusiveList<>();

    /** {@code threads} gives a thread to each task at once, or throws. */
    public Workers(Executor threads) {
        this.threads = threads;
    }

    /** {@code subject} is such as "the trust manager". The task fails at once if no thread can be had for it. */
    public <T> Task<T> submit(String subject, Object peer, Callable<T> work) {
        Job<T> job = new Job<>(new Task<>(subject, peer), work);
        Runnable start = () -> runFrom(job);
        try {
            if (admit(job)) {
                threads.execute(start);
            }
        } catch (Throwable noThread) {
            synchronized (this) {
                running.remove(job);
            }
            Failures.fail(job.task, noThread);
        }
        return job.task;
    }

    /** Room that a stuck task has left goes to a new one, since those that wait have little time left. */
    private synchronized boolean admit(Job<?> job) throws IOException {
        for (Job<?> old; (old = waiting.first()) != null && old.task.isDone(); ) {
            waiting.remove(old);
        }
        if (mayStart(job)) {
            running.addLast(job);
            return true;
        }
        if (count(job, true) >= THREADS_EACH) {
            throw new IOException(THREADS_EACH + " calls of " + job.task
                    + " have not returned, and there will be no more until one does");
        }
        waiting.addLast(job);
        return false;
    }

    /** After a task has stuck, only one at a time is risked, until one returns. */
    private boolean mayStart(Job<?> job) {
        int width = AT_ONCE;
        for (Job<?> other = running.first(); other != null; other = running.after(other)) {
            if (other.task.isDone() && !other.overtaken && other.isLike(job)) {
                width = 1;
            }
        }
        int awaited = count(job, false);
        int held = awaited + count(job, true);
        return awaited < width
                && held < THREADS_EACH
                && running.size() < (held == 0 ? THREADS_IN_ALL : THREADS_IN_ALL / 2);
    }

    private int count(Job<?> like, boolean stuck) {
        int count = 0;
        for (Job<?> other = running.first(); other != null; other = running.after(other)) {
            count += other.task.isDone() == stuck && other.isLike(like) ? 1 : 0;
        }
        return count;
    }

    private void runFrom(Job<?> first) {
        Job<?> job = first;
        while (job != null) {
            job = run(job);
        }
    }

    /** Returns the next job for this thread. */
    private <T> @Nullable Job<?> run(Job<T> job) {
        synchronized (this) {
            job.thread = Thread.currentThread();
        }
        T result = null;
        Throwable failure = null;
        try {
            result = job.task.isDone() ? null : job.work.call();
        } catch (Throwable e) {
            failure = e;
        }
        Job<?> next = finish(job);
        if (failure == null) {
            job.task.complete(result);
        } else {
            Failures.fail(job.task, failure);
        }
        return next;
    }

    private synchronized @Nullable Job<?> finish(Job<?> job) {
        running.remove(job);
        // An interrupt was meant for that job, and not for the next.
        Thread.interrupted();
        for (Job<?> other = running.first(); other != null; other = running.after(other)) {
            other.overtaken |= other.task.isDone() && other.isLike(job);
        }
        for (Job<?> other = waiting.first(); other != null; other = waiting.after(other)) {
            if (!job.task.isDone() && other.isLike(job)) {
                other.task.lastMoved = Clock.SYSTEM.now();
            }
        }
        for (Job<?> next = waiting.first(); next != null; next = waiting.after(next)) {
            if (!next.task.isDone() && mayStart(next)) {
                waiting.remove(next);
                running.addLast(next);
                return next;
            }
        }
        return null;
    }

    /** For closing: interrupts the tasks on other threads, or only those that are stuck. */
    void interrupt(boolean onlyStuck) {
        Thread[] chosen = new Thread[THREADS_IN_ALL];
        int count = 0;
        synchronized (this) {
            for (Job<?> job = running.first(); job != null; job = running.after(job)) {
                Thread thread = job.thread;
                if (thread != null && !thread.equals(Thread.currentThread()) && (!onlyStuck || job.task.isDone())) {
                    chosen[count++] = thread;
                }
            }
        }
        for (int i = 0; i < count; i++) {
            chosen[i].interrupt();
        }
    }
}
