package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pqhttp.KeyExchange;
import io.pqhttp.child.Everywhere;
import io.pqhttp.support.Body;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Jars;
import io.pqhttp.support.Peers;
import io.pqhttp.testing.FakeAws;
import io.pqhttp.testing.GoServer;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.LocalSftpServer;
import io.pqhttp.testing.Pki;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.sshd.common.kex.BuiltinDHFactories;
import org.apache.sshd.server.ServerBuilder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.protocols.jsoncore.JsonNode;

/** The packed jars on each engine, and on a JDK for Windows. */
@Tag("interop")
class PlatformsIT extends ClientTest {
    /** What the SDK needs, and what docs/platforms.md and docs/sftp.md say to add. Not the CRT. */
    private static final String DEPENDENCIES =
            ".*/(awssdk/(?!.*(crt|netty|apache))|eventstream|reactive-streams/|slf4j-api|sshd-|bc(tls|util|prov)-"
                    + "|netty-(buffer|codec|common|handler|resolver|transport/)).*";

    enum Place {
        NATIVE,
        PORTABLE_BY_PROPERTY,
        JAR_WITHOUT_NATIVES,
        WINDOWS;

        ChildJvm jvm() {
            return switch (this) {
                case NATIVE, JAR_WITHOUT_NATIVES -> new ChildJvm();
                case PORTABLE_BY_PROPERTY -> new ChildJvm().with("-Dpqhttp.engine=portable");
                case WINDOWS -> new ChildJvm().javaHome(fromCi("PQHTTP_WINE"));
            };
        }

        Path jar() {
            return this == JAR_WITHOUT_NATIVES ? Path.of(fromCi("PQHTTP_PORTABLE_JAR")) : Jars.packed("");
        }

        /** As a user there would write it. */
        String path(Object file) {
            return this == WINDOWS ? "Z:" + file.toString().replace('/', '\\') : file.toString();
        }

        String classPath() {
            Stream<String> others = Stream.of(
                            System.getProperty("java.class.path").split(":"))
                    .filter(entry -> entry.endsWith("/test-classes") || entry.matches(DEPENDENCIES));
            return Stream.concat(Stream.of(jar()), others)
                    .map(this::path)
                    .collect(Collectors.joining(this == WINDOWS ? ";" : ":"));
        }

        ChildJvm.Result cli(Object... arguments) throws Exception {
            return jvm().runJar(jar().resolveSibling("pqhttp-cli.jar"), "", arguments);
        }

        private static String fromCi(String variable) {
            String value = System.getenv(variable);
            assumeTrue(value != null, "Needs Wine, or a build with -DNATIVE=OFF. To run them: .ci/run platforms");
            return value;
        }
    }

    private Path home;

    @BeforeEach
    void makeHome(@TempDir Path directory) throws Exception {
        home = Files.createDirectory(directory.resolve("Jo O'Neil (work)"));
    }

    /** As Notepad saves it. */
    private Path saved(String name, String text) throws Exception {
        Files.createDirectories(home.resolve(name).getParent());
        return Files.writeString(home.resolve(name), "\ufeff" + text.replace("\n", "\r\n"));
    }

    @ParameterizedTest
    @EnumSource
    void oneProgramThatRequiresPostQuantumRunsUnchanged(Place place) throws Exception {
        ChildJvm jvm = place.jvm().classPath(place.classPath());
        if (place == Place.WINDOWS) {
            // Under Wine 8 the JVM can crash, with or without pqhttp, when one thread closes a default selector that
            // another last waited on. A sync connection does that. The probe is still tested on the default selector.
            jvm.with("-Djava.nio.channels.spi.SelectorProvider=sun.nio.ch.WindowsSelectorProvider");
        }
        LocalServer kms = server(Flavor.ASYNC, FakeAws::handle);
        LocalServer http2 = server(Flavor.HTTP2, FakeAws::handle);
        LocalServer classical = server(Flavor.ASYNC, LocalServer.builder().only(KeyExchange.X25519), FakeAws::handle);
        OpenSsh ssh = closing(new OpenSsh("RekeyLimit 1M"));
        saved(".ssh/known_hosts", Files.readString(ssh.knownHosts("ed25519")));
        byte[] bytes = Body.random(3 << 20);
        Files.write(home.resolve("up"), bytes);
        saved("down", "an older file");

        String output = jvm.with(
                        "-Dpqhttp.keyLogFile=" + place.path(home.resolve("keys.log")),
                        "-Dpqhttp.inventory=" + place.path(home.resolve("inventory.jsonl")),
                        "-Duser.home=" + place.path(home),
                        "-Djavax.net.ssl.trustStore=" + place.path(saved("root.pem", Pki.ROOT.pem())))
                .run(
                        Everywhere.class,
                        kms.uri(),
                        http2.uri(),
                        classical.uri(),
                        ssh.port,
                        place.path(saved("key", Files.readString(ssh.home.resolve("user_ed25519")))));

        assertThat(output)
                .contains(
                        "platform: " + (place == Place.WINDOWS ? "windows" : "linux"),
                        "async: " + FakeAws.KEY_ID,
                        "\nsync: " + FakeAws.KEY_ID,
                        "HTTP/2: " + FakeAws.KEY_ID,
                        "SFTP: mlkem768x25519-sha256")
                .containsPattern("refused: .*requirePostQuantum");
        assertThat(output.contains("aws-lc")).as(output).isEqualTo(place == Place.NATIVE);
        assertThat(kms.handshakes()).extracting("keyExchange").containsExactly("X25519MLKEM768", "X25519MLKEM768");
        assertThat(http2.handshakes()).extracting("keyExchange").containsExactly("X25519MLKEM768");
        assertThat(classical.accepted()).isPositive();
        assertThat(classical.received()).isZero();
        assertThat(ssh.log().lines().filter(line -> line.contains("kex: algorithm: ")))
                .hasSizeGreaterThan(1)
                .allMatch(line -> line.contains("mlkem768x25519-sha256"));
        assertThat(ssh.home.resolve("file")).hasBinaryContent(bytes);
        assertThat(home.resolve("down")).hasBinaryContent(bytes);
        assertThat(home.resolve("inventory.jsonl")).content().contains("X25519MLKEM768", "mlkem768x25519-sha256");
        assertThat(home.resolve("keys.log")).content().contains("CLIENT_TRAFFIC_SECRET_0 ");
        // Wine turns an access list into a mode, and gives the group what the owner has.
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(home.resolve("keys.log"))))
                .isEqualTo(place == Place.WINDOWS ? "rwxrwx---" : "rw-------");
    }

    @ParameterizedTest
    @EnumSource
    void probeReportsTheSame(Place place) throws Exception {
        GoServer hybrid = closing(new GoServer(Peers.path("go-server"), "-http2", "-group=SecP384r1MLKEM1024"));
        GoServer classical = closing(new GoServer(Peers.path("go-server"), "-group=x25519"));
        OpenSsh ssh = closing(new OpenSsh("KexAlgorithms mlkem768nistp256-sha256"));
        // OpenSSH does not have this one.
        LocalSftpServer mina = closing(new LocalSftpServer(
                home,
                server -> server.setKeyExchangeFactories(
                        List.of(ServerBuilder.DH2KEX.apply(BuiltinDHFactories.mlkem1024nistp384)))));
        Path targets =
                saved("targets.txt", """
                %s
                %s
                sftp://127.0.0.1:%d
                sftp://127.0.0.1:%d
                127.0.0.1:%d
                """.formatted(hybrid.uri(), classical.uri(), ssh.port, mina.port(), freePort()));

        ChildJvm.Result result = place.cli(
                "probe",
                "--json",
                "--all",
                "--timeout=60",
                "--ca-file=" + place.path(saved("root.pem", Pki.ROOT.pem())),
                "--from=" + place.path(targets));

        assertThat(result.err()).isEmpty();
        assertThat(result.status()).isEqualTo(2);
        List<Map<String, JsonNode>> reports = JsonNode.parser().parse(result.out()).asArray().stream()
                .map(JsonNode::asObject)
                .toList();
        assertThat(reports.subList(0, 4))
                .as(result.out())
                .extracting(report -> report.get("keyExchange") + " " + report.get("postQuantum") + " " + taken(report))
                .containsExactly(
                        "\"SecP384r1MLKEM1024\" true [SECP384R1_MLKEM1024]",
                        "\"x25519\" false [X25519, TLS12_X25519]",
                        "\"mlkem768nistp256-sha256\" true [mlkem768nistp256-sha256]",
                        "\"mlkem1024nistp384-sha384\" true [mlkem1024nistp384-sha384]");
        assertThat(reports.get(0).get("alpn").text()).isEqualTo("h2");
        assertThat(reports.get(4).get("error").text()).contains("Connection refused");
    }

    private static List<String> taken(Map<String, JsonNode> report) {
        return report.get("keyExchanges").asObject().entrySet().stream()
                .filter(entry -> entry.getValue().asBoolean())
                .map(Map.Entry::getKey)
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void infoNamesTheEngine(Place place) throws Exception {
        ChildJvm.Result result = place.cli("info");

        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out())
                .containsPattern("Engine +" + (place == Place.NATIVE ? "native" : "portable"))
                .doesNotContain("null");
        if (place != Place.NATIVE) {
            String version = new BouncyCastleProvider().getVersionStr();
            assertThat(result.out())
                    .containsPattern("bouncycastle +" + version)
                    .contains("the portable engine has no QUIC");
        }
    }
}
