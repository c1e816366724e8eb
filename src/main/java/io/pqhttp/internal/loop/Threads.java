package io.pqhttp.internal.loop;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.jni.NativeException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A client's threads: event loops, and workers for what may block or take long. All are daemons, and each starts when
 * it is first needed. Guarded by its own lock.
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
    private final Workers workers = new Workers();
    private final int maxLoops;
    private int nextLoop;
    private int serial;
    private boolean closed;

    public Threads(int maxLoops) {
        this.maxLoops = maxLoops;
    }

    /** The loops in turn. */
    public synchronized EventLoop nextLoop() throws IOException {
        if (closed) {
            throw new IOException("The client is closed");
        }
        if (loops.size() < maxLoops && nextLoop == loops.size()) {
            try {
                loops.add(new EventLoop(new Factory("loop")));
            } catch (NativeException e) {
                if (loops.isEmpty()) {
                    throw new IOException("Could not start an event loop: " + e.getMessage(), e);
                }
                nextLoop = 0;
            }
        }
        EventLoop loop = loops.get(nextLoop);
        nextLoop = (nextLoop + 1) % maxLoops;
        return loop;
    }

    /** After {@link #close}, or when no thread can be started, the caller runs the task. */
    public Executor workers() {
        return workers;
    }

    public void close() {
        List<Thread> running;
        synchronized (this) {
            closed = true;
            loops.forEach(EventLoop::stop);
            running = new ArrayList<>(threads);
        }
        workers.shutdown();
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

    private final class Factory implements ThreadFactory {
        private final String role;

        Factory(String role) {
            this.role = role;
        }

        @Override
        public Thread newThread(Runnable task) {
            return Threads.this.newThread(role, task);
        }
    }

    /** Its size is bounded by the connections being opened, each of which has one task at a time. */
    private final class Workers implements Executor {
        private @Nullable ThreadPoolExecutor pool;
        private boolean shutDown;

        private synchronized @Nullable ThreadPoolExecutor pool() {
            if (pool == null && !shutDown) {
                pool = new ThreadPoolExecutor(
                        0,
                        Integer.MAX_VALUE,
                        WORKER_IDLE_SECONDS,
                        TimeUnit.SECONDS,
                        new SynchronousQueue<>(),
                        new Factory("worker"));
            }
            return pool;
        }

        @Override
        public void execute(Runnable task) {
            ThreadPoolExecutor started = pool();
            if (started == null) {
                task.run();
                return;
            }
            try {
                started.execute(task);
            } catch (RejectedExecutionException | OutOfMemoryError closingOrOutOfThreads) {
                task.run();
            }
        }

        synchronized void shutdown() {
            shutDown = true;
            if (pool != null) {
                pool.shutdownNow();
            }
        }
    }
}
