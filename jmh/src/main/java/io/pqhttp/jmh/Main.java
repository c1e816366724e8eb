package io.pqhttp.jmh;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line of jmh/run, which passes its target directory first. */
@Command(name = "jmh/run", description = "Runs a benchmark on loopback. With no name, that is peers.")
public final class Main {
    private final Path target;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this text.")
    private boolean help;

    @Option(
            names = "--quick",
            scope = CommandLine.ScopeType.INHERIT,
            description = "Only check that it runs: the figures mean little.")
    private boolean quick;

    private Main(Path target) {
        this.target = target;
    }

    public static void main(String[] arguments) {
        List<String> words = new ArrayList<>(List.of(arguments).subList(1, arguments.length));
        if (words.isEmpty() || words.get(0).equals("--quick")) {
            words.add(0, "peers");
        }
        System.exit(new CommandLine(new Main(Path.of(arguments[0])))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(words.toArray(new String[0])));
    }

    @Command(description = "CPU and latency for each kind of work, beside the SDK's CRT, Netty and Apache clients.")
    void peers(
            @Option(
                            names = "--only",
                            split = ",",
                            paramLabel = "WORK",
                            description = "Some of: ${COMPLETION-CANDIDATES}")
                    @Nullable
                    List<Work> only)
            throws Exception {
        try (Lab lab = new Lab(target, quick)) {
            new PeersBenchmark(lab).run(only == null ? List.of(Work.values()) : only);
        }
    }

    @Command(
            description =
                    "Memory for each connection, a huge transfer in a small heap, idle CPU, and growth with connections.")
    void footprint() throws Exception {
        try (Lab lab = new Lab(target, quick)) {
            new FootprintBenchmark(lab).run();
        }
    }

    @Command(
            description = "CPU on each side, time and bytes for every key exchange, with tuned and with portable code.")
    void handshakes() throws Exception {
        try (Lab lab = new Lab(target, quick)) {
            new HandshakesBenchmark(lab).run();
        }
    }
}
