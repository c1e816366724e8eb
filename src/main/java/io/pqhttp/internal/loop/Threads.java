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
import java.util.concurrent.RejectedExecutionException;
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
    private static final long WORKER_IDLE_SECONDS = 10;
    /** How long {@link #close} waits for threads that a user's callback or resolver is holding up. */
    private static final long CLOSE_WAIT = Clock.SECOND;

    private final String prefix = "pqhttp-" + CLIENTS.incrementAndGet();
    private final @Nullable ClassLoader context = Thread.currentThread().getContextClassLoader();
    private final List<Thread> threads = new ArrayList<>();
    private final List<EventLoop> loops = new ArrayList<>();
    private final Executor workers = new Workers();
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

    /** It never throws: after {@link #close}, or when no thread can be started, the caller runs the task. */
    public Executor workers() {
        return workers;
    }

    public <T> CompletableFuture<T> onWorker(Callable<T> task) {
        CompletableFuture<T> result = new CompletableFuture<>();
        workers.execute(() -> {
            try {
                result.complete(task.call());
            } catch (Throwable e) {
                Failures.fail(result, e);
            }
        });
        return result;
    }

    public void close(Throwable cause) {
        synchronized (this) {
            closed = true;
            if (workerPool != null) {
                workerPool.shutdownNow();
            }
        }
        // Not under the lock, which a loop takes under its own to start its thread. No loop is added from here on.
        for (EventLoop loop : loops) {
            loop.close(cause);
        }
        List<Thread> running;
        synchronized (this) {
            running = new ArrayList<>(threads);
        }
        // On one of our own threads, the others may be waiting for the callback that called us.
        if (running.contains(Thread.currentThread())) {
            return;
        }
        long deadline = Clock.SYSTEM.now() + CLOSE_WAIT;
        try {
            for (Thread thread : running) {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadline - Clock.SYSTEM.now());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized Thread newThread(String role, Runnable task) {
        Thread thread = new Thread(null, task, prefix + "-" + role + "-" + ++serial, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(context);
        threads.removeIf(old -> old.getState() == Thread.State.TERMINATED);
        threads.add(thread);
        return thread;
    }

    /** Its size is bounded by the connections being opened, each of which has one task at a time. */
    private synchronized @Nullable Executor workerPool() {
        if (workerPool == null && !closed) {
            workerPool = new ThreadPoolExecutor(
                    0,
                    Integer.MAX_VALUE,
                    WORKER_IDLE_SECONDS,
                    TimeUnit.SECONDS,
                    new SynchronousQueue<>(),
                    task -> newThread("worker", task));
        }
        return workerPool;
    }

    private final class Workers implements Executor {
        @Override
        public void execute(Runnable task) {
            try {
                Executor pool = workerPool();
                if (pool != null) {
                    pool.execute(task);
                    return;
                }
            } catch (RejectedExecutionException | OutOfMemoryError closingOrOutOfThreads) {
                // The task has not started.
            }
            task.run();
        }
    }
}
