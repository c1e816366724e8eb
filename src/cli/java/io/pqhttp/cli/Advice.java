package io.pqhttp.cli;

import io.pqhttp.internal.policy.Fact;
import io.pqhttp.internal.policy.Outcome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What to fix, and how, with the most pressing first. */
final class Advice {
    private static final String ADD_AGENT = "Start the application with -javaagent:pqhttp-agent.jar. If it has the"
            + " agent, its log says why this client was left as it is.";

    private record Problem(String text, String advice) {}

    private Advice() {}

    /** What undoes or hides evidence, then calls that were sent by their number, and then those that were refused. */
    static List<Finding> all(Report report) {
        return Stream.of(
                        forProcesses(report),
                        group(report, List.of(Outcome.CLASSICAL, Outcome.NOT_COVERED), Advice::forSent),
                        group(report, List.of(Outcome.REFUSED), Advice::forRefused))
                .flatMap(List::stream)
                .toList();
    }

    /** The calls that made use of an exemption, by their origins. */
    static List<Finding> exemptCalls(Report report) {
        return group(
                report, List.of(Outcome.EXEMPT), row -> new Problem("Exempt calls went to " + row.origin() + ".", ""));
    }

    /** Each of these fails the gate, whatever the calls were. */
    static List<Finding> forProcesses(Report report) {
        List<Finding> findings = new ArrayList<>();
        report.applicationsBy(Fact.SECRECY_VOIDED_BY).forEach((cause, names) -> {
            Problem problem = forSecrecy(cause);
            findings.add(new Finding(problem.text, problem.advice, names, 0));
        });
        if (!report.missing.isEmpty()) {
            findings.add(new Finding(
                    "An expected application left no evidence.",
                    "Start it with -Dpqhttp.inventory, check its -Dpqhttp.application, and collect its file or log.",
                    report.missing,
                    0));
        }
        report.applicationsBy(Fact.FAILED_HOOKS)
                .forEach((hook, names) -> findings.add(new Finding(
                        "The agent could not hook " + hook + ".",
                        "Update pqhttp, or use a JDK and an AWS SDK that it supports.",
                        names,
                        0)));
        return findings;
    }

    private static Problem forSecrecy(String cause) {
        return switch (cause) {
            case Fact.KEY_LOG ->
                new Problem(
                        "A key log was on, and whoever has it can read the traffic.",
                        "Remove -Dpqhttp.keyLogFile, delete the log, and replace the credentials that were in use.");
            case Fact.TRUST_ALL ->
                new Problem(
                        "No certificate was checked, so anyone on the path could pose as the server.",
                        "Remove TRUST_ALL_CERTIFICATES, and trust the server's authority with trustedCertificates.");
            case Fact.ANY_HOST_KEY ->
                new Problem(
                        "No SSH host key was checked, so anyone on the path could pose as the server.",
                        "Remove the hostKeyVerifier that accepts all, and list the server in knownHosts.");
            default -> new Problem("Secrecy was voided by " + cause + ".", "Turn that off.");
        };
    }

    private static Problem forSent(Row row) {
        if (row.isPlainHttp()) {
            return new Problem("Calls to " + row.origin() + " are not encrypted.", "Use https for this endpoint.");
        }
        if (row.origin().equals("*") && row.client().equals("*")) {
            return new Problem(
                    "Some calls that are " + row.outcome() + " could not be named.",
                    "The application's log says if the AWS SDK could not find pqhttp's interceptor. Otherwise it made"
                            + " more kinds of call than an inventory tells apart.");
        }
        if (row.outcome() == Outcome.NOT_COVERED) {
            return new Problem("Calls by the client " + row.client() + " go around pqhttp.", ADD_AGENT);
        }
        return new Problem("Calls to " + row.origin() + " use a classical key exchange.", upgrade(row));
    }

    private static Problem forRefused(Row row) {
        boolean judged = row.fields().containsKey("engine") || row.fields().containsKey("protocol");
        return judged
                ? new Problem("The policy refused calls to " + row.origin() + ", so they failed.", upgrade(row))
                : new Problem(
                        "The policy refused calls by the client " + row.client() + ", so they failed.", ADD_AGENT);
    }

    private static String upgrade(Row row) {
        if (row.isPlainHttp()) {
            return "Use https for this endpoint.";
        }
        if (row.origin().startsWith("sftp:")) {
            return "Upgrade the server to one with mlkem768x25519-sha256, such as OpenSSH 9.9 or later.";
        }
        String server = row.origin().contains(".amazonaws.com")
                ? "Run pqhttp's probe on it. If AWS has no post-quantum key exchange there yet, exempt the host until it has."
                : "Turn on TLS 1.3 with X25519MLKEM768 on that server or its load balancer.";
        return row.client().equals("JSSE")
                ? "The JDK's own TLS carried these, so the application needs a JDK that has X25519MLKEM768. " + server
                : server;
    }

    private static List<Finding> group(Report report, List<Outcome> outcomes, Function<Row, Problem> problem) {
        Map<Problem, List<Row>> groups = report.rows.stream()
                .filter(row -> outcomes.contains(row.outcome()))
                .collect(Collectors.groupingBy(problem, LinkedHashMap::new, Collectors.toList()));
        return groups.entrySet().stream()
                .map(group -> new Finding(
                        group.getKey().text,
                        group.getKey().advice,
                        byCalls(group.getValue()),
                        group.getValue().stream()
                                .mapToLong(row -> row.count().calls())
                                .reduce(0, Math::addExact)))
                .sorted(Comparator.comparingLong(Finding::calls).reversed())
                .toList();
    }

    /** The applications of these rows, with the busiest first. */
    private static List<String> byCalls(List<Row> rows) {
        Map<String, Long> calls = new LinkedHashMap<>();
        rows.forEach(row -> calls.merge(row.application(), row.count().calls(), Math::addExact));
        return calls.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .toList();
    }
}
