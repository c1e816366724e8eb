package io.pqhttp.internal.loop;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.engine.Poller;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A client's threads: event loops, and workers for what may block or take long. All are daemons, and each runs only
 * while it is needed. Safe for any thread; its own lock guards it.
 */
public final class Threads {
    private static final AtomicInteger CLIENTS = new AtomicInteger();
    private static final long WORKER_IDLE = 10 * Clock.SECOND;
    /** How long {@link #close} waits for threads that a user's callback or resolver is holding up. */
    private static final long CLOSE_WAIT = Clock.SECOND;

    private final String prefix = "pqhttp-" + CLIENTS.incrementAndGet();
    private final @Nullable ClassLoader context = Thread.currentThread().getContextClassLoader();
    private final List<Thread> threads = new ArrayList<>();
    private final List<EventLoop> loops = new ArrayList<>();
    private final Workers workers = new Workers(task -> workerPool().execute(task));
    private final Executor computing = this::compute;
    private final Poller.Factory pollers;
    private final int maxLoops;
    private @Nullable ThreadPoolExecutor workerPool;
    private int nextLoop;
    private int serial;
    private boolean closed;

    public Threads(int maxLoops, Poller.Factory pollers) {
        this.maxLoops = maxLoops;
        this.pollers = pollers;
    }

    /** The loops in turn. */
    public synchronized EventLoop nextLoop() throws IOException {
        if (closed) {
            throw Failures.clientClosed();
        }
        if (nextLoop == loops.size()) {
            loops.add(new EventLoop(
                    Clock.SYSTEM, pollers, task -> newThread("loop", task).start()));
        }
        EventLoop loop = loops.get(nextLoop);
        nextLoop = (nextLoop + 1) % maxLoops;
        return loop;
    }

    /** For whatever may block. */
    public Workers workers() {
        return workers;
    }

    /**
     * For our own code that takes long but never blocks, of which a connection that is being opened has one task at a
     * time. It never throws: when no thread can be started, the caller runs the task.
     */
    public Executor computing() {
        return computing;
    }

    private void compute(Runnable task) {
        try {
            workerPool().execute(task);
        } catch (OutOfMemoryError notStarted) {
            task.run();
        }
    }

    /** Runs a task by {@link #computing}. */
    public <T> CompletableFuture<T> onWorker(Callable<T> task) {
        CompletableFuture<T> result = new CompletableFuture<>();
        compute(() -> {
            try {
                result.complete(task.call());
            } catch (Throwable e) {
                Failures.fail(result, e);
            }
        });
        return result;
    }

    /** Workers still start after this, since a listener has yet to hear of the connections that it closes. */
    public void close(Throwable cause) {
        synchronized (this) {
            closed = true;
            if (workerPool != null) {
                workerPool.setKeepAliveTime(1, TimeUnit.NANOSECONDS);
            }
        }
        // Not under the lock, which a loop takes under its own to start its thread. No loop is added from here on.
        for (EventLoop loop : loops) {
            loop.close(cause);
        }
        // On one of our own threads, the others may be waiting for the callback that called us.
        if (!snapshot().contains(Thread.currentThread())) {
            long deadline = Clock.SYSTEM.now() + CLOSE_WAIT;
            // The loops give up the tasks that their connections were waiting for.
            join("-loop-", deadline);
            workers.interrupt(true);
            join("-worker-", deadline);
        }
        workers.interrupt(false);
    }

    /** Goes round until no thread is new, since a worker can start another before it ends. */
    private void join(String role, long deadline) {
        try {
            List<Thread> known;
            do {
                known = snapshot();
                for (Thread thread : known) {
                    if (thread.getName().contains(role)) {
                        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - Clock.SYSTEM.now());
                    }
                }
            } while (!known.equals(snapshot()) && Clock.SYSTEM.now() < deadline);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized List<Thread> snapshot() {
        return new ArrayList<>(threads);
    }

    private synchronized Thread newThread(String role, Runnable task) {
        Thread thread = new Thread(null, task, prefix + "-" + role + "-" + ++serial, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(context);
        threads.removeIf(old -> old.getState() == Thread.State.TERMINATED);
        threads.add(thread);
        return thread;
    }

    /** Its two users bound its size. */
    private synchronized Executor workerPool() {
        if (workerPool == null) {
            workerPool = new ThreadPoolExecutor(
                    0,
                    Integer.MAX_VALUE,
                    closed ? 1 : WORKER_IDLE,
                    TimeUnit.NANOSECONDS,
                    new SynchronousQueue<>(),
                    task -> newThread("worker", task));
        }
        return workerPool;
    }
}
