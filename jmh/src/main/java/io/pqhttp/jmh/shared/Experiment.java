package io.pqhttp.jmh.shared;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** What the experiments share: their options, and where their clients and servers come from. */
public abstract class Experiment implements Callable<Integer> {
    @ParentCommand
    @Nullable
    LabSource parent;

    @Option(names = "--rtt", paramLabel = "MS", description = "The round-trip time to add, in milliseconds.")
    @Nullable
    protected Double rtt;

    private @Nullable Lab lab;
    private @Nullable Servers servers;

    protected abstract void run() throws Exception;

    /** When {@code --rtt} is not given. */
    protected double usualRtt() {
        return 0;
    }

    @Override
    public final Integer call() throws Exception {
        if (rtt != null && !(rtt >= 0 && rtt <= 1000)) {
            throw new IllegalArgumentException("--rtt must be from 0 to 1000");
        }
        try (Lab opened = Objects.requireNonNull(parent).openLab()) {
            lab = opened;
            run();
            Lab.progress("%nThe tables, CSV files and plots are in %s", opened.result(""));
        }
        return 0;
    }

    protected final Lab lab() {
        return Objects.requireNonNull(lab);
    }

    protected final double rtt() {
        return rtt == null ? usualRtt() : rtt;
    }

    /** The first for a real run, and the second for {@code --quick}. */
    protected final <T> T scale(T full, T quick) {
        return lab().quick() ? quick : full;
    }

    protected final Servers servers() throws IOException {
        if (servers == null) {
            servers = new Servers(lab(), List.of(), "127.0.0.1");
        }
        return servers;
    }

    protected final Child client(String... options) throws IOException {
        return clientUnder(List.of(), options);
    }

    protected final Child clientUnder(List<String> prefix, String... options) throws IOException {
        return lab().startUnder(
                        prefix,
                        TrialProcess.class,
                        Stream.concat(Stream.of("-Djmh.ignoreLock=true"), Stream.of(options))
                                .toList());
    }

    /** What the figures depend on. */
    protected String conditions() {
        return rtt() + " ms added round trip";
    }

    protected final void publish(Table table, String name) throws IOException {
        System.out.println("\n" + name + ": " + Lab.machine() + ", " + conditions());
        table.publish(lab(), name);
    }
}
