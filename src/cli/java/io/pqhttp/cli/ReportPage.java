package io.pqhttp.cli;

import static j2html.TagCreator.b;
import static j2html.TagCreator.body;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.footer;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.head;
import static j2html.TagCreator.header;
import static j2html.TagCreator.html;
import static j2html.TagCreator.li;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.ol;
import static j2html.TagCreator.p;
import static j2html.TagCreator.rawHtml;
import static j2html.TagCreator.section;
import static j2html.TagCreator.span;
import static j2html.TagCreator.style;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.table;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.title;
import static j2html.TagCreator.tr;
import static j2html.TagCreator.ul;

import io.pqhttp.internal.policy.Fact;
import io.pqhttp.internal.policy.Outcome;
import j2html.TagCreator;
import j2html.tags.DomContent;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** A report as one page, with no script and no outside resource. j2html escapes all text that it is given. */
final class ReportPage {
    private static final int FINDINGS_SHOWN = 5;
    private static final int ROWS_SHOWN = 8;
    private static final int NAMES_SHOWN = 4;
    private static final List<Outcome> SENT =
            List.of(Outcome.POST_QUANTUM, Outcome.EXEMPT, Outcome.NOT_COVERED, Outcome.CLASSICAL);
    private static final Comparator<Tally> WORST_FIRST = Comparator.comparingLong(Tally::atRisk)
            .thenComparingLong(Tally::sent)
            .reversed();
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("d MMM yyyy, HH:mm", Locale.ENGLISH).withZone(ZoneOffset.UTC);

    private final Report report;

    private ReportPage(Report report) {
        this.report = report;
    }

    static String of(Report report) throws IOException {
        try (InputStream css = Objects.requireNonNull(ReportPage.class.getResourceAsStream("report.css"))) {
            DomContent head = head(
                    meta().withCharset("utf-8"),
                    meta().attr("http-equiv", "Content-Security-Policy")
                            .withContent("default-src 'none'; style-src 'unsafe-inline'"),
                    meta().withName("viewport").withContent("width=device-width, initial-scale=1"),
                    title("Post-quantum report"),
                    style(rawHtml(new String(css.readAllBytes(), StandardCharsets.UTF_8))));
            return TagCreator.document(
                    html(head, new ReportPage(report).content()).withLang("en"));
        }
    }

    private DomContent content() {
        List<Finding> exemptions = new ArrayList<>(Advice.exemptCalls(report));
        exemptions.addAll(report.exemptions());
        List<Finding> blindSpots = report.blindSpots();
        return body(
                header(h1("Post-quantum report"), p(scope())),
                overview(),
                section(h2("What to fix first"), findings(Advice.all(report), FINDINGS_SHOWN, true)),
                section(h2("By application"), applications()),
                section(h2("By AWS service"), services()),
                div(
                                section(h2("Exemptions"), findings(exemptions, FINDINGS_SHOWN, false)),
                                section(h2("Blind spots"), findings(blindSpots, blindSpots.size(), false)))
                        .withClass("pair"),
                footer("A call is post-quantum when its key exchange keeps a recording of it safe from a future quantum"
                        + " computer. " + authentication()));
    }

    private String scope() {
        long processes = report.applications.values().stream()
                .mapToLong(Application::processCount)
                .sum();
        String period = report.period.getCount() == 0
                ? "No period"
                : TIME.format(Instant.ofEpochMilli(report.period.getMin())) + " to "
                        + TIME.format(Instant.ofEpochMilli(report.period.getMax())) + " UTC";
        return period + " \u00b7 " + counted(report.applications.size(), "application", "applications")
                + (processes == 0 ? "" : " \u00b7 " + counted(processes, "process", "processes"));
    }

    private String authentication() {
        long signed = report.rows.stream()
                .filter(row -> row.text("certificateSignature", "").startsWith("ML-DSA"))
                .mapToLong(row -> row.count().calls())
                .sum();
        return "Authentication is a separate matter, and no part of the verdict: " + counted(signed, "call", "calls")
                + " went to a server whose certificate has a post-quantum signature.";
    }

    private DomContent overview() {
        Tally total = report.total;
        boolean passes = report.objections().isEmpty();
        long affected = report.applications.values().stream()
                .filter(application ->
                        application.tally.atRisk() > 0 || !warning(application).isEmpty())
                .count();
        String reason = affected + report.missing.size() > 0
                ? number(affected + report.missing.size()) + " of "
                        + counted(report.applications.size() + report.missing.size(), "application", "applications")
                        + " to fix"
                : passes ? "within the blind spots below" : report.objections().get(0);
        List<Outcome> legend = Stream.concat(SENT.stream(), Stream.of(Outcome.REFUSED))
                .filter(total.calls::containsKey)
                .toList();
        List<String> tolerated =
                report.tolerated().stream().map(Outcome::toString).toList();
        return section(
                        div(
                                        p(
                                                b(total.share()).withClass("share"),
                                                text(" of " + counted(total.sent(), "call", "calls") + " sent "
                                                        + (total.sent() == 1 ? "was" : "were") + " post-quantum")),
                                        p(
                                                        b(passes ? "Passes" : "Does not pass"),
                                                        span(reason),
                                                        tolerated.isEmpty()
                                                                ? text("")
                                                                : span(String.join(" and ", tolerated)
                                                                        + " calls are allowed"))
                                                .withClass(passes ? "verdict pass" : "verdict fail"))
                                .withClass("headline"),
                        bar(total),
                        ul(each(
                                        legend,
                                        outcome -> li(
                                                span().withClass("key " + outcome),
                                                b(number(total.of(outcome))),
                                                text(" " + label(outcome)))))
                                .withClass("legend"))
                .withClass("overview");
    }

    private static String label(Outcome outcome) {
        return switch (outcome) {
            case POST_QUANTUM -> "post-quantum";
            case CLASSICAL -> "not post-quantum";
            case EXEMPT -> "exempt";
            case REFUSED -> "refused, so not sent";
            case NOT_COVERED -> "unknown (another client)";
        };
    }

    private static DomContent bar(Tally tally) {
        List<Outcome> parts =
                SENT.stream().filter(outcome -> tally.of(outcome) > 0).toList();
        return div(each(
                        parts,
                        outcome -> span().withClass(outcome.toString())
                                .withStyle("flex-grow:" + tally.of(outcome))
                                .withTitle(number(tally.of(outcome)) + " " + label(outcome))))
                .withClass("bar");
    }

    private static DomContent findings(List<Finding> findings, int shown, boolean ranked) {
        if (findings.isEmpty()) {
            return p(ranked ? "Nothing was found." : "None is recorded.").withClass("quiet");
        }
        return folded(
                findings,
                shown,
                (part, start) -> ranked
                        ? ol(each(part, ReportPage::finding)).attr("start", start + 1)
                        : ul(each(part, ReportPage::finding)));
    }

    private static DomContent finding(Finding finding) {
        String text = Names.visible(finding.text());
        return li(
                finding.advice().isEmpty() ? span(text) : b(text),
                finding.calls() == 0
                        ? text("")
                        : span(counted(finding.calls(), "call", "calls")).withClass("count"),
                finding.advice().isEmpty() ? text("") : div(finding.advice()),
                names(finding.applications()));
    }

    private static DomContent names(Collection<String> applications) {
        List<String> names = applications.stream().map(Names::visible).toList();
        if (names.size() <= NAMES_SHOWN) {
            return div(names.isEmpty() ? "" : "In " + String.join(", ", names)).withClass("quiet");
        }
        return details(
                        summary("In " + String.join(", ", names.subList(0, NAMES_SHOWN)) + " and "
                                + number(names.size() - NAMES_SHOWN) + " more"),
                        text(String.join(", ", names.subList(NAMES_SHOWN, names.size()))))
                .withClass("quiet");
    }

    /** The first few, and the rest behind a click. {@code render} is given a part, and where that starts. */
    private static <T> DomContent folded(List<T> items, int shown, BiFunction<List<T>, Integer, DomContent> render) {
        if (items.size() <= shown + 1) {
            return render.apply(items, 0);
        }
        return div(
                render.apply(items.subList(0, shown), 0),
                details(
                                summary(number(items.size() - shown) + " more"),
                                render.apply(items.subList(shown, items.size()), shown))
                        .withClass("rest"));
    }

    private static String warning(Application application) {
        if (application.facts.containsKey(Fact.SECRECY_VOIDED_BY.field)) {
            return "secrecy voided";
        }
        return application.facts.containsKey(Fact.FAILED_HOOKS.field) ? "hook failed" : "";
    }

    private DomContent applications() {
        List<DomContent> rows = report.applications.values().stream()
                .sorted(Comparator.comparing((Application application) ->
                                warning(application).isEmpty())
                        .thenComparing(application -> application.tally, WORST_FIRST))
                .map(application -> row(
                        application.name,
                        warning(application),
                        application.tally,
                        application.policy(),
                        application.watchedBy()))
                .toList();
        return shares(rows, "Application", "Policy", "Watched by");
    }

    private DomContent services() {
        List<DomContent> rows = report.services.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(WORST_FIRST))
                .map(service -> row(
                        service.getKey().equals(Row.NO_SERVICE) ? "Other, or not known" : service.getKey(),
                        "",
                        service.getValue(),
                        "",
                        ""))
                .toList();
        return shares(rows, "Service", "", "");
    }

    private static DomContent shares(List<DomContent> rows, String name, String policy, String watched) {
        DomContent heading = tr(each(Stream.of(name, "Post-quantum", "", "Calls sent", "To fix", policy, watched)
                .map(text -> th(text))));
        return rows.isEmpty()
                ? p("None is recorded.").withClass("quiet")
                : folded(rows, ROWS_SHOWN, (part, start) -> table(heading, each(part, row -> row)));
    }

    private static DomContent row(String name, String warning, Tally tally, String policy, String watched) {
        return tr(
                td(
                        text(Names.visible(name)),
                        warning.isEmpty() ? text("") : span(warning).withClass("count")),
                td(b(tally.share())),
                td(bar(tally)),
                td(number(tally.sent())),
                td(tally.atRisk() == 0 ? "" : number(tally.atRisk())),
                td(Names.visible(policy)),
                td(watched));
    }

    private static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    private static String counted(long number, String one, String many) {
        return number(number) + " " + (number == 1 ? one : many);
    }
}
