package io.pqhttp.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.support.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a {@link Workload} once for each fault, on a new client, and gathers what went wrong by the fault's site. */
final class Sweep {
    static final long SEED = Long.getLong("faults.seed", 1);

    private final Supplier<Workload> workloads;
    private final List<String> findings = new ArrayList<>();
    private final Set<String> thrownAt = new TreeSet<>();

    Sweep(Supplier<Workload> workloads) {
        this.workloads = workloads;
    }

    /** With no fault: each site that the workload reaches, and how often. */
    SortedMap<String, Integer> sites() {
        Faults.arm(null);
        try (Workload workload = workloads.get()) {
            workload.transfer();
            workload.fail();
            workload.closeWithCallsInFlight();
            assertThat(workload.failures()).isEmpty();
            assertThat(settled(workload::violations)).isEmpty();
            return Faults.visits();
        }
    }

    void run(Faults.Fault fault) {
        Resources before = Resources.now();
        List<String> problems = new ArrayList<>();
        Faults.arm(fault);
        try (Workload workload = build()) {
            if (workload != null) {
                problems.addAll(exercise(workload));
            }
        }
        problems.addAll(settled(() -> leaks(before)));
        Throwable thrown = Faults.thrown();
        if (thrown != null) {
            thrownAt.add(fault.site());
        }
        if (!problems.isEmpty()) {
            String finding = fault.site() + ", visit " + fault.visit() + ": " + problems + describe(thrown);
            findings.add(finding);
            System.out.println(finding);
        }
    }

    /** Null if the fault came out of {@code build()}. */
    private Workload build() {
        try {
            return workloads.get();
        } catch (Throwable failure) {
            Faults.disarm();
            assertThat(Faults.thrown()).as("the fault behind %s", failure).isNotNull();
            return null;
        }
    }

    /** Goes through the workload's stages until the fault has come, and then sees that a client which is open works. */
    private static List<String> exercise(Workload workload) {
        workload.transfer();
        if (Faults.thrown() == null) {
            workload.fail();
        }
        List<String> problems = settled(workload::violations);
        if (problems.isEmpty()) {
            if (Faults.thrown() == null) {
                workload.closeWithCallsInFlight();
            } else {
                problems = workload.useEverySlot().stream().toList();
            }
        }
        problems = problems.isEmpty() ? settled(workload::violations) : problems;
        Faults.disarm();
        return problems;
    }

    /** The problems that other threads do not clear up in time. */
    private static List<String> settled(Supplier<List<String>> problems) {
        long deadline = System.nanoTime() + Workload.BOUND.toNanos() / 2;
        List<String> found = problems.get();
        while (!found.isEmpty() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(2_000_000);
            found = problems.get();
        }
        return found;
    }

    private static List<String> leaks(Resources before) {
        Resources now = Resources.now();
        boolean leaked = now.nativeBytes() > before.nativeBytes()
                || now.descriptors() > before.descriptors()
                || now.threads().size() > before.threads().size();
        return leaked ? List.of("close() left " + now + ", from " + before) : List.of();
    }

    private static String describe(Throwable thrown) {
        return thrown == null
                ? " with nothing thrown"
                : Stream.of(thrown.getStackTrace())
                        .filter(frame -> frame.getClassName().startsWith("io.pqhttp.internal"))
                        .limit(7)
                        .map(frame -> frame.getFileName().replace("java", frame.getMethodName()) + ":"
                                + frame.getLineNumber())
                        .collect(Collectors.joining(
                                " < ", "\n    " + thrown.getClass().getSimpleName() + " at ", ""));
    }

    List<String> findings() {
        return findings;
    }

    Set<String> thrownAt() {
        return thrownAt;
    }
}
