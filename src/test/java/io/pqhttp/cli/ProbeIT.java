package io.pqhttp.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.KeyExchange;
import io.pqhttp.PqRuntime;
import io.pqhttp.interop.OpenSsh;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Jars;
import io.pqhttp.support.NeedsNativeBuild;
import io.pqhttp.support.NotOnPortable;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.KyberServer;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.LocalSftpServer;
import io.pqhttp.testing.Pki;
import io.pqhttp.testing.Relay;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.apache.sshd.common.kex.BuiltinDHFactories;
import org.apache.sshd.common.kex.KeyExchangeFactory;
import org.apache.sshd.server.ServerBuilder;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.protocols.jsoncore.JsonNode;

/** pqhttp-cli.jar, run as a user runs it. */
class ProbeIT extends ClientTest {
    private static final Path JAR = Jars.packed("").resolveSibling("pqhttp-cli.jar");

    @TempDir
    Path directory;

    private static ChildJvm.Result probe(Object... arguments) throws Exception {
        return new ChildJvm()
                .runJar(
                        JAR,
                        "",
                        Stream.concat(Stream.of("probe", "--ca-file", Pki.ROOT_PEM), Stream.of(arguments))
                                .toArray());
    }

    /** Each report's facts, as text. */
    private static List<Map<String, String>> reports(ChildJvm.Result result) {
        assertThat(result.err()).isEmpty();
        return JsonNode.parser().parse(result.out()).asArray().stream()
                .map(ProbeIT::facts)
                .toList();
    }

    private static Map<String, String> facts(JsonNode object) {
        Map<String, String> facts = new HashMap<>();
        object.asObject().forEach((name, value) -> {
            if (value.isObject()) {
                facts.putAll(facts(value));
            } else {
                facts.put(name, value.text());
            }
        });
        return facts;
    }

    private LocalServer only(KeyExchange keyExchange) {
        return server(Flavor.ASYNC, LocalServer.builder().only(keyExchange), ClientTest::ok);
    }

    @Test
    void reportsTheHandshakeAndSendsNoRequest() throws Exception {
        LocalServer modern =
                server(Flavor.ASYNC, LocalServer.builder().tickets().alpn("http/1.1"), ClientTest::ok);
        LocalServer old = only(KeyExchange.TLS12_SECP256R1);
        ChildJvm.Result result = probe("--json", modern.uri(), old.uri());

        assertThat(result.status()).isZero();
        assertThat(reports(result).get(0))
                .containsAllEntriesOf(Map.of(
                        "target", modern.uri().toString(),
                        "postQuantum", "true",
                        "keyExchange", "X25519MLKEM768",
                        "protocol", "TLSv1.3",
                        "cipher", "TLS_AES_128_GCM_SHA256",
                        "signature", "rsa_pss_rsae_sha256",
                        "alpn", "http/1.1",
                        "resumption", "true",
                        "certificateSignature", "SHA256withRSA",
                        "certificateExpires",
                                Pki.SERVER
                                        .certificate()
                                        .getNotAfter()
                                        .toInstant()
                                        .toString()))
                .containsKeys("bytesSent", "bytesReceived", "handshakeMillis")
                .containsEntry("certificateIssuer", "CN=pqhttp test intermediate")
                .hasEntrySatisfying("address", address -> assertThat(address).contains("127.0.0.1"));
        assertThat(reports(result).get(1))
                .containsAllEntriesOf(Map.of("postQuantum", "false", "protocol", "TLSv1.2", "resumption", "false"));
        assertThat(modern.received() + old.received()).isZero();
    }

    @Test
    @NotOnPortable("Its first handshake in a JVM can outlast this test's 800 ms")
    void exitStatusTellsClassicalFromUnreachableAndOneBadTargetStopsNoOther() throws Exception {
        URI hybrid = only(KeyExchange.X25519_MLKEM768).uri();
        URI classical = only(KeyExchange.X25519).uri();
        URI plain = server(Flavor.ASYNC_PLAIN, ClientTest::ok).uri();

        assertThat(probe("--require-pq", hybrid).status()).isZero();
        assertThat(probe("--require-pq", hybrid, classical).status()).isOne();
        assertThat(probe("--require-pq", plain).status()).isOne();
        ChildJvm.Result result = probe(
                "--require-pq",
                "--timeout=0.8",
                "127.0.0.1:" + freePort(),
                silentServer(),
                "ftp://u:hunter2@127.0.0.1",
                "127.0.0.1:99999",
                "two words",
                classical,
                hybrid);
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out().replaceAll("\\s+", " "))
                .containsSubsequence(
                        "Connection refused",
                        "800 ms (--timeout)",
                        "The scheme must be",
                        "The port must be",
                        "Not a host name",
                        "no x25519",
                        "yes X25519MLKEM768",
                        "1 post-quantum, 1 not, 5 not reached")
                .doesNotContain("hunter2");
    }

    @Test
    void wrongUsageIsStatusTwoWithItsCause() throws Exception {
        Path utf16 = Files.writeString(directory.resolve("wide"), "127.0.0.1:1\n", StandardCharsets.UTF_16);
        for (Map.Entry<String, String> test : Map.of(
                        "",
                        "Missing required subcommand",
                        "probe",
                        "no target",
                        "probe --timeout 0 127.0.0.1:1",
                        "positive number",
                        "probe --from missing.txt",
                        "--from: missing.txt",
                        "probe --from " + utf16,
                        "not UTF-16",
                        "probe --ca-file " + utf16 + "x 127.0.0.1:1",
                        "--ca-file",
                        "probe --http3 --proxy 127.0.0.1:1 127.0.0.1:1",
                        "--http3 contradicts --proxy")
                .entrySet()) {
            ChildJvm.Result result = new ChildJvm()
                    .runJar(
                            JAR,
                            "",
                            test.getKey().isEmpty()
                                    ? new Object[0]
                                    : test.getKey().split(" "));
            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err()).contains(test.getValue()).doesNotContain("\tat ");
        }
    }

    @Test
    void listIsReadAsPeopleWriteIt() throws Exception {
        int port = only(KeyExchange.X25519_MLKEM768).port();
        String list =
                "\ufeff# ours\r\n\r\n127.0.0.1:%1$d\r\n\t HTTPS://LOCALHOST:%1$d/a?b#c  # the same\r\n\"127.0.0.1:%1$d\",\r\n\u00a0me:secret@127.0.0.1:%1$d/"
                        .formatted(port);
        ChildJvm.Result result = new ChildJvm()
                .with("-Dfile.encoding=UTF-8")
                .runJar(
                        JAR,
                        "localhost:" + port,
                        "probe",
                        "--json",
                        "--ca-file",
                        Pki.ROOT_PEM,
                        "--from",
                        Files.writeString(directory.resolve("list"), list),
                        "--from=-");

        assertThat(result.status()).isZero();
        assertThat(reports(result))
                .extracting(report -> report.get("target").replace(":" + port, ""))
                .containsExactly(
                        "https://127.0.0.1",
                        "https://localhost",
                        "https://127.0.0.1",
                        "https://127.0.0.1",
                        "https://localhost");
    }

    @Test
    void targetsAreProbedAtOnce() throws Exception {
        CountDownLatch all = new CountDownLatch(5);
        URI server = only(KeyExchange.X25519_MLKEM768).uri();
        Relay gate = closing(new Relay(server, number -> {
            all.countDown();
            return (toServer, piece, destination) -> {
                all.await();
                Relay.FAITHFUL.pass(toServer, piece, destination);
            };
        }));

        assertThat(reports(probe("--json", "--timeout=20", gate.uri(), gate.uri(), gate.uri(), gate.uri(), gate.uri())))
                .hasSize(5)
                .allMatch(report -> report.get("postQuantum").equals("true"));
        assertThat(gate.connections()).isEqualTo(15);
    }

    @Test
    void parallelOfOneFinishesATargetBeforeItStartsTheNext() throws Exception {
        List<String> order = new CopyOnWriteArrayList<>();
        URI server = only(KeyExchange.X25519_MLKEM768).uri();
        List<Object> arguments = new ArrayList<>(List.of("--timeout=20", "--parallel", 1));
        for (String name : List.of("a", "b")) {
            arguments.add(closing(new Relay(server, number -> {
                        order.add(name);
                        return Relay.FAITHFUL;
                    }))
                    .uri());
        }

        assertThat(probe(arguments.toArray()).status()).isZero();
        assertThat(String.join("", order)).matches("aa+bb+");
    }

    @Test
    void sftpReportHasTheBannerTheHostKeyAndEachKeyExchange() throws Exception {
        LocalSftpServer sftp = closing(new LocalSftpServer(directory));
        ChildJvm.Result result = probe("--json", "--all", "--timeout=30", "sftp://127.0.0.1:" + sftp.port());
        byte[] key = Base64.getDecoder().decode(sftp.hostKey().split(" ")[1]);
        byte[] digest = MessageDigest.getInstance("SHA-256").digest(key);

        assertThat(reports(result).get(0).get("server")).contains("APACHE-SSHD");
        assertThat(reports(result).get(0))
                .containsEntry(
                        "hostKey",
                        "SHA256:" + Base64.getEncoder().withoutPadding().encodeToString(digest))
                .containsEntry("mlkem768x25519-sha256", "true");
        assertThat(JsonNode.parser().parse(result.out()).asArray().get(0).asObject())
                .containsKey("keyExchanges");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-h", "--help"})
    void helpListsTheCommandsAndTheirFlags(String flag) throws Exception {
        assertThat(new ChildJvm().runJar(JAR, "", flag).out()).contains("probe", "report", "info");
        assertThat(probe(flag).out()).contains("--require-pq", "--parallel");
    }

    @Test
    @NotOnPortable("Its first handshake in a JVM can outlast this test's 800 ms")
    void pathThatDropsLargeClientHellosIsNamed() throws Exception {
        Relay firewall = closing(new Relay(
                server(Flavor.ASYNC, ClientTest::ok).uri(), number -> (toServer, piece, destination) -> {
                    if (!toServer || piece.length < 1400) {
                        Relay.FAITHFUL.pass(toServer, piece, destination);
                    }
                }));
        ChildJvm.Result result = probe("--json", "--require-pq", "--timeout=800ms", firewall.uri());

        assertThat(result.status()).isOne();
        assertThat(reports(result).get(0))
                .containsEntry("largeClientHelloDropped", "true")
                .containsEntry("keyExchange", "secp256r1");
        assertThat(reports(result).get(0).get("note"))
                .contains("drops large ClientHellos", "TLS_CIPHER_NON_PQ_DEFAULT");
    }

    @Test
    void allFindsEachKeyExchangeThatAServerTakesTheLegacyOnesToo() throws Exception {
        List<Map<String, String>> reports = reports(probe(
                "--json",
                "--all",
                only(KeyExchange.SECP384R1_MLKEM1024).uri(),
                only(KeyExchange.TLS12_BIKE_L1_R3).uri()));

        assertThat(reports)
                .extracting(report -> Stream.of(KeyExchange.values())
                        .filter(each -> "true".equals(report.get(each.name())))
                        .toList())
                .containsExactly(List.of(KeyExchange.SECP384R1_MLKEM1024), List.of(KeyExchange.TLS12_BIKE_L1_R3));
    }

    @Test
    void textFromTheServerIsEscapedInBothForms() throws Exception {
        String hostile = "a\033[2J\u009b\u202e\nb";
        Cert leaf = Cert.named(hostile)
                .extension(
                        Extension.subjectAlternativeName,
                        new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1")))
                .issuedBy(Pki.INTERMEDIATE);
        URI uri = server(Flavor.ASYNC, LocalServer.builder().chain(leaf.chain()), ClientTest::ok)
                .uri();
        ChildJvm.Result json = probe("--json", uri);

        assertThat(probe(uri).out()).matches("[ -~\n]*").contains("a\\u001b[2J\\u009b\\u202e");
        assertThat(json.out()).matches("[ -~\n]*");
        assertThat(reports(json).get(0).get("certificateSubject")).contains("a\033[2J\u009b\u202e");
    }

    @Test
    void requestIsSentWhenAskedAndAProxyIsUsedWithItsLogin() throws Exception {
        List<String> seen = new CopyOnWriteArrayList<>();
        Call.Handler recording = call -> {
            seen.add(call.method() + " " + call.target() + " " + call.header("Proxy-Authorization"));
            call.respond(418, 0);
        };
        URI uri = server(Flavor.ASYNC, recording).uri();

        assertThat(reports(probe("--json", "--request", uri + "/a%20b?c=d")).get(0))
                .containsEntry("status", "418");
        ChildJvm.Result refused = probe(
                "--proxy",
                "me:pw@127.0.0.1:" + server(Flavor.ASYNC_PLAIN, recording).port(),
                uri);
        assertThat(refused.out()).contains("418");
        assertThat(seen).containsExactly("HEAD /a%20b?c=d null", "CONNECT " + uri.getAuthority() + " Basic bWU6cHc=");
    }

    @Test
    void httpsProxyAloneServesHttpsTargetsAsInCurl() throws Exception {
        List<String> seen = new CopyOnWriteArrayList<>();
        LocalServer proxy = server(Flavor.ASYNC_PLAIN, call -> {
            seen.add(call.method() + " " + call.target());
            call.respond(418, 0);
        });
        URI secure = server(Flavor.ASYNC, ClientTest::ok).uri();
        URI plain = server(Flavor.ASYNC_PLAIN, ClientTest::ok).uri();
        String exempt = "localhost:" + secure.getPort();

        List<Map<String, String>> reports = reports(new ChildJvm()
                .env("HTTPS_PROXY", proxy.uri().toString())
                .env("NO_PROXY", "localhost")
                .runJar(JAR, "", "probe", "--json", "--request", "--ca-file", Pki.ROOT_PEM, secure, plain, exempt));

        assertThat(seen).containsExactly("CONNECT " + secure.getAuthority());
        assertThat(reports).extracting(report -> report.get("status")).containsExactly(null, "200", "200");
    }

    @Test
    void errorsNameTheProbesOptionsAndNoBuildersSetting() throws Exception {
        URI stranger = server(
                        Flavor.ASYNC,
                        LocalServer.builder()
                                .chain(Cert.leaf("127.0.0.1")
                                        .issuedBy(Cert.ca("other root").selfSigned())
                                        .chain()),
                        ClientTest::ok)
                .uri();
        URI expired = server(
                        Flavor.ASYNC,
                        LocalServer.builder()
                                .chain(Cert.leaf("127.0.0.1")
                                        .valid(Duration.ofDays(-2), Duration.ofDays(-1))
                                        .issuedBy(Pki.INTERMEDIATE)
                                        .chain()),
                        ClientTest::ok)
                .uri();
        List<Map<String, String>> reports = reports(probe("--json", "--timeout=20", stranger, expired));

        assertThat(reports.get(0).get("error")).contains("other root").endsWith("To trust it, use --ca-file");
        assertThat(reports.get(1).get("error")).contains("expired").doesNotContain("--ca-file");
        assertThat(reports(probe("--json", "--timeout=0.8", silentServer())).get(0))
                .containsEntry("error", "The TLS handshake failed: no answer within 800 ms (--timeout)");
        assumeHttp3();
        int silent =
                closing(new DatagramSocket(0, InetAddress.getLoopbackAddress())).getLocalPort();
        URI http = server(Flavor.ASYNC_PLAIN, ClientTest::ok).uri();
        assertThat(reports(probe("--json", "--http3", "--timeout=0.3", "127.0.0.1:" + silent, http)))
                .extracting(report -> report.get("error"))
                .satisfiesExactly(
                        quic -> assertThat(quic).contains("HTTP/3").doesNotContain("Timeout"),
                        plain -> assertThat(plain).startsWith("--http3 is set").endsWith("is plain http"));
    }

    @Test
    void http3IsProbedOverQuic() throws Exception {
        LocalServer server = server(Flavor.HTTP3, call -> call.respond(204, 0));

        assertThat(reports(probe("--json", "--http3", "--all", "--request", server.uri()))
                        .get(0))
                .containsAllEntriesOf(Map.of(
                        "transport",
                        "QUIC",
                        "alpn",
                        "h3",
                        "keyExchange",
                        "X25519MLKEM768",
                        "X25519",
                        "true",
                        "status",
                        "204"))
                .doesNotContainKey("TLS12_X25519");
    }

    @Test
    @Tag("interop")
    void sftpIsProbedWithoutALogin() throws Exception {
        OpenSsh modern = closing(new OpenSsh("HostKeyAlgorithms ssh-ed25519"));
        OpenSsh older = closing(new OpenSsh("KexAlgorithms sntrup761x25519-sha512,curve25519-sha256"));
        OpenSsh classical = closing(new OpenSsh("KexAlgorithms curve25519-sha256"));
        ChildJvm.Result result = probe(
                "--json",
                "--all",
                "--require-pq",
                "sftp://me@127.0.0.1:" + modern.port,
                "sftp://127.0.0.1:" + older.port,
                "sftp://127.0.0.1:" + classical.port);

        assertThat(result.status()).isOne();
        assertThat(reports(result).get(0))
                .containsAllEntriesOf(Map.of(
                        "keyExchange",
                        "mlkem768x25519-sha256",
                        "postQuantum",
                        "true",
                        "signature",
                        "ssh-ed25519",
                        "mlkem1024nistp384-sha384",
                        "false"));
        assertThat(reports(result).get(1))
                .containsAllEntriesOf(Map.of("keyExchange", "sntrup761x25519-sha512", "postQuantum", "true"));
        assertThat(reports(result).get(2))
                .containsAllEntriesOf(Map.of("keyExchange", "curve25519-sha256", "postQuantum", "false"));
        assertThat(modern.log() + older.log()).contains("KEX done").doesNotContain("userauth");
    }

    @Test
    @NotOnPortable("It has no Kyber")
    void allTriesEachKyberMethodAloneEvenWhereTheUsualOfferIsRefused() throws Exception {
        List<KeyExchangeFactory> kyber = KyberServer.keyExchanges();
        List<KeyExchangeFactory> mixed = List.of(kyber.get(0), ServerBuilder.DH2KEX.apply(BuiltinDHFactories.ecdhp256));
        LocalSftpServer some = closing(new LocalSftpServer(directory, sshd -> sshd.setKeyExchangeFactories(mixed)));
        LocalSftpServer only = closing(new LocalSftpServer(directory, sshd -> sshd.setKeyExchangeFactories(kyber)));
        ChildJvm.Result result =
                probe("--json", "--all", "sftp://127.0.0.1:" + some.port(), "sftp://127.0.0.1:" + only.port());

        assertThat(result.status()).isZero();
        assertThat(reports(result).get(0))
                .containsEntry("keyExchange", "ecdh-sha2-nistp256")
                .containsEntry(kyber.get(0).getName(), "true")
                .containsEntry(kyber.get(1).getName(), "false");
        assertThat(reports(result).get(1))
                .containsEntry("postQuantum", "true")
                .containsEntry("ecdh-sha2-nistp256", "false");
        assertThat(reports(probe("--json", "sftp://127.0.0.1:" + only.port())).get(0))
                .containsEntry("reached", "false")
                .hasEntrySatisfying("error", error -> assertThat(error).contains("Kyber is offered only with --all"));
        assertThat(kyber)
                .hasSize(4)
                .allSatisfy(each -> assertThat(reports(result).get(1)).containsEntry(each.getName(), "true"));
        assertThat(some.logins() + only.logins()).isZero();
    }

    @Test
    @NeedsNativeBuild("It expects the native libraries' versions")
    void infoPrintsThePlatformTheLibrariesAndTheCodePaths() throws Exception {
        ChildJvm.Result result = new ChildJvm().with("-Dpqhttp.cpu=portable").runJar(JAR, "", "info");

        assertThat(result.status()).isZero();
        assertThat(result.out())
                .contains(PqRuntime.platform(), PqRuntime.libraryVersions().get("aws-lc"))
                .containsPattern("Kyber-512-r3 +portable");
    }

    @Test
    void infoOnThePortableEngineSaysThatItHasNoHttp3() throws Exception {
        ChildJvm.Result result = new ChildJvm().with("-Dpqhttp.engine=portable").runJar(JAR, "", "info");

        assertThat(result.status()).isZero();
        assertThat(result.out())
                .containsPattern("Engine +portable")
                .containsPattern("HTTP/3 +the portable engine has no QUIC");
    }
}
