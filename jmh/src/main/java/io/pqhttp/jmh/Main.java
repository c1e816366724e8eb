package io.pqhttp.jmh;

import io.pqhttp.jmh.amortize.AmortizeExperiment;
import io.pqhttp.jmh.fips.FipsExperiment;
import io.pqhttp.jmh.footprint.FootprintBenchmark;
import io.pqhttp.jmh.handshakes.HandshakesExperiment;
import io.pqhttp.jmh.idle.IdleExperiment;
import io.pqhttp.jmh.peers.PeersBenchmark;
import io.pqhttp.jmh.peers.Work;
import io.pqhttp.jmh.pool.PoolExperiment;
import io.pqhttp.jmh.quic.QuicExperiment;
import io.pqhttp.jmh.rate.RateExperiment;
import io.pqhttp.jmh.report.ReportBenchmark;
import io.pqhttp.jmh.resumption.ResumptionExperiment;
import io.pqhttp.jmh.shared.Lab;
import io.pqhttp.jmh.shared.LabSource;
import io.pqhttp.jmh.signatures.SignaturesExperiment;
import io.pqhttp.jmh.ssh.SshExperiment;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line of jmh/run, which passes its target directory first. */
@Command(
        name = "jmh/run",
        description = "Runs a benchmark or an experiment against local servers. With no name, that is peers.",
        subcommands = {
            HandshakesExperiment.class,
            AmortizeExperiment.class,
            PoolExperiment.class,
            IdleExperiment.class,
            ResumptionExperiment.class,
            RateExperiment.class,
            SignaturesExperiment.class,
            QuicExperiment.class,
            SshExperiment.class,
            FipsExperiment.class
        })
public final class Main implements LabSource {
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

    @Override
    public Lab openLab() throws IOException, GeneralSecurityException {
        return new Lab(target, quick);
    }

    public static void main(String[] arguments) {
        List<String> words = new ArrayList<>(List.of(arguments).subList(1, arguments.length));
        if (words.isEmpty() || words.get(0).equals("--quick")) {
            words.add(0, "peers");
        }
        System.exit(new CommandLine(new Main(Path.of(arguments[0])))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof IOException || failure instanceof IllegalArgumentException)) {
                        throw failure;
                    }
                    command.getErr().println(failure.getMessage());
                    return 1;
                })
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
                    List<Work> only,
            @Option(
                            names = "--tails",
                            description = "Go on until a row of CPU has the samples for its 99th percentile.")
                    boolean tails)
            throws Exception {
        try (Lab lab = openLab()) {
            new PeersBenchmark(lab, tails).run(only == null ? List.of(Work.values()) : only);
        }
    }

    @Command(description = "CPU time and heap of the command line's report, on a day of 100 and of 1,000 processes.")
    void report() throws Exception {
        try (Lab lab = openLab()) {
            new ReportBenchmark(lab).run();
        }
    }

    @Command(
            description =
                    "Memory for each connection, a huge transfer in a small heap, idle CPU, and growth with connections.")
    void footprint() throws Exception {
        try (Lab lab = openLab()) {
            new FootprintBenchmark(lab).run();
        }
    }
}
