package io.pqhttp.cli;

import io.pqhttp.internal.jni.NativeException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLHandshakeException;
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
            all.addAll(TargetList.read(file));
        }
        if (all.isEmpty() || parallel < 1) {
            throw new CommandLine.ParameterException(
                    spec.commandLine(),
                    all.isEmpty() ? "There is no target to probe" : "--parallel must be at least 1");
        }
        checkOptions();
        List<Report> reports = probeAll(all);
        System.out.println(json ? JsonOutput.of(reports) : TableOutput.of(reports));
        if (reports.stream().anyMatch(report -> report.facts.containsKey("error"))) {
            return Main.FAILED;
        }
        return requirePostQuantum && !reports.stream().allMatch(report -> report.is("postQuantum")) ? 1 : 0;
    }

    private void checkOptions() {
        try {
            TlsProbe.check(options);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    Report.describe(e)
                            .replaceFirst("^trustedCertificates", "--ca-file")
                            .replace("http3(REQUIRED)", "--http3")
                            .replace("proxyConfiguration", "--proxy"),
                    e);
        }
    }

    private List<Report> probeAll(List<String> all) {
        Progress progress = new Progress(all.size());
        ExecutorService threads = Executors.newFixedThreadPool(Math.min(parallel, all.size()));
        try (progress) {
            List<CompletableFuture<Report>> reports = all.stream()
                    .map(text -> CompletableFuture.supplyAsync(() -> probe(text), threads)
                            .whenComplete((report, failure) -> progress.advance()))
                    .toList();
            return reports.stream().map(CompletableFuture::join).toList();
        } finally {
            threads.shutdownNow();
        }
    }

    private Report probe(String text) {
        Report report = new Report(Target.withoutLogin(text));
        try {
            Target target = Target.parse(text);
            report.put("target", target.toString());
            if (target.sftp()) {
                probeSsh(target, report);
            } else {
                probeTls(target, report);
            }
        } catch (IOException | InterruptedException | RuntimeException e) {
            report.put("error", inOurTerms(Report.describe(e)));
        }
        return report;
    }

    /** The library names its own settings. */
    private static String inOurTerms(String message) {
        return message.replaceAll(
                        "\\((tlsNegotiation|connection|connectionAcquisition|read)?[tT]imeout\\)", "(--timeout)")
                .replace("http3(REQUIRED)", "--http3")
                .replaceFirst("\\. Nothing came back for a post-quantum ClientHello.*", "")
                .replaceFirst("is not in the trust store$", "$0. To trust it, use --ca-file");
    }

    private void probeSsh(Target target, Report report) throws IOException {
        try (SshProbe probe = new SshProbe(options, target, report)) {
            probe.run();
            report.put("keyExchanges", options.all ? probe.tryEach() : null);
        }
    }

    private void probeTls(Target target, Report report) throws IOException, InterruptedException {
        TlsProbe probe = new TlsProbe(options, target, report);
        try {
            probe.run();
        } catch (SSLHandshakeException e) {
            // A server that refuses all that is offered today may still speak a legacy hybrid.
            if (options.all && e.getCause() instanceof NativeException) {
                report.put("keyExchanges", probe.tryEach());
            }
            throw e;
        }
        report.put("keyExchanges", options.all && target.origin().secure() ? probe.tryEach() : null);
    }
}
