package io.pqhttp.internal.ssh;

import io.pqhttp.internal.loop.Workers;
import io.pqhttp.internal.origin.Origin;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Runs what may hang, such as a lookup or a user's verifier, on threads that no session depends on, and waits for it no
 * longer than the timeout. Safe for any thread.
 */
final class Waits {
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "pqhttp-sftp-worker");
        thread.setDaemon(true);
        return thread;
    });
    private final Workers workers = new Workers(threads);
    private final Duration timeout;

    Waits(Duration timeout) {
        this.timeout = timeout;
    }

    static String noAnswer(Duration timeout) {
        return "no answer within " + timeout.toMillis() + " ms (timeout)";
    }

    /** {@code subject} names the work in an error. */
    <T extends @Nullable Object> T call(String subject, Origin peer, Callable<T> work)
            throws IOException, InterruptedException {
        if (threads.isShutdown()) {
            throw new IllegalStateException("The client is closed");
        }
        Workers.Task<T> task = workers.submit(subject, peer, work);
        try {
            return task.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new SocketTimeoutException(task + " gave " + noAnswer(timeout));
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException own
                    ? own
                    : new IOException(task + " threw " + e.getCause(), e.getCause());
        } finally {
            task.cancel(false);
        }
    }

    void close() {
        threads.shutdownNow();
    }
}
