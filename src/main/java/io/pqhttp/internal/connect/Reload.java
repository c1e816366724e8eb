package io.pqhttp.internal.connect;

import io.pqhttp.internal.loop.Workers.Task;
import io.pqhttp.internal.net.Step;
import java.util.List;

/** Waits while workers read the stores again. If their disk hangs, the connection goes on with those in use. */
final class Reload implements Step {
    private final Opening opening;
    private List<Task<?>> readings;
    private Wait wait;
    private boolean mayAskAgain = true;

    Reload(Opening opening) {
        this.opening = opening;
        readings = opening.factory.reloadStores();
        wait = Wait.besideHandshake(opening, readings);
    }

    @Override
    public boolean advance(long now) {
        if (!wait.advance(now)) {
            return false;
        }
        // The reading may have hung before this connection began, and the file may have been replaced since.
        if (mayAskAgain && readings.stream().anyMatch(Task::isCancelled)) {
            mayAskAgain = false;
            readings = opening.factory.reloadStores();
            wait = Wait.besideHandshake(opening, readings);
            return advance(now);
        }
        wait.warnOfFailures();
        return true;
    }

    @Override
    public long deadline() {
        return wait.deadline();
    }

    @Override
    public void abandon() {
        wait.abandon();
    }
}
