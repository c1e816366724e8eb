package io.pqhttp.cli;

import io.pqhttp.internal.policy.Fact;
import io.pqhttp.internal.policy.Outcome;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What the inventories come to, for every format and for the gate. */
final class Report {
    final List<Row> rows = new ArrayList<>();
    final Map<String, Application> applications;
    final Map<String, Tally> services = new TreeMap<>();
    final Tally total = new Tally();
    /** The first and the last time of any line, in milliseconds since 1970. */
    final LongSummaryStatistics period = new LongSummaryStatistics();
    /** The applications that were expected and left no line. */
    final Set<String> missing;

    private final InventoryReader read;
    private final boolean hasExpectations;
    private final Set<Outcome> allowed;

    /** {@code allowed} holds the outcomes that pass the gate. */
    Report(InventoryReader read, Collection<String> expected, Set<Outcome> allowed) {
        this.read = read;
        this.allowed = allowed;
        applications = read.applications;
        hasExpectations = !expected.isEmpty();
        missing = new TreeSet<>(expected);
        missing.removeAll(applications.keySet());
        read.totals.forEach((fields, count) ->
                rows.add(new Row(fields, InventoryReader.outcome("" + fields.get("outcome")), count)));
        rows.sort(Comparator.comparing(Row::application)
                .thenComparing(Row::origin)
                .thenComparing(Row::client)
                .thenComparing(row -> row.outcome().toString())
                .thenComparing(row -> String.join("\n", ReportTable.cells(row))));
        for (Row row : rows) {
            total.add(row);
            applicationOf(row).add(row);
            services.computeIfAbsent(row.service(), name -> new Tally()).add(row);
            period.accept(row.count().first());
            period.accept(row.count().last());
        }
        applications.values().forEach(application -> period.combine(application.running));
    }

    Application applicationOf(Row row) {
        return applications.computeIfAbsent(row.application(), Application::new);
    }

    /** Why the gate fails. It passes if there is no reason. */
    List<String> objections() {
        List<String> reasons = new ArrayList<>();
        if (rows.isEmpty()) {
            reasons.add("No call is recorded.");
        }
        total.calls.forEach((outcome, calls) -> {
            if (!allowed.contains(outcome)) {
                reasons.add(calls + (calls == 1 ? " call is " : " calls are ") + outcome + ".");
            }
        });
        if (read.tornWarns || !allowed.containsAll(read.tornOutcomes)) {
            reasons.add("A line that is cut short shows, or may hide, something that does not pass.");
        }
        Advice.forProcesses(this).forEach(finding -> reasons.add(finding.sentence()));
        return reasons;
    }

    /** The outcomes that pass the gate beside post-quantum. */
    List<Outcome> tolerated() {
        return allowed.stream()
                .filter(outcome -> outcome != Outcome.POST_QUANTUM)
                .toList();
    }

    /** What the report cannot tell. There is always something. */
    List<Finding> blindSpots() {
        List<Finding> spots = new ArrayList<>();
        for (Watch watch : Watch.values()) {
            addIfAny(
                    spots, watch.blindSpot, application -> application.watches().contains(watch));
        }
        addIfAny(
                spots,
                "A hook of the agent did not take, so what it should have seen is missing.",
                application -> application.facts.containsKey(Fact.FAILED_HOOKS.field));
        addIfAny(
                spots,
                "Some calls went by another client, so their key exchange is not known.",
                application -> application.tally.of(Outcome.NOT_COVERED) > 0);
        if (read.torn > 0) {
            spots.add(new Finding("Lines that were cut short, and are left out: " + read.torn + ".", List.of()));
        }
        spots.add(new Finding(
                hasExpectations
                        ? "Only an expected application with no evidence at all is noticed. One silent process among"
                                + " several is not."
                        : "No list of expected applications was given, so one that wrote nothing is not noticed.",
                List.of()));
        return spots;
    }

    private void addIfAny(List<Finding> findings, String text, Predicate<Application> concerned) {
        List<String> names = applications.values().stream()
                .filter(concerned)
                .map(application -> application.name)
                .toList();
        if (!names.isEmpty()) {
            findings.add(new Finding(text, names));
        }
    }

    /** The applications that have each value of a fact. */
    Map<String, Set<String>> applicationsBy(Fact... facts) {
        Map<String, Set<String>> names = new TreeMap<>();
        for (Application application : applications.values()) {
            Stream.of(facts)
                    .flatMap(fact -> application.values(fact.field).stream())
                    .forEach(value -> names.computeIfAbsent(value, none -> new TreeSet<>())
                            .add(application.name));
        }
        return names;
    }

    /** Those that were in force, whether or not a call made use of them. */
    List<Finding> exemptions() {
        List<Finding> exemptions = new ArrayList<>();
        applicationsBy(Fact.EXEMPT_HOSTS, Fact.BUILDER_EXEMPT_HOSTS)
                .forEach((host, names) -> exemptions.add(new Finding("The host " + host + " is exempt.", names)));
        applicationsBy(Fact.EXEMPT_CLIENTS)
                .forEach((client, names) -> exemptions.add(new Finding("The client " + client + " is exempt.", names)));
        return exemptions;
    }
}
