package io.pqhttp.fault;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Counts the visits to each place where a fault can be thrown, and throws at the one that is armed. A {@link Hang}
 * holds them.
 */
public final class Faults {
    private static final Map<String, AtomicInteger> VISITS = new ConcurrentHashMap<>();
    private static volatile Fault armed;
    private static volatile Throwable thrown;

    /** At that visit to the site, counted from 1. */
    record Fault(String site, int visit, Supplier<Throwable> throwable) {}

    private Faults() {}

    /** Instrumented classes call this too. */
    public static void visit(String site) {
        Hang.visit(site);
        int visit = VISITS.computeIfAbsent(site, key -> new AtomicInteger()).incrementAndGet();
        Fault fault = armed;
        if (fault != null && fault.visit == visit && fault.site.equals(site) && !isInitializingAClass()) {
            thrown = fault.throwable.get();
            Faults.<RuntimeException>throwUnchecked(thrown);
        }
    }

    /** The JVM never tries such a class again, whatever the library does. */
    private static boolean isInitializingAClass() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("<clinit>")));
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void throwUnchecked(Throwable throwable) throws T {
        throw (T) throwable;
    }

    /** Starts the counts again. With null, nothing will be thrown. */
    static void arm(Fault fault) {
        VISITS.clear();
        thrown = null;
        armed = fault;
    }

    static void disarm() {
        armed = null;
    }

    /** Null if the armed visit did not come. */
    static Throwable thrown() {
        return thrown;
    }

    static SortedMap<String, Integer> visits() {
        SortedMap<String, Integer> counts = new TreeMap<>();
        VISITS.forEach((site, count) -> counts.put(site, count.get()));
        return counts;
    }
}
