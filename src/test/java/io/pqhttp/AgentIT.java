package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.child.CrtClients;
import io.pqhttp.child.MixedTraffic;
import io.pqhttp.child.UnderAgent;
import io.pqhttp.child.http.apache5.Namesake;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.Jars;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.FakeAws;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;

/** The agent as a guest, and where its hooks do not take. scripts/test-frameworks runs it on real programs. */
class AgentIT {
    private static final Path JAR = Jars.packed("").resolveSibling("pqhttp-agent.jar");
    private static final String AGENT = "-javaagent:" + JAR;
    private static final String REQUIRE = "-Dpqhttp.requirePostQuantum=true";

    @TempDir
    Path directory;

    private Path inventory;
    private ChildJvm jvm;

    @BeforeEach
    void trustAndIdentify() throws Exception {
        inventory = directory.resolve("inventory.jsonl");
        jvm = new ChildJvm()
                .with(
                        "-Dpqhttp.inventory=" + inventory,
                        "-Djavax.net.ssl.trustStore="
                                + Cert.save(Cert.store("JKS", false, Pki.ROOT), directory.resolve("trust")),
                        "-Djavax.net.ssl.keyStore="
                                + Cert.save(Cert.store("JKS", true, Pki.SERVER), directory.resolve("keys")),
                        "-Djavax.net.ssl.keyStorePassword=" + Cert.PASSWORD);
    }

    private String runWithNoSdk(String... hosts) throws Exception {
        String classes = UnderAgent.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .getPath();
        return jvm.classPath(classes).run(UnderAgent.class, (Object[]) hosts);
    }

    private List<String> calls() throws IOException {
        return Files.readAllLines(inventory).stream()
                .filter(line -> line.contains("\"outcome\""))
                .toList();
    }

    /** Writes a class under {@code directory}, with the names that a later version of it might have. */
    private void rename(String type, Map<String, String> names) throws IOException {
        ClassWriter writer = new ClassWriter(0);
        try (InputStream in = ClassLoader.getSystemResourceAsStream(type + ".class")) {
            new ClassReader(in).accept(new ClassRemapper(writer, new SimpleRemapper(Opcodes.ASM9, names)), 0);
        }
        Path file = directory.resolve(names.getOrDefault(type, type) + ".class");
        Files.createDirectories(file.getParent());
        Files.write(file, writer.toByteArray());
    }

    private void useJdkThatHasChanged() throws IOException {
        String type = "sun/security/ssl/TransportContext";
        rename(type, Map.of(type + ".finishHandshake()Ljavax/net/ssl/SSLEngineResult$HandshakeStatus;", "finish"));
        jvm.with("--patch-module=java.base=" + directory);
    }

    @Test
    void aProgramCanSeeOnlyItsEntryPointAndItsRefusal() throws IOException {
        try (JarFile jar = new JarFile(JAR.toFile())) {
            assertThat(jar.stream().map(JarEntry::getName).filter(name -> !name.endsWith("/")))
                    .contains("META-INF/pqhttp-agent/org/objectweb/asm/ClassReader.class", "META-INF/NOTICE")
                    .allMatch(
                            name -> name.matches(
                                    "io/pqhttp/(agent/[^/]+|NotPostQuantumException.class)|META-INF/((pqhttp-agent|licenses)/.*|[^/]+)"));
        }
    }

    @Test
    void aFailureCanBeReadBackWhereThereIsNoPqhttp() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new TransportException(TransportException.Kind.SOCKET, "Connection refused"));
        }

        assertThat((Throwable) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
                .isExactlyInstanceOf(IOException.class)
                .hasMessage("Connection refused");
    }

    /** The other agent runs first, and ours is given twice. */
    @Test
    void itEndsClientsHandshakesAndLeavesServersAndSecuritySettingsAlone() throws Exception {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", UnderAgent.class.getName());
        Path other = directory.resolve("other-agent.jar");
        new JarOutputStream(Files.newOutputStream(other), manifest).close();
        jvm.with("-javaagent:" + other, AGENT, AGENT, REQUIRE, "-Dpqhttp.postQuantumExemptHosts=localhost");

        assertThat(runWithNoSdk("localhost", "127.0.0.1"))
                .contains("localhost: 7 by TLSv1.2")
                .containsPattern(
                        "127.0.0.1: io.pqhttp.NotPostQuantumException: .*tls://127.0.0.1:\\d+ is not post-quantum")
                .containsOnlyOnce("the server got no byte");
        assertThat(calls())
                .satisfiesExactlyInAnyOrder(
                        line -> assertThat(line).contains("tls://localhost:", "x25519", "\"exempt\"", "\"calls\":1,"),
                        line -> assertThat(line).contains("tls://127.0.0.1:", "\"refused\"", "\"calls\":1,"));
    }

    @Test
    void anExemptionOfTheSdksClientDoesNotCoverOtherCodeOfThatName() throws Exception {
        jvm.with(AGENT, REQUIRE, "-Dpqhttp.exemptClients=Apache5", "-Djdk.tls.client.protocols=TLSv1.2");

        assertThat(jvm.run(Namesake.class, "localhost"))
                .contains("is not post-quantum: JSSE negotiated", "the server got no byte");
    }

    @Test
    void aCrtClientThatIsLeftIsRefusedAlsoWithNoServiceClient() throws Exception {
        try (LocalServer server = LocalServer.builder().serve(call -> call.reply(""))) {
            jvm.env("SSL_CERT_FILE", Pki.ROOT_PEM.toString()).with(AGENT, REQUIRE);

            assertThat(jvm.run(CrtClients.class, server.uri(), "classical"))
                    .containsPattern("classical failed: .*" + server.uri().getAuthority() + " is not covered");
            assertThat(server.accepted()).isZero();
        }
        assertThat(calls()).singleElement().asString().contains("AwsCommonRuntime", "\"refused\"");
    }

    /** The first run is the CRT's own, and is the oracle. Only the JVM's trust store has the server's root. */
    @Test
    void aClientThatIsMovedFromTheCrtKeepsItsTrustAndItsProxy() throws Exception {
        List<String> tunnels = new CopyOnWriteArrayList<>();
        try (LocalServer server = LocalServer.builder().serve(call -> call.reply(""));
                LocalServer proxy = LocalServer.builder().plain().start(connection -> {
                    tunnels.add(connection.readHead());
                    connection.write("HTTP/1.1 403 No\r\nContent-Length: 0\r\n\r\n");
                })) {
            jvm.env("https_proxy", proxy.uri().toString())
                    .env("HTTPS_PROXY", proxy.uri().toString());
            jvm.env("no_proxy", "").env("NO_PROXY", "");
            jvm.with("-Djavax.net.ssl.trustStorePassword=" + Cert.PASSWORD);
            for (String flag : List.of("-Dagent=none", AGENT)) {
                tunnels.clear();

                assertThat(jvm.with(flag).run(CrtClients.class, server.uri(), "default", "trustStore", "s3"))
                        .as(flag)
                        .contains("default failed", "trustStore was answered", "s3 failed")
                        .doesNotContain("leaves an SDK client");
                assertThat(tunnels).as(flag).isNotEmpty().allMatch(head -> head.startsWith("CONNECT "));
            }
        }
    }

    @Test
    void aMisspelledPropertyStopsTheJvmBeforeMain() {
        jvm.with(AGENT, "-Dpqhttp.requirePostQuantom=true");

        assertThatThrownBy(this::runWithNoSdk)
                .hasMessageContaining("The nearest is -Dpqhttp.requirePostQuantum")
                .hasMessageNotContaining("main has begun");
    }

    @Test
    void onAJdkThatItDoesNotKnowARefusingProgramDoesNotStart() throws IOException {
        useJdkThatHasChanged();
        jvm.with(AGENT, REQUIRE);

        assertThatThrownBy(this::runWithNoSdk)
                .hasMessageContaining("cannot be enforced on JSSE")
                .hasMessageNotContaining("main has begun");
    }

    @Test
    void onAJdkThatItDoesNotKnowAWarningProgramStartsAndItsInventorySaysSo() throws Exception {
        useJdkThatHasChanged();
        jvm.with(AGENT, "-Dpqhttp.requirePostQuantum=warn");

        assertThat(runWithNoSdk()).contains("its hook for JSSE did not take", "main has begun");
        assertThat(inventory).content().contains("\"failedHooks\":\"JSSE\"");
    }

    @Test
    void onAnSdkWhoseBuilderItDoesNotKnowTheHandshakeIsStillRefused() throws Exception {
        String client = "software/amazon/awssdk/http/apache5/Apache5HttpClient";
        Map<String, String> names = Map.of(client + "$DefaultBuilder", client + "$LaterBuilder");
        for (String part : List.of("", "$DefaultBuilder", "$ApacheConnectionManagerFactory")) {
            rename(client + part, names);
        }
        try (LocalServer kms = LocalServer.builder().serve(FakeAws::handle)) {
            String output = jvm.classPath(directory + ":" + System.getProperty("java.class.path"))
                    .with(AGENT, REQUIRE)
                    .run(MixedTraffic.class, "", "", "", "default", kms.uri());

            assertThat(output).contains("its hook for Apache5 did not take", "is not post-quantum: Apache5 negotiated");
            assertThat(kms.received()).isZero();
        }
        assertThat(inventory).content().contains("\"failedHooks\":\"Apache5\"");
    }
}
