package io.pqhttp.cli;

import static io.pqhttp.cli.Cli.cli;
import static io.pqhttp.cli.Cli.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.NeedsNativeBuild;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.swing.text.MutableAttributeSet;
import javax.swing.text.html.HTML;
import javax.swing.text.html.HTMLEditorKit;
import javax.swing.text.html.parser.ParserDelegator;
import org.cyclonedx.Version;
import org.cyclonedx.model.Bom;
import org.cyclonedx.model.Component;
import org.cyclonedx.model.Dependency;
import org.cyclonedx.model.Property;
import org.cyclonedx.model.component.crypto.AlgorithmProperties;
import org.cyclonedx.parsers.JsonParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** pqhttp-cli.jar reports on inventories that are given to it. */
class ReportIT {
    /** These three are never edited. The second is what that release's {@code report --json} made of the first. */
    private static final Path RELEASED = Path.of("src/test/resources/inventory/written-by-14e5f1e.jsonl");

    private static final Path ITS_REPORT = RELEASED.resolveSibling("reported-by-14e5f1e.json");
    private static final Path VERSION_2 = RELEASED.resolveSibling("version-2.jsonl");

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String MARKUP = "</td><script>alert(1)</script><img src=\"//a.example/\"> & \u00fc";
    private static final String HYBRID = "'protocol':'TLSv1.3','keyExchange':'X25519MLKEM768','outcome':'post-quantum'";

    @TempDir
    Path directory;

    /** The {@code fields} have single quotes for JSON's. */
    private static String calls(String application, String origin, String fields, long calls) {
        return ("{'version':1,'origin':%s,'client':'PqHttp'," + fields + ",'application':%s,'process':'p','calls':%d,"
                        + "'first':'2026-01-05T10:00:00Z','last':'2026-01-06T11:30:00Z'}\n")
                .replace('\'', '"')
                .formatted(JSON.valueToTree(origin), JSON.valueToTree(application), calls);
    }

    private static String process(String application, String fields) {
        return ("{'version':2,'process':'p'," + fields
                        + ",'application':%s,'started':'2026-01-05T10:00:00Z','running':'2026-01-05T10:00:00Z'}\n")
                .replace('\'', '"')
                .formatted(JSON.valueToTree(application).toString());
    }

    private static String sound(String application) {
        return process(application, "'watching':'agent'") + calls(application, "https://kms.example", HYBRID, 1);
    }

    private static String releasedLines(String outcomes) throws Exception {
        return Files.readAllLines(RELEASED).stream()
                .filter(line -> line.matches(".*\"outcome\":\"(" + outcomes + ")\".*"))
                .collect(Collectors.joining("\n", "", "\n"));
    }

    @Test
    void releasedInventoryReadsAsItsOwnReleaseReadItAloneOrMixed() throws Exception {
        ChildJvm.Result alone = cli("", "report", "--json", "--require-pq", RELEASED);
        assertThat(alone.out()).isEqualToNormalizingNewlines(Files.readString(ITS_REPORT));
        assertThat(alone.err()).contains("An older pqhttp wrote them");
        assertThat(alone.status()).isOne();

        String mixed = Files.readString(VERSION_2) + Files.readString(RELEASED);
        assertThat(JSON.readTree(cli(mixed, "report", "--format", "json", "-").out()))
                .filteredOn(row -> !row.has("application"))
                .containsExactlyElementsOf(JSON.readTree(ITS_REPORT.toFile()));
    }

    /** The statuses are those that the release gave for the same lines. */
    @Test
    void releasedInventoryMeetsTheSameGate() throws Exception {
        String tolerable = releasedLines("post-quantum|exempt|refused");

        assertThat(cli(releasedLines("post-quantum"), "report", "--require-pq", "-")
                        .status())
                .isZero();
        assertThat(cli(tolerable, "report", "--require-pq", "-").status()).isOne();
        assertThat(cli(tolerable + sound("new"), "report", "--require-pq", "--allow", "exempt,refused", "-")
                        .status())
                .isZero();
    }

    @Test
    void eachExpectedApplicationThatLeftNothingIsNamed() throws Exception {
        String inventory = sound("orders") + process("idle", "'watching':'agent'");
        Path list = Files.writeString(
                directory.resolve("list"),
                "\ufeff# Ours\r\n\"orders\",\r\n idle \r\n\r\nbilling # new\r\nk\u00e4se\r\n");

        ChildJvm.Result report = cli(inventory, "report", "--json", "--require-pq", "--expect", list, "-");
        assertThat(report.err())
                .contains("fails: An expected application left no evidence. Applications: billing, k\\u00e4se\n");
        assertThat(report.status()).isOne();
        assertThat(cli(
                                inventory + sound("billing") + sound("k\u00e4se"),
                                "report",
                                "--require-pq",
                                "--expect",
                                list,
                                "-")
                        .status())
                .isZero();

        ChildJvm.Result empty = cli(inventory, "report", "--expect", Files.writeString(list, "# None\n"), "-");
        assertThat(empty.err()).contains("names no application");
        assertThat(empty.status()).isEqualTo(2);
    }

    @Test
    void whatUndoesTheEvidenceFailsTheGateEvenIfItsLineIsLostOrTorn() throws Exception {
        String voided = "'secrecyVoidedBy':'key-log'";
        Map<String, String> reasons = Map.of(
                process("a", "'failedHooks':'jsse','watching':'agent'"), "could not hook jsse",
                calls("b", "https://kms.example", HYBRID + "," + voided, 1), "A key log was on",
                process("c", voided).substring(0, 60), "cut short shows");
        for (Map.Entry<String, String> reason : reasons.entrySet()) {
            ChildJvm.Result report = cli(sound("a") + reason.getKey(), "report", "--require-pq", "-");
            assertThat(report.err()).contains(reason.getValue());
            assertThat(report.status()).isOne();
        }
    }

    @Test
    @NeedsNativeBuild("It runs sh")
    void outputThatCannotBeWrittenIsStatus2() throws Exception {
        assumeTrue(Files.exists(Path.of("/dev/full")), "Needs /dev/full");
        ChildJvm full = new ChildJvm().under("sh", "-c", "exec \"$@\" >/dev/full", "sh");
        ChildJvm.Result report = cli(full, sound("a"), "report", "--require-pq", "-");

        assertThat(report.err()).contains("Could not write to standard output");
        assertThat(report.status()).isEqualTo(2);
    }

    @Test
    void runningOutOfMemoryIsStatus2() throws Exception {
        String line = calls("a", "https://HOST.example", HYBRID, 1);
        Path many = Files.write(
                directory.resolve("many"),
                IntStream.range(0, 100_000)
                        .mapToObj(i -> line.strip().replace("HOST", "h" + i))
                        .toList());
        ChildJvm.Result report = cli(new ChildJvm().with("-Xmx16m"), "", "report", "--require-pq", many);

        assertThat(report.err().lines()).singleElement().asString().contains("Out of memory", "-Xmx");
        assertThat(report.status()).isEqualTo(2);
    }

    @Test
    void classicalCallFailsTheGateFromItsOutcomesFirstLetterAndInALogWhereverItIsCut() throws Exception {
        String line = calls("a", "https://old.example", "'outcome':'classical'", 1);
        String begun = line.substring(0, line.indexOf("lassical"));
        String spaced = line.substring(0, line.indexOf("first")).replace("\":", "\": ");
        String early = line.substring(0, line.indexOf("outcome"));

        for (ChildJvm.Result report : List.of(
                cli(sound("a") + begun, "report", "--require-pq", "-"),
                cli(sound("a") + spaced, "report", "--require-pq", "--logs", "-"),
                cli(sound("a") + early, "report", "--require-pq", "--logs", "-"))) {
            assertThat(report.err()).contains("--require-pq fails: A line that is cut short");
            assertThat(report.status()).isOne();
        }
    }

    @Test
    void linesAreFoundInEachKindOfExportedLog() throws Exception {
        String name = "a\"b\\c}, <\u00e9>";
        List<UnaryOperator<String>> exports = List.of(
                line -> line,
                line -> "2026-01-05T10:00:00.000Z stdout F " + line + "\r",
                line -> "EVENTS\t1767607200000\tunfinished output" + line + "\t1767607200001",
                line -> "{\"log\":" + JSON.valueToTree(line + "\n").toString().replace("<", "\\u003c")
                        + ",\"stream\":\"stdout\"}",
                line -> "{\"message\": " + JSON.valueToTree("{\"log\":" + JSON.valueToTree(line) + "}") + "}",
                line -> "2026-01-05 10:00:00.000,\"" + line.replace("\"", "\"\"") + "\",stream");
        StringBuilder log =
                new StringBuilder("START RequestId: 1\n{\"version\":1,\"level\":\"INFO\"}\n" + "x".repeat(70_000));
        for (UnaryOperator<String> export : exports) {
            sound(name).lines().forEach(line -> log.append('\n').append(export.apply(line)));
        }
        String classical = calls(name, "http://old.example", "'outcome':'classical'", 1);
        log.append('\n').append(exports.get(3).apply(classical.substring(0, 100)));
        ChildJvm.Result report = cli(log.toString(), "report", "--logs", "--json", "--require-pq", "-");

        assertThat(rows(report, "application", "calls")).containsExactly(name + " " + exports.size());
        assertThat(report.err()).contains("The agent watched", "-:16: left out", "[classical]");
        assertThat(report.status()).isOne();
        assertThat(cli("START RequestId: 1\n", "report", "-").err()).contains("-:1:", "--logs");
        assertThat(cli("START RequestId: 1\n", "report", "--logs", "-").status())
                .isEqualTo(2);
    }

    @Test
    void blindSpotsFollowFromWhatEachProcessWatched() throws Exception {
        String inventory = sound("a")
                + process("b", "'watching':'clients'")
                + process("b", "'watching':'clients,interceptor'")
                + process("c", "'watching':'clients'")
                + calls("d", "https://kms.example", HYBRID, 1);

        assertThat(cli(inventory, "report", "-").out().lines().filter(line -> line.startsWith("- ")))
                .map(line -> line.replaceFirst("^- (\\S+ \\S+ \\S+).*?(: \\w+)?$", "$1$2"))
                .containsExactly(
                        "Some calls have: d",
                        "Only pqhttp's own: c",
                        "Only pqhttp and: b",
                        "The agent watched: a",
                        "No list of");
    }

    private static String hostile() {
        String name = MARKUP + "\u001b[2J\u202e";
        return process(name, "'watching':'agent','exemptHosts':'<b>x'")
                + calls(name, MARKUP, "'outcome':'classical','service':'<i>','keyExchange':'<u>'", 1);
    }

    @Test
    void cbomIsValidAndKeepsKeyExchangeApartFromAuthentication() throws Exception {
        String inventory = calls(
                        "orders",
                        "https://kms.example",
                        HYBRID + ",'service':'kms','certificateSignature':'SHA256withRSA'",
                        1)
                + calls(
                        "ledger",
                        "https://a.example",
                        "'keyExchange':'x25519','outcome':'classical','certificateSignature':'ML-DSA-65'",
                        1)
                + hostile();
        byte[] cbom = cli(inventory, "report", "--format", "cbom", "-", RELEASED, VERSION_2)
                .out()
                .getBytes(StandardCharsets.UTF_8);

        assertThat(new JsonParser().validate(cbom, Version.VERSION_16)).isEmpty();
        Bom bom = new JsonParser().parse(cbom);
        assertThat(algorithmsOf(bom, "orders"))
                .containsExactly("key-exchange X25519MLKEM768 COMBINER 3", "authentication SHA256withRSA SIGNATURE 0");
        assertThat(algorithmsOf(bom, "ledger"))
                .containsExactly("key-exchange x25519 KEY_AGREE 0", "authentication ML-DSA-65 SIGNATURE 3");
        assertThat(algorithmsOf(bom, MARKUP + "\\u001b[2J\\u202e")).contains("authentication unknown UNKNOWN null");
        assertThat(bom.getServices()).anyMatch(service -> service.getName().equals("kms"));
        assertThat(bom.getMetadata().getProperties()).map(Property::getName).contains("pqhttp:blindSpot");

        byte[] empty = cli("", "report", "--format", "cbom", "-").out().getBytes(StandardCharsets.UTF_8);
        assertThat(new JsonParser().validate(empty, Version.VERSION_16)).isEmpty();
    }

    /** Follows the dependencies from an application, through its connections. */
    private static List<String> algorithmsOf(Bom bom, String application) {
        Map<String, Component> components =
                bom.getComponents().stream().collect(Collectors.toMap(Component::getBomRef, component -> component));
        Map<String, Dependency> uses =
                bom.getDependencies().stream().collect(Collectors.toMap(Dependency::getRef, dependency -> dependency));
        return bom.getComponents().stream()
                .filter(component -> component.getName().equals(application))
                .flatMap(component -> uses.get(component.getBomRef()).getDependencies().stream())
                .flatMap(connection -> uses.get(connection.getRef()).getDependencies().stream())
                .filter(used -> components.containsKey(used.getRef()))
                .map(used -> {
                    Component asset = components.get(used.getRef());
                    AlgorithmProperties algorithm = asset.getCryptoProperties().getAlgorithmProperties();
                    return asset.getProperties().get(0).getValue() + " " + asset.getName() + " "
                            + algorithm.getPrimitive() + " " + algorithm.getNistQuantumSecurityLevel();
                })
                .toList();
    }

    @Test
    void pageRanksWhatToFixNeverRoundsUpAndKeepsNamesAsText() throws Exception {
        String inventory = hostile()
                + calls("orders", "https://kms.example", HYBRID + ",'service':'kms'", 1_000_000)
                + calls("orders", "http://old.example", "'outcome':'classical'", 2)
                + calls("orders", "https://never.example", "'engine':'native','outcome':'refused'", 9);
        String page = cli(inventory, "report", "--format", "html", "-").out();

        List<String> tags = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        HTMLEditorKit.ParserCallback reader = new HTMLEditorKit.ParserCallback() {
            @Override
            public void handleText(char[] data, int position) {
                text.append(data).append('|');
            }

            @Override
            public void handleStartTag(HTML.Tag tag, MutableAttributeSet attributes, int position) {
                tags.add(tag.toString());
            }

            @Override
            public void handleSimpleTag(HTML.Tag tag, MutableAttributeSet attributes, int position) {
                tags.add(tag.toString());
            }
        };
        new ParserDelegator().parse(new StringReader(page), reader, true);

        assertThat(tags).contains("table").doesNotContain("script", "img", "link", "a", "i", "u");
        assertThat(page).doesNotContain("url(", "@import", "\u001b", "\u202e");
        assertThat(text.toString())
                .containsSubsequence(
                        "5 Jan 2026, 10:00 to 6 Jan 2026, 11:30 UTC",
                        "99.9%| of 1,000,003 calls",
                        "Does not pass",
                        "http://old.example are not encrypted",
                        "Use https",
                        "Calls to " + MARKUP + " use a classical",
                        "refused calls to https://never.example",
                        "By application",
                        MARKUP + "\\u001b[2J\\u202e|0%",
                        "kms|100%",
                        "The host <b>x is exempt",
                        "The agent watched");
        assertThat(cli(hostile(), "report", "-").out()).matches("[ -~\n]*");
    }
}
