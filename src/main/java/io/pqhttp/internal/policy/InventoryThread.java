package io.pqhttp.internal.policy;

import io.pqhttp.internal.base.Log;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Has the JVM's inventory written every few seconds, and at exit. Safe for any thread. */
final class InventoryThread {
    private static final long PERIOD_SECONDS = 3;
    /** A disk that hangs must not keep the JVM from ending. */
    private static final long EXIT_WAIT_SECONDS = 5;

    private final Inventory inventory;
    private final ScheduledExecutorService writer = Executors.newSingleThreadScheduledExecutor(InventoryThread::daemon);
    private volatile boolean exiting;

    @SuppressWarnings("FutureReturnValueIgnored") // The task does not throw.
    InventoryThread(Inventory inventory) {
        this.inventory = inventory;
        writer.scheduleWithFixedDelay(this::write, PERIOD_SECONDS, PERIOD_SECONDS, TimeUnit.SECONDS);
        try {
            Runtime.getRuntime().addShutdownHook(daemon(this::writeAtExit));
        } catch (IllegalStateException alreadyExiting) {
            exiting = true;
        }
    }

    private static Thread daemon(Runnable task) {
        Thread thread = new Thread(null, task, "pqhttp-inventory", 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        return thread;
    }

    void count(Traffic traffic) {
        inventory.count(traffic, System.currentTimeMillis());
        // Other shutdown hooks may make calls after ours has run.
        if (exiting) {
            writer.execute(this::write);
        }
    }

    /** A periodic task that throws is never run again. */
    private void write() {
        try {
            inventory.write();
        } catch (Throwable e) {
            Log.error("Some counts of the inventory are lost", e);
        }
    }

    private void writeAtExit() {
        exiting = true;
        try {
            writer.submit(this::write).get(EXIT_WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException | InterruptedException e) {
            Log.warn("The inventory's last counts could not be written: " + e);
        }
    }
}
