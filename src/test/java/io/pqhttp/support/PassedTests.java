package io.pqhttp.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestWatcher;

/**
 * Lets CI run the suite without the peers and then with them, and run no test twice. A run with PQHTTP_RECORD_PASSED
 * lists the tests that pass in that file, and a run with PQHTTP_SKIP_PASSED skips the tests in that one.
 */
public final class PassedTests implements TestWatcher, ExecutionCondition {
    private final Set<String> passed;

    public PassedTests() throws IOException {
        String file = System.getenv("PQHTTP_SKIP_PASSED");
        passed = file == null ? Set.of() : Set.copyOf(Files.readAllLines(Path.of(file)));
    }

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        return passed.contains(context.getUniqueId())
                ? ConditionEvaluationResult.disabled("It has passed without the peers")
                : ConditionEvaluationResult.enabled("It has not passed yet");
    }

    @Override
    public synchronized void testSuccessful(ExtensionContext context) {
        String file = System.getenv("PQHTTP_RECORD_PASSED");
        if (file == null) {
            return;
        }
        try {
            Files.write(
                    Path.of(file),
                    List.of(context.getUniqueId()),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
