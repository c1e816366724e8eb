package io.pqhttp.internal.connect;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.loop.Workers.Task;
import io.pqhttp.internal.net.Step;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;

/** Waits for workers, and gives their tasks up when its time is over. It ends well either way. */
final class Wait implements Step {
    private final List<? extends Task<?>> tasks;
    private final long timeout;
    private final String setting;
    private long deadline;

    @SuppressWarnings("FutureReturnValueIgnored") // signalOn returns the task that it is given.
    private Wait(Opening opening, List<? extends Task<?>> tasks, long timeout, String setting) {
        this.tasks = tasks;
        this.timeout = timeout;
        this.setting = setting;
        deadline = Clock.after(opening.loop().now(), timeout);
        tasks.forEach(opening::signalOn);
    }

    /** For what goes with a handshake. */
    static Wait besideHandshake(Opening opening, List<? extends Task<?>> tasks) {
        return new Wait(opening, tasks, opening.settings.timeouts().tlsNegotiation(), "tlsNegotiationTimeout");
    }

    /** For what is needed to find the way to a peer. It has as long as a lookup. */
    static Wait beforeConnecting(Opening opening, Task<?> task) {
        return new Wait(
                opening, List.of(task), opening.settings.limits().acquisitionTimeout(), "connectionAcquisitionTimeout");
    }

    @Override
    public boolean advance(long now) {
        for (Task<?> task : tasks) {
            deadline = Math.max(deadline, Clock.after(task.lastMoved(), timeout));
        }
        if (now >= deadline) {
            abandon();
        }
        return tasks.stream().allMatch(Task::isDone);
    }

    /** Once it is over. */
    <T> T resultOf(Task<T> task) throws IOException {
        try {
            return task.join();
        } catch (CancellationException e) {
            throw new SocketTimeoutException(
                    "No answer from " + task + " within " + Clock.describe(timeout) + " (" + setting + ")");
        } catch (CompletionException e) {
            Throwable cause = Failures.causeOf(e);
            throw new IOException("No answer from " + task + ": " + cause, cause);
        }
    }

    /** Once it is over, for tasks that the connection can do without. */
    void warnOfFailures() {
        for (Task<?> task : tasks) {
            try {
                resultOf(task);
            } catch (IOException e) {
                Log.warn(e.getMessage() + ". The client goes on without it");
            }
        }
    }

    @Override
    public long deadline() {
        return deadline;
    }

    @Override
    public void abandon() {
        for (Task<?> task : tasks) {
            task.cancel(false);
        }
    }
}
