package io.pqhttp.cli;

import io.pqhttp.internal.probe.Failure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "probe",
        sortOptions = false,
        description = "Shakes hands with each target and reports what was agreed. It sends no request and no login.",
        exitCodeListHeading = "Exit status:%n",
        exitCodeList = {
            "0:Every target was reached.",
            "1:--require-pq was given, and a target is not post-quantum.",
            "2:A target could not be probed, or the usage is wrong."
        })
@SuppressWarnings("NullAway.Init") // picocli sets spec.
final class ProbeCommand implements Callable<Integer> {
    @Spec
    CommandLine.Model.CommandSpec spec;

    @Parameters(paramLabel = "TARGET", description = "A host, host:port, or an https, http or sftp URL.")
    List<String> targets = new ArrayList<>();

    @Option(
            names = "--from",
            paramLabel = "FILE",
            description = "Read targets from this file, one a line, or with - from standard input.")
    List<String> files = new ArrayList<>();

    @Option(names = "--json", description = "Print JSON in place of a table.")
    boolean json;

    @Option(names = "--require-pq", description = "Exit with 1 if a target is not post-quantum.")
    boolean requirePostQuantum;

    @Option(names = "--parallel", paramLabel = "N", description = "How many targets to probe at once. Default: 16.")
    int parallel = 16;

    @Mixin
    ProbeOptions options = new ProbeOptions();

    @Override
    public Integer call() throws IOException {
        List<String> all = new ArrayList<>(targets);
        for (String file : files) {
            all.addAll(TargetList.read("--from", file));
        }
        if (all.isEmpty() || parallel < 1) {
            throw new CommandLine.ParameterException(
                    spec.commandLine(),
                    all.isEmpty() ? "There is no target to probe" : "--parallel must be at least 1");
        }
        options.check();
        List<ProbeResult> reports = probeAll(all);
        System.out.println(
                json
                        ? JsonOutput.of(
                                reports.stream().map(report -> report.facts).toList())
                        : TableOutput.of(reports));
        if (reports.stream().anyMatch(report -> report.facts.containsKey("error"))) {
            return Main.FAILED;
        }
        return requirePostQuantum && !reports.stream().allMatch(report -> report.is("postQuantum")) ? 1 : 0;
    }

    private List<ProbeResult> probeAll(List<String> all) {
        Progress progress = new Progress(all.size());
        ExecutorService threads = Executors.newFixedThreadPool(Math.min(parallel, all.size()));
        try (progress) {
            List<CompletableFuture<ProbeResult>> reports = all.stream()
                    .map(text -> CompletableFuture.supplyAsync(() -> probe(text), threads)
                            .whenComplete((report, failure) -> progress.advance()))
                    .toList();
            return reports.stream().map(CompletableFuture::join).toList();
        } finally {
            threads.shutdownNow();
        }
    }

    private ProbeResult probe(String text) {
        ProbeResult report = new ProbeResult(Target.withoutLogin(text));
        try {
            Target target = Target.parse(text);
            report.put("target", target.origin().toString());
            if (target.is("sftp")) {
                SshProbe.run(options, target, report);
            } else {
                new TlsProbe(options, target, report).run();
            }
        } catch (IOException | InterruptedException | RuntimeException e) {
            report.put("error", describe(Failure.of(e)));
        }
        return report;
    }

    /** In terms of this command's options, where the library would name a builder's settings. */
    private String describe(Failure failure) {
        if (failure.cause() == Failure.Cause.TIMEOUT) {
            String step = switch (failure.phase()) {
                case LOOKUP -> "The lookup failed";
                case CONNECT -> "Could not connect";
                case TLS_HANDSHAKE -> "The TLS handshake failed";
                case OTHER -> "Timed out";
            };
            return step + ": no answer within " + options.timeout.toMillis() + " ms (--timeout)"
                    + (options.http3 && failure.phase() == Failure.Phase.CONNECT
                            ? ". The server may have no HTTP/3, or UDP may be blocked on the path"
                            : "");
        }
        if (failure.cause() == Failure.Cause.KYBER_NOT_OFFERED) {
            return failure.detail() + ". Kyber is offered only with --all";
        }
        return switch (failure.phase()) {
            case LOOKUP -> "Unknown host " + failure.detail();
            case TLS_HANDSHAKE ->
                "The TLS handshake failed: " + failure.detail()
                        + (failure.cause() == Failure.Cause.UNKNOWN_ISSUER ? ". To trust it, use --ca-file" : "");
            case CONNECT, OTHER -> failure.detail();
        };
    }
}
