package io.pqhttp.support;

import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestWatcher;

/** Prints at the end of a run what the skipped tests need. Surefire would only count them. */
public final class SkipReasons implements TestWatcher {
    /** JUnit closes it after the last test. */
    private record Counts(Map<String, Integer> byReason) implements AutoCloseable {
        @Override
        public void close() {
            byReason.forEach((reason, count) -> System.out.println(count + " skipped. " + reason));
        }
    }

    @Override
    public void testAborted(ExtensionContext context, Throwable cause) {
        context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(Counts.class, key -> new Counts(new ConcurrentSkipListMap<>()), Counts.class)
                .byReason()
                .merge(String.valueOf(cause.getMessage()).replace("Assumption failed: ", ""), 1, Integer::sum);
    }
}
