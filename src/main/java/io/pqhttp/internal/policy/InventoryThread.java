package io.pqhttp.internal.policy;

import io.pqhttp.internal.base.Log;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Has the JVM's inventory written every few seconds, at exit, and at once for the first call of each kind that is not
 * post-quantum. Safe for any thread, and no method waits for the disk.
 */
final class InventoryThread {
    private static final long PERIOD_SECONDS = 3;
    /** How long a disk that hangs may hold up a call. */
    private static final long CALL_WAIT_SECONDS = 2;
    /** A disk that hangs must not keep the JVM from ending. */
    private static final long EXIT_WAIT_SECONDS = 5;

    /** The first call of a kind, which is counted ahead of its sending. */
    private static final class First {
        final CompletableFuture<@Nullable Void> onFile = new CompletableFuture<>();
        final AtomicBoolean unsent = new AtomicBoolean(true);
    }

    final Services services = new Services();

    private final Inventory inventory;
    private final Map<Traffic, First> firsts = new ConcurrentHashMap<>();
    private final ScheduledExecutorService writer = Executors.newSingleThreadScheduledExecutor(InventoryThread::daemon);
    /** A write that has been asked for and has not begun. There is one at most, however long the disk hangs. */
    private final AtomicReference<@Nullable CompletableFuture<@Nullable Void>> asked = new AtomicReference<>();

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

    /** Returns whether it is news, for which the caller has to {@link #flush}. */
    boolean note(Fact fact, @Nullable String value) {
        return inventory.note(fact, value);
    }

    /**
     * For a call that is not post-quantum, and will be given to {@link #count}. The result is complete once a call of
     * this kind is on file, or the disk has failed or had its time.
     */
    CompletableFuture<?> announce(Traffic traffic) {
        return first(traffic).onFile;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Neither fails.
    private First first(Traffic traffic) {
        boolean fits = firsts.size() < Inventory.CAPACITY || firsts.containsKey(traffic);
        Traffic kind = fits ? traffic : Traffic.anonymous(traffic.outcome());
        First known = firsts.get(kind);
        if (known != null) {
            return known;
        }
        First first = new First();
        known = firsts.putIfAbsent(kind, first);
        if (known != null) {
            return known;
        }
        first.onFile.completeOnTimeout(null, CALL_WAIT_SECONDS, TimeUnit.SECONDS);
        inventory.count(traffic, System.currentTimeMillis());
        flush().thenRun(() -> first.onFile.complete(null));
        return first;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    void count(Traffic traffic) {
        if (traffic.outcome() != Outcome.POST_QUANTUM && first(traffic).unsent.compareAndSet(true, false)) {
            return;
        }
        inventory.count(traffic, System.currentTimeMillis());
        // Other shutdown hooks may make calls after ours has run.
        if (exiting) {
            flush();
        }
    }

    /** Completes when all that is known now has been written, or could not be. */
    CompletableFuture<?> flush() {
        CompletableFuture<@Nullable Void> mine = new CompletableFuture<>();
        CompletableFuture<@Nullable Void> earlier = asked.compareAndExchange(null, mine);
        if (earlier != null) {
            return earlier;
        }
        writer.execute(() -> {
            asked.set(null);
            write();
            mine.complete(null);
        });
        return mine;
    }

    /** As {@link #flush}, but it also completes when the disk has had its time. */
    CompletableFuture<?> flushBriefly() {
        return flush().copy().completeOnTimeout(null, CALL_WAIT_SECONDS, TimeUnit.SECONDS);
    }

    /** A periodic task that throws is never run again. */
    private void write() {
        try {
            inventory.write(System.currentTimeMillis());
        } catch (Throwable e) {
            Log.error("Some counts of the inventory are lost", e);
        }
    }

    private void writeAtExit() {
        exiting = true;
        try {
            flush().get(EXIT_WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException | InterruptedException e) {
            Log.warn("The inventory's last counts could not be written: " + e);
        }
    }
}
