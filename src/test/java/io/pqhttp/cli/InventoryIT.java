package io.pqhttp.cli;

import static io.pqhttp.cli.Cli.cli;
import static io.pqhttp.cli.Cli.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import io.pqhttp.KeyExchange;
import io.pqhttp.child.MixedTraffic;
import io.pqhttp.child.StuckInventory;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NeedsNativeBuild;
import io.pqhttp.testing.Call;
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
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordingFile;
import org.apache.sshd.common.cipher.BuiltinCiphers;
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
    void processSaysWhoItIsAndEachCallWhatItWasFor() throws Exception {
        URI modern = kms(Flavor.HTTP2, LocalServer.builder());
        URI plain = kms(Flavor.SYNC, LocalServer.builder().plain());
        String host = Files.exists(Path.of("/proc/sys"))
                ? ChildJvm.execute(Map.of(), List.of("uname", "-n")).strip()
                : "from-the-variable";
        ChildJvm jvm = new ChildJvm()
                .with("-Dpqhttp.inventory=-", "-Dpqhttp.requirePostQuantum=warn", "-Dpqhttp.exemptClients=Apache5")
                .env("HOSTNAME", "from-the-variable")
                .env("AWS_LAMBDA_FUNCTION_NAME", "orders");
        String log = run(jvm, "http2", modern, "default", plain);

        ChildJvm.Result report = cli(log, "report", "--json", "--logs", "-");
        String signature = Pki.SERVER.certificate().getSigAlgName();
        assertThat(rows(report, "application", "service", "client", "cipher", "certificateSignature", "calls"))
                .containsExactly(
                        "orders kms Apache5 - - 1", "orders kms PqHttp TLS_AES_128_GCM_SHA256 " + signature + " 2");
        List<JsonNode> lines = log.lines()
                .filter(line -> line.startsWith("{\"version"))
                .map(JsonNode.parser()::parse)
                .toList();
        assertThat(lines.stream()
                        .map(line -> line.asObject().get("process").text())
                        .distinct())
                .hasSize(1);
        assertThat(lines.get(0).asObject())
                .extractingByKeys("watching", "requirePostQuantum", "exemptClients", "jdk", "host")
                .map(JsonNode::text)
                .containsExactly("interceptor", "warn", "Apache5", System.getProperty("java.version"), host);
        assertThat(log).doesNotContain(Cert.PASSWORD, "Credential=");
    }

    @Test
    void firstCallOfEachKindThatIsNotPostQuantumIsOnFileWhenItArrives() throws Exception {
        Path inventory = directory.resolve("inventory.jsonl");
        List<Long> linesOnArrival = new CopyOnWriteArrayList<>();
        Runnable look = () -> linesOnArrival.add(Pattern.compile("\"calls\"")
                .matcher(contentOf(inventory.toFile()))
                .results()
                .count());
        Call.Handler kms = call -> {
            look.run();
            FakeAws.handle(call);
        };
        URI old = server(Flavor.SYNC, LocalServer.builder().only(KeyExchange.TLS12_SECP256R1), kms)
                .uri();
        URI oldHttp2 = server(Flavor.HTTP2, LocalServer.builder().only(KeyExchange.TLS12_SECP256R1), kms)
                .uri();
        URI plain = server(Flavor.SYNC, LocalServer.builder().plain(), kms).uri();
        LocalSftpServer sftp = closing(new LocalSftpServer(directory, ssh -> {
            ssh.setKeyExchangeFactories(List.of(ServerBuilder.DH2KEX.apply(BuiltinDHFactories.ecdhp256)));
            ssh.setPasswordAuthenticator((user, password, session) -> {
                look.run();
                return true;
            });
        }));
        Files.writeString(directory.resolve("known_hosts"), sftp.knownHostsLine());
        String files = "sftp://127.0.0.1:" + sftp.port();
        ChildJvm jvm = new ChildJvm().with("-Dpqhttp.inventory=" + inventory);
        run(jvm, "sync", old, "default", plain, "sftp", files, "http2", oldHttp2, "drop", old);

        assertThat(linesOnArrival).startsWith(1L, 2L, 3L, 4L);
        ChildJvm.Result report = cli("", "report", "--json", "--require-pq", inventory);
        assertThat(rows(report, "application", "origin", "outcome"))
                .map(row -> row.replace(MixedTraffic.class.getName() + " ", ""))
                .containsExactlyInAnyOrder(
                        old + " classical", plain + " not-covered", files + " classical", oldHttp2 + " classical");
        assertThat(report.status()).isOne();
    }

    @Test
    @NeedsNativeBuild("It runs mkfifo")
    void stuckDiskHoldsUpNoLoopAndNoPostQuantumCall() throws Exception {
        Path pipe = directory.resolve("never-read");
        ChildJvm.execute(Map.of(), List.of("mkfifo", pipe.toString()));

        assertThat(new ChildJvm()
                        .with("-Dpqhttp.inventory=" + pipe)
                        .run(
                                StuckInventory.class,
                                Pki.ROOT_PEM,
                                kms(Flavor.SYNC, LocalServer.builder()),
                                kms(Flavor.SYNC, LocalServer.builder().only(KeyExchange.TLS12_SECP256R1)),
                                kms(Flavor.SYNC, LocalServer.builder().plain())))
                .contains(
                        "overtook: true",
                        "loop went on: true",
                        "the classical call was answered",
                        "ended with its client: true");
    }

    @Test
    void keyLogAndTrustingAllFailTheGate() throws Exception {
        URI modern = kms(Flavor.SYNC, LocalServer.builder());
        Path inventory = directory.resolve("inventory.jsonl");
        ChildJvm logging = new ChildJvm().with("-Dpqhttp.inventory=" + inventory, "-Dpqhttp.application=logging");
        run(logging.with("-Dpqhttp.keyLogFile=" + directory.resolve("keys")), "sync", modern);
        ChildJvm trusting = new ChildJvm().with("-Dpqhttp.inventory=" + inventory, "-Dpqhttp.application=trusting");
        run(trusting, "trusting", modern, "drop", modern);

        ChildJvm.Result report = cli("", "report", "--require-pq", inventory);
        assertThat(report.err().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("A key log was on").endsWith(": logging"),
                        line -> assertThat(line)
                                .contains("No certificate was checked")
                                .endsWith(": trusting"));
        assertThat(report.status()).isOne();
    }

    @Test
    void sftpSessionNamesItsAlgorithmsAndFailsTheGateIfAnyHostKeyWillDo() throws Exception {
        LocalSftpServer sftp = closing(
                new LocalSftpServer(directory, ssh -> ssh.setCipherFactories(List.of(BuiltinCiphers.aes256ctr))));
        Path inventory = directory.resolve("inventory.jsonl");
        run(new ChildJvm().with("-Dpqhttp.inventory=" + inventory), "trusting-sftp", "sftp://127.0.0.1:" + sftp.port());

        ChildJvm.Result report = cli("", "report", "--json", "--require-pq", inventory);
        String hostKeyType = sftp.knownHostsLine().split(" ", -1)[1];
        assertThat(rows(report, "outcome", "cipher", "certificateSignature"))
                .containsExactly("post-quantum aes256-ctr " + hostKeyType);
        assertThat(report.err()).contains("--require-pq fails: No SSH host key was checked");
        assertThat(report.status()).isOne();
    }

    @Test
    void probeShakesHandsUnderTheJvmsPolicyButSendsNoRequestAgainstIt() throws Exception {
        URI old = kms(Flavor.SYNC, LocalServer.builder().only(KeyExchange.TLS12_SECP256R1));
        URI plain = kms(Flavor.SYNC, LocalServer.builder().plain());
        LocalSftpServer sftp = closing(new LocalSftpServer(
                directory,
                ssh -> ssh.setKeyExchangeFactories(List.of(ServerBuilder.DH2KEX.apply(BuiltinDHFactories.ecdhp256)))));
        ChildJvm strict = new ChildJvm().with("-Dpqhttp.requirePostQuantum=true");
        String files = "sftp://127.0.0.1:" + sftp.port();

        ChildJvm.Result probe =
                cli(strict, "", "probe", "--json", "--timeout=60", "--ca-file", Pki.ROOT_PEM, old, plain, files);
        assertThat(rows(probe, "reached", "postQuantum", "error")).containsOnly("true false -");
        assertThat(probe.status()).isZero();

        ChildJvm.Result request =
                cli(strict, "", "probe", "--json", "--timeout=60", "--ca-file", Pki.ROOT_PEM, "--request", old, plain);
        assertThat(rows(request, "status", "error"))
                .hasSize(2)
                .allMatch(row -> row.startsWith("- --request was not sent, since -Dpqhttp.requirePostQuantum=true"));
        assertThat(request.status()).isEqualTo(2);
    }

    @Test
    void misspelledPropertyIsOneLineAndStatus2() throws Exception {
        for (String command : List.of("info", "probe http://127.0.0.1:1", "report -")) {
            ChildJvm.Result result =
                    cli(new ChildJvm().with("-Dpqhttp.requirePostQuantom=true"), "", (Object[]) command.split(" "));
            assertThat(result.out()).isEmpty();
            assertThat(result.err().lines())
                    .singleElement()
                    .asString()
                    .contains("The nearest is -Dpqhttp.requirePostQuantum");
            assertThat(result.status()).isEqualTo(2);
        }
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
