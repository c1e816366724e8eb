package io.pqhttp.jmh;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** What the experiments share: their options, and where their clients and servers come from. */
abstract class Experiment implements Callable<Integer> {
    @ParentCommand
    @Nullable
    Main main;

    @Option(names = "--rtt", paramLabel = "MS", description = "The round-trip time to add, in milliseconds.")
    @Nullable
    Double rtt;

    private @Nullable Lab lab;
    private @Nullable Servers servers;

    abstract void run() throws Exception;

    /** When {@code --rtt} is not given. */
    double usualRtt() {
        return 0;
    }

    @Override
    public final Integer call() throws Exception {
        if (rtt != null && !(rtt >= 0 && rtt <= 1000)) {
            throw new IllegalArgumentException("--rtt must be from 0 to 1000");
        }
        try (Lab opened = Objects.requireNonNull(main).openLab()) {
            lab = opened;
            run();
            Lab.progress("%nThe tables, CSV files and plots are in %s", opened.result(""));
        }
        return 0;
    }

    final Lab lab() {
        return Objects.requireNonNull(lab);
    }

    final double rtt() {
        return rtt == null ? usualRtt() : rtt;
    }

    /** The first for a real run, and the second for {@code --quick}. */
    final <T> T scale(T full, T quick) {
        return lab().quick() ? quick : full;
    }

    final Servers servers() throws IOException {
        if (servers == null) {
            servers = new Servers(lab(), List.of(), "127.0.0.1");
        }
        return servers;
    }

    final Child client(String... options) throws IOException {
        return clientUnder(List.of(), options);
    }

    final Child clientUnder(List<String> prefix, String... options) throws IOException {
        return lab().startUnder(
                        prefix,
                        TrialProcess.class,
                        Stream.concat(Stream.of("-Djmh.ignoreLock=true"), Stream.of(options))
                                .toList());
    }

    /** What the figures depend on. */
    String conditions() {
        return rtt() + " ms added round trip";
    }

    final void publish(Table table, String name) throws IOException {
        System.out.println("\n" + name + ": " + Lab.machine() + ", " + conditions());
        table.publish(lab(), name);
    }
}
