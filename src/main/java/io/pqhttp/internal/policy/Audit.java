package io.pqhttp.internal.policy;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells the inventory and JFR what happens, where they are on. Safe for any thread. It does no I/O, and the methods
 * that wait for the inventory's own thread do so for two seconds at most, and never on an event loop.
 */
public final class Audit {

    /** A constant, so that where it is null the JIT drops each call to {@link #count}. */
    private static final @Nullable InventoryThread THREAD = start();

    private static final boolean HAS_JFR = hasJfr();

    /** Our loops, the CRT's, the JDK client's and sshd's by their names, and Netty's by their class. */
    private static final String EVENT_LOOPS =
            "pqhttp-\\d+-loop-|(?i:event-?loop)|SelectorManager|-nio2-|FastThreadLocalThread";

    private Audit() {}

    private static @Nullable InventoryThread start() {
        String file = Property.INVENTORY.value();
        return file == null ? null : new InventoryThread(new Inventory(file));
    }

    private static boolean hasJfr() {
        return ModuleLayer.boot().findModule("jdk.jfr").isPresent();
    }

    public static boolean hasInventory() {
        return THREAD != null;
    }

    /** Records the JVM's policy, and that one of the watchers of {@link Fact#WATCHING} is at work. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public static void watching(String watcher) {
        if (THREAD == null) {
            return;
        }
        String required = Objects.requireNonNullElse(Property.REQUIRE_POST_QUANTUM.value(), "false");
        boolean news = THREAD.note(Fact.REQUIRE_POST_QUANTUM, required);
        news |= THREAD.note(Fact.OTHER_CLIENTS, Property.OTHER_CLIENTS.value());
        news |= THREAD.note(Fact.EXEMPT_HOSTS, Property.EXEMPT_HOSTS.value());
        news |= THREAD.note(Fact.EXEMPT_CLIENTS, Property.EXEMPT_CLIENTS.value());
        news |= THREAD.note(Fact.WATCHING, watcher);
        if (Property.KEY_LOG_FILE.value() != null) {
            note(Fact.SECRECY_VOIDED_BY, Fact.KEY_LOG);
        }
        if (news) {
            THREAD.flush();
        }
    }

    /** Adds a value, which has no comma, to the process's line. It waits for one that fails the gate to be on file. */
    public static void note(Fact fact, String value) {
        if (THREAD != null
                && THREAD.note(fact, value)
                && (fact == Fact.SECRECY_VOIDED_BY || fact == Fact.FAILED_HOOKS)) {
            await(THREAD.flushBriefly());
        }
    }

    /** With the AWS service of a request, whose headers' names and values {@code fields} holds in turn. */
    public static Traffic ofRequest(Traffic traffic, List<String> fields) {
        return THREAD == null ? traffic : THREAD.services.add(traffic, fields);
    }

    /**
     * Comes ahead of {@link #count}, for a caller that cannot wait. Returns null if the call may be sent now, or else
     * what completes once the first call of its kind is on file.
     */
    public static @Nullable CompletableFuture<?> holdUntilOnFile(Traffic traffic) {
        if (THREAD == null || traffic.outcome() == Outcome.POST_QUANTUM) {
            return null;
        }
        CompletableFuture<?> onFile = THREAD.announce(traffic);
        return onFile.isDone() ? null : onFile;
    }

    /** Waits until a call of this kind is on file, unless it is post-quantum. */
    public static void awaitOnFile(Traffic traffic) {
        CompletableFuture<?> onFile = holdUntilOnFile(traffic);
        if (onFile != null) {
            await(onFile);
        }
    }

    private static void await(CompletableFuture<?> written) {
        Thread thread = Thread.currentThread();
        StringBuilder names = new StringBuilder(thread.getName());
        for (Class<?> type = thread.getClass(); type != null; type = type.getSuperclass()) {
            names.append(' ').append(type.getName());
        }
        if (!Pattern.compile(EVENT_LOOPS).matcher(names).find()) {
            written.join();
        }
    }

    /** One call is being sent. This never waits. */
    public static void count(Traffic traffic) {
        if (THREAD != null) {
            THREAD.count(traffic);
        }
    }

    /** One call is about to be sent, and waits if it is the first of its kind that is not post-quantum. */
    public static void countBeforeSending(Traffic traffic) {
        count(traffic);
        awaitOnFile(traffic);
    }

    public static void refused(Traffic traffic) {
        count(traffic);
        if (HAS_JFR) {
            FlightEvents.refusal(traffic);
        }
    }

    /** A connection has been admitted. */
    public static void handshake(Traffic traffic, boolean resumed, Duration duration) {
        if (HAS_JFR) {
            FlightEvents.handshake(traffic, resumed, duration);
        }
    }
}
