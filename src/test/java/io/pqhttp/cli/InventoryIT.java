package io.pqhttp.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.KeyExchange;
import io.pqhttp.child.MixedTraffic;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Jars;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.FakeAws;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.LocalSftpServer;
import io.pqhttp.testing.Pki;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordingFile;
import org.apache.sshd.common.kex.BuiltinDHFactories;
import org.apache.sshd.server.ServerBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.protocols.jsoncore.JsonNode;

/** Programs write an inventory, and pqhttp-cli.jar reports on it. */
class InventoryIT extends ClientTest {
    /** Must open in every later release, and so is never edited. */
    private static final Path VERSION_1 = Path.of("src/test/resources/inventory/version-1.jsonl");

    @TempDir
    Path directory;

    private static ChildJvm.Result cli(String input, Object... arguments) throws Exception {
        return new ChildJvm().runJar(Jars.packed("").resolveSibling("pqhttp-cli.jar"), input, arguments);
    }

    private static List<String> rows(ChildJvm.Result result, String... fields) {
        return JsonNode.parser().parse(result.out()).asArray().stream()
                .map(row -> Stream.of(fields)
                        .map(name -> row.field(name).map(JsonNode::text).orElse("-"))
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    private String run(ChildJvm jvm, Object... calls) throws Exception {
        Stream<Object> shared = Stream.of(Pki.ROOT_PEM, directory.resolve("known_hosts"), Cert.PASSWORD);
        return jvm.run(
                MixedTraffic.class, Stream.concat(shared, Stream.of(calls)).toArray());
    }

    private URI kms(Flavor flavor, LocalServer.Builder builder) {
        return server(flavor, builder, FakeAws::handle).uri();
    }

    @Test
    void twoProgramsShareAFileAndEachOutcomeIsToldApart() throws Exception {
        URI modern = kms(Flavor.HTTP2, LocalServer.builder());
        URI old = kms(Flavor.SYNC, LocalServer.builder().only(KeyExchange.TLS12_SECP256R1));
        URI plain = kms(Flavor.SYNC, LocalServer.builder().plain());
        LocalSftpServer sftp = closing(new LocalSftpServer(directory));
        LocalSftpServer oldSftp = closing(new LocalSftpServer(
                directory,
                ssh -> ssh.setKeyExchangeFactories(List.of(ServerBuilder.DH2KEX.apply(BuiltinDHFactories.ecdhp256)))));
        Files.writeString(directory.resolve("known_hosts"), sftp.knownHostsLine());
        String files = "sftp://127.0.0.1:" + sftp.port();
        String oldFiles = "sftp://127.0.0.1:" + oldSftp.port();
        Path inventory = directory.resolve("inventory.jsonl");
        Path recording = directory.resolve("recording.jfr");

        run(new ChildJvm().with("-Dpqhttp.inventory=" + inventory), "sync", old, "default", plain, "http2", modern);
        ChildJvm strict = new ChildJvm()
                .with("-Dpqhttp.inventory=" + inventory, "-Dpqhttp.requirePostQuantum=true")
                .with("-Dpqhttp.otherClients=refuse", "-Dpqhttp.postQuantumExemptHosts=" + plain.getAuthority())
                .with("-XX:StartFlightRecording:settings=none,filename=" + recording);
        run(strict, "sync", old, "sync", plain, "http2", modern, "s3crt", old, "sftp", files, "sftp", oldFiles);

        ChildJvm.Result report = cli("", "report", "--json", "--require-pq", inventory);
        assertThat(report.status()).isOne();
        assertThat(rows(report, "origin", "client", "engine", "protocol", "outcome", "calls"))
                .containsExactlyInAnyOrder(
                        modern + " PqHttp native TLSv1.3 post-quantum 4",
                        old + " PqHttp native TLSv1.2 classical 1",
                        old + " PqHttp native TLSv1.2 refused 1",
                        old + " s3crt - - refused 1",
                        plain + " Apache5 - - not-covered 1",
                        plain + " PqHttp native - exempt 1",
                        files + " PqSftp sshd SSH-2.0 post-quantum 1",
                        oldFiles + " PqSftp sshd SSH-2.0 refused 1");
        assertThat(RecordingFile.readAllEvents(recording))
                .filteredOn(event -> event.getEventType().getName().startsWith("pqhttp."))
                .extracting(event -> event.getEventType().getName() + " " + event.getString("origin"))
                .containsExactlyInAnyOrder(
                        "pqhttp.Handshake " + modern,
                        "pqhttp.Handshake " + files,
                        "pqhttp.Refusal " + old,
                        "pqhttp.Refusal " + old,
                        "pqhttp.Refusal " + oldFiles);
    }

    @Test
    void countsReachTheFileWithNoOrderlyExit() throws Exception {
        Path inventory = directory.resolve("inventory.jsonl");
        URI modern = kms(Flavor.SYNC, LocalServer.builder());
        run(new ChildJvm().with("-Dpqhttp.inventory=" + inventory), "sync", modern, "halt", inventory.toUri());

        ChildJvm.Result report = cli("", "report", "--require-pq", inventory);
        assertThat(report.out()).contains("X25519MLKEM768").endsWith("Calls: 1 post-quantum\n");
        assertThat(report.status()).isZero();
    }

    @Test
    void version1OpensAndIsMerged() throws Exception {
        ChildJvm.Result report = cli("", "report", "--json", VERSION_1);

        assertThat(report.status()).isZero();
        assertThat(rows(report, "origin", "outcome", "calls", "first", "last"))
                .hasSize(5)
                .contains("https://kms.example post-quantum 42 2026-01-05T10:00:00.120Z 2026-01-05T10:00:05.500Z");
    }

    @Test
    void tornLinesAreNamedAndCostNoOther() throws Exception {
        List<String> lines = Files.readAllLines(VERSION_1);
        String torn = lines.get(0).substring(0, 70);
        String text = lines.get(0) + "\r\n" + torn + lines.get(2) + "\n\n" + lines.get(3) + "\n" + torn;
        ChildJvm.Result report = cli(text, "report", "--require-pq", "--allow", "exempt,refused", "-");

        assertThat(report.out()).endsWith("Calls: 40 post-quantum, 5 exempt, 4 refused\n");
        assertThat(report.err().lines()).hasSize(2).allMatch(line -> line.matches("-:[25]: .*cut short"));
        assertThat(report.status()).isZero();
        Path marked = Files.writeString(directory.resolve("marked"), "\ufeff" + text);
        assertThat(cli("", "report", "--require-pq", "--allow", "exempt", marked)
                        .status())
                .isOne();
    }

    @Test
    void aLineThatAPowerCutEndedInNulsIsLeftOut() throws Exception {
        String line = Files.readAllLines(VERSION_1).get(0);
        String text = line + "\n" + line.substring(0, 70) + "\0".repeat(100_000) + line + "\n" + "\0".repeat(512);
        ChildJvm.Result report = cli(text, "report", "--require-pq", "-");

        assertThat(report.out()).endsWith("Calls: 80 post-quantum\n");
        assertThat(report.err().lines()).hasSize(2).allMatch(message -> message.matches("-:[23]: .*cut short"));
        assertThat(report.status()).isZero();
    }

    @Test
    void aTornLineThatShowsAClassicalCallFailsTheProof() throws Exception {
        List<String> lines = Files.readAllLines(VERSION_1);
        String torn = lines.get(4).substring(0, lines.get(4).length() - 1);
        ChildJvm.Result report = cli(lines.get(0) + "\n" + torn, "report", "--require-pq", "-");

        assertThat(report.err()).contains("-:2:", "[classical]");
        assertThat(report.status()).isOne();
    }

    @Test
    void nothingProvesNothingAndWhatIsNotUnderstoodIsAnError() throws Exception {
        assertThat(cli("", "report", "--require-pq", "-").status()).isOne();
        String line = Files.readAllLines(VERSION_1).get(0);
        Map<String, String> messages =
                Map.of(line.replace(":1,", ":3,"), "format version 3", line.replace("post-quantum", "fine"), "outcome");
        for (Map.Entry<String, String> bad : messages.entrySet()) {
            ChildJvm.Result report = cli(line + "\n" + bad.getKey(), "report", "-");
            assertThat(report.status()).isEqualTo(2);
            assertThat(report.err()).contains("-:2:", bad.getValue());
        }
    }

    @Test
    void probeSaysWhenAndWhereAndDoesNotCallAnUntrustedServerClassical() throws Exception {
        Instant start = Instant.now().minusSeconds(1);
        URI untrusted = kms(Flavor.SYNC, LocalServer.builder());
        URI plain = kms(Flavor.SYNC, LocalServer.builder().plain());
        String sftp =
                "sftp://127.0.0.1:" + closing(new LocalSftpServer(directory)).port();
        ChildJvm.Result result = cli("", "probe", "--json", "--timeout", "60", untrusted, plain, sftp);

        assertThat(result.status()).isEqualTo(2);
        assertThat(rows(result, "reached", "postQuantum", "address"))
                .containsExactly("false true 127.0.0.1", "true false 127.0.0.1", "true true 127.0.0.1");
        assertThat(rows(result, "time")).allMatch(time -> Instant.parse(time).isAfter(start));
        assertThat(rows(result, "pqhttpVersion")).allMatch(version -> version.matches("\\d+\\..*"));
    }
}
