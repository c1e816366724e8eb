package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.child.FipsCalls;
import io.pqhttp.child.KyberLogin;
import io.pqhttp.child.Loading;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientHello;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Jars;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.Peers;
import io.pqhttp.support.Pending;
import io.pqhttp.support.Sdk;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.FakeAws;
import io.pqhttp.testing.GoServer;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.LocalSftpServer;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.kms.KmsAsyncClient;

/** The FIPS jar, which the fips profile puts on this JVM's class path. The servers are on the ordinary AWS-LC. */
@EnabledIfSystemProperty(named = "pqhttp.requireFips", matches = "true", disabledReason = "Needs the FIPS jar: -Pfips")
class FipsIT extends ClientTest {
    private static final String MODULE = "AWS-LC FIPS 3.6.0";

    // The numbers are IANA's.
    /** AES-GCM in TLS 1.3, and with ECDHE in TLS 1.2. The last is no suite, but the signal of RFC 5746. */
    private static final List<Integer> SUITES = List.of(0x1301, 0x1302, 0xc02b, 0xc02c, 0xc02f, 0xc030, 0x00ff);
    /** P-256, P-384, P-521, ML-KEM-1024, and the three hybrids. */
    private static final List<Integer> GROUPS = List.of(23, 24, 25, 0x0202, 0x11eb, 0x11ec, 0x11ed);
    /** RSA and ECDSA with SHA-224 to SHA-512, and RSA-PSS. */
    private static final List<Integer> SIGNATURES = List.of(
            0x0301, 0x0401, 0x0501, 0x0601, 0x0303, 0x0403, 0x0503, 0x0603, 0x0804, 0x0805, 0x0806, 0x0809, 0x080a,
            0x080b);

    private static final int SIGNATURE_ALGORITHMS = 13;

    @TempDir
    Path directory;

    private static ChildJvm on(Path... jars) {
        return new ChildJvm()
                .classPath(Stream.of(jars).map(jar -> jar + ":").collect(Collectors.joining()) + Jars.leastClassPath())
                .with("-Djavax.net.ssl.trustStore=" + Pki.ROOT_PEM);
    }

    @Test
    void runtimeAndInfoReportTheModule() throws Exception {
        assertThat(PqRuntime.fipsModule()).contains(MODULE);
        assertThat(PqRuntime.kemCodePaths()).isEqualTo(Map.of("ML-KEM", "portable"));

        Path cli = Jars.packed("").resolveSibling("pqhttp-cli.jar");
        Class<?> main;
        try (URLClassLoader loader = new URLClassLoader(new URL[] {cli.toUri().toURL()})) {
            main = loader.loadClass("io.pqhttp.cli.Main");
        }
        assertThat(on(Jars.packed("-fips"), cli).run(main, "info")).containsPattern("FIPS mode +on, " + MODULE);
        assertThat(on(cli).run(main, "info")).containsPattern("FIPS mode +off");
    }

    @Test
    void inventoryNamesTheModuleOnThisJarAlone() throws Exception {
        URI uri = server(Flavor.SYNC, ClientTest::ok).uri();
        Path fips = directory.resolve("fips.jsonl");
        Path ordinary = directory.resolve("ordinary.jsonl");

        on(Jars.packed("-fips")).with("-Dpqhttp.inventory=" + fips).run(FipsCalls.class, "get", uri);
        on(Jars.packed("")).with("-Dpqhttp.inventory=" + ordinary).run(FipsCalls.class, "get", uri);

        assertThat(fips).content().contains("\"fipsModule\":\"" + MODULE + "\"");
        assertThat(ordinary).content().contains("X25519MLKEM768").doesNotContain("fipsModule");
    }

    /** The README's snippet. */
    @ParameterizedTest
    @EnumSource(names = {"X25519_MLKEM768", "SECP256R1_MLKEM768", "SECP384R1_MLKEM1024", "MLKEM1024"})
    void callsKms(KeyExchange only) {
        LocalServer server = server(Flavor.ASYNC, LocalServer.builder().only(only), FakeAws::handle);
        KmsAsyncClient kms = closing(Sdk.local(KmsAsyncClient.builder(), server.uri())
                .httpClientBuilder(PqAsyncHttpClient.builder()
                        .maxConcurrency(100)
                        .requirePostQuantum(true)
                        .requireFips(true)
                        .trustedCertificates(Pki.ROOT_PEM))
                .build());

        assertThat(kms.listKeys().join().keys().get(0).keyId()).isEqualTo(FakeAws.KEY_ID);
        assertThat(server.handshakes()).extracting("keyExchange").containsExactly(only.id());
    }

    /** Go's TLS shares no code with ours. */
    @ParameterizedTest
    @EnumSource(names = {"X25519_MLKEM768", "SECP256R1_MLKEM768", "SECP384R1_MLKEM1024"})
    void agreesWithGo(KeyExchange only) throws IOException {
        Peers.assumeInstalled();
        GoServer go = closing(new GoServer(Peers.path("go-server"), "-group", only.id()));

        assertThat(client(Flavor.SYNC).get(go.uri().resolve("/info")).text()).contains(only.id());
    }

    static Stream<Enum<?>> supportedChoices() {
        return Stream.concat(
                Stream.of(TlsCipherPreference.values()).filter(TlsCipherPreference::isSupported),
                Stream.of(KeyExchange.values()).filter(KeyExchange::isSupported));
    }

    /** The jar narrows its offer by itself, so requireFips is off here. */
    @ParameterizedTest
    @MethodSource("supportedChoices")
    void serverSeesOnlyApprovedAlgorithms(Enum<?> choice) throws IOException {
        setProperty("pqhttp.requireFips", false);
        ServerSocket listener = closing(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        Pending pending = client(Flavor.ASYNC, builder -> choose(builder, choice))
                .get(URI.create("https://127.0.0.1:" + listener.getLocalPort()));

        ClientHello hello = ClientHello.receive(listener);
        listener.close();

        assertThat(hello.suites()).isNotEmpty().isSubsetOf(SUITES);
        assertThat(hello.groups()).isNotEmpty().isSubsetOf(GROUPS);
        assertThat(signatures(hello)).isNotEmpty().isSubsetOf(SIGNATURES);
        assertThatThrownBy(pending::text).isInstanceOf(IOException.class);
    }

    private static void choose(PqClientBuilder<?> builder, Enum<?> choice) {
        builder.keyExchange(choice instanceof KeyExchange pinned ? pinned : null)
                .tlsCipherPreference(choice instanceof TlsCipherPreference preference ? preference : null);
    }

    private static List<Integer> signatures(ClientHello hello) {
        ByteBuffer list =
                hello.extensions().get(SIGNATURE_ALGORITHMS).duplicate().position(2);
        return list.asCharBuffer().chars().boxed().toList();
    }

    @Test
    void whatIsNotApprovedIsUnsupportedAndRefusedByName() {
        setProperty("pqhttp.requireFips", false);
        assertThat(Stream.of(KeyExchange.values()).filter(pinned -> !pinned.legacy() && !pinned.isSupported()))
                .containsExactly(KeyExchange.X25519, KeyExchange.TLS12_X25519);
        assertThat(TlsCipherPreference.TLS_CIPHER_PREF_CNSA_2.isSupported()).isFalse();

        for (Enum<?> choice :
                List.of(KeyExchange.X25519, KeyExchange.TLS12_X25519, TlsCipherPreference.TLS_CIPHER_PREF_CNSA_2)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> client(Flavor.SYNC, builder -> choose(builder, choice)))
                    .withMessageContaining("(" + choice + ") contradicts the FIPS jar");
        }
        assertThatIllegalStateException()
                .isThrownBy(() -> client(Flavor.SYNC, builder -> builder.keyExchange(KeyExchange.LEGACY_X25519)))
                .withMessageContaining("the FIPS jar leaves out the legacy engine");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLS_CHACHA20_POLY1305_SHA256", "TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256"})
    void serverWithOnlyAnotherCipherGetsNoRequest(String suite) throws Exception {
        JsseServer server =
                closing(new JsseServer(Pki.SERVER, socket -> socket.setEnabledCipherSuites(new String[] {suite})));
        TestClient client = client(
                Flavor.SYNC, builder -> builder.tlsCipherPreference(TlsCipherPreference.TLS_CIPHER_SYSTEM_DEFAULT));

        assertThatThrownBy(client.get(server.uri())::text).isInstanceOf(SSLHandshakeException.class);
    }

    @Test
    void serverWithOnlyX25519GetsNoRequest() {
        LocalServer server = server(Flavor.SYNC, LocalServer.builder().only(KeyExchange.X25519), ClientTest::ok);

        assertThatThrownBy(client(Flavor.SYNC).get(server.uri())::text).isInstanceOf(IOException.class);
        assertThat(server.handshakes()).isEmpty();
    }

    @Test
    void tls12NeedsTheExtendedMasterSecret() throws Exception {
        assertThat(new ChildJvm().run(FipsCalls.class, "getOverTls12")).contains("anonymous");
        assertThat(new ChildJvm()
                        .with("-Djdk.tls.useExtendedMasterSecret=false")
                        .run(FipsCalls.class, "getOverTls12"))
                .contains("refused: ", "TLS 1.2 without the extended master secret");
    }

    @Test
    void tls12Resumes() throws IOException {
        LocalServer server = server(
                Flavor.SYNC,
                LocalServer.builder().only(KeyExchange.TLS12_SECP256R1).tickets(),
                call -> call.reply("ok", "Connection", "close"));
        TestClient client = client(Flavor.SYNC);

        assertThat(client.get(server.uri()).text()).isEqualTo("ok");
        assertThat(client.get(server.uri()).text()).isEqualTo("ok");
        assertThat(server.handshakes()).extracting("resumed").containsExactly(false, true);
    }

    @ParameterizedTest
    @EnumSource(names = {"SECP256R1", "TLS12_SECP256R1"})
    void serverThatHasTheCertificateButNotItsKeyIsRefused(KeyExchange only) throws Exception {
        Cert impostor = new Cert(Pki.SERVER.certificate(), Cert.keys("RSA", 2048), Pki.INTERMEDIATE);
        JsseServer server = closing(new JsseServer(impostor, socket -> {}));

        assertThatThrownBy(client(Flavor.SYNC, builder -> builder.keyExchange(only))
                        .get(server.uri())::head)
                .isInstanceOf(SSLHandshakeException.class)
                .message()
                .containsAnyOf("S2N_ERR_VERIFY_SIGNATURE", "S2N_ERR_BAD_MESSAGE");
    }

    @Test
    void ordinaryJarInFrontFailsTheBuildAndIsNamed() throws Exception {
        LocalServer server = server(Flavor.SYNC, ClientTest::ok);

        assertThat(on(Jars.packed(""), Jars.packed("-fips"))
                        .with("-Dpqhttp.requireFips=true")
                        .run(FipsCalls.class, "get", server.uri()))
                .contains("refused: -Dpqhttp.requireFips=true needs", Jars.packed("") + "!", "shadow");
        assertThat(server.accepted()).isZero();
    }

    @Test
    void ordinaryJarBehindLendsNoLibrary() throws Exception {
        URI uri = server(Flavor.SYNC, ClientTest::ok).uri();

        assertThat(on(Jars.packed("-fips"), Jars.packed("")).run(Loading.class, "tryOptionalEngines", uri))
                .contains("default: X25519MLKEM768", "leaves out QUIC", "leaves out the legacy engine");
    }

    @Test
    void kyberIsRefusedByNameWithAnOrdinaryJarBehind() throws Exception {
        LocalSftpServer server = closing(new LocalSftpServer(directory));

        assertThat(new ChildJvm()
                        .classPath(Jars.packed("-fips") + ":" + Jars.packed("") + ":"
                                + Jars.leastClassPath("sshd-osgi", "sshd-sftp"))
                        .run(KyberLogin.class, server.port(), "usual", "x25519-kyber-512r3-sha256-d00@amazon.com"))
                .contains("mlkem768x25519-sha256, loaded: false", "the FIPS jar leaves out Kyber");
    }

    /** The byte is one of the module's version, which nothing but the integrity test would miss. */
    @Test
    void oneChangedByteOfTheModuleEndsTheProcessBeforeItConnects() throws Exception {
        LocalServer server = server(Flavor.SYNC, ClientTest::ok);
        Path copy = Files.copy(Jars.packed("-fips"), directory.resolve("copy.jar"));
        ChildJvm child = on(copy).under("sh", "-c", "ulimit -c 0; \"$@\"; echo status $?", "sh")
                .with("-Dpqhttp.tmpdir=" + directory);
        assertThat(child.run(FipsCalls.class, "get", server.uri())).endsWith("ok\nstatus 0\n");

        try (FileSystem jar = FileSystems.newFileSystem(copy)) {
            Path library = jar.getPath("META-INF/native/pqhttp", PqRuntime.platform(), "libpqhttp.so");
            byte[] bytes = Files.readAllBytes(library);
            bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf(MODULE)] ^= 1;
            Files.write(library, bytes);
        }

        assertThat(child.run(FipsCalls.class, "get", server.uri()))
                .contains("FIPS integrity test failed")
                .endsWith("status 134\n");
        assertThat(server.accepted()).isOne();
    }

    @Test
    void jarHasTheRuntimeAloneAndTheModulesLicence() throws IOException {
        try (FileSystem jar = FileSystems.newFileSystem(Jars.packed("-fips"));
                Stream<Path> files = Files.walk(jar.getPath("META-INF/native"))) {
            assertThat(files.filter(Files::isRegularFile).map(Path::toString))
                    .contains("META-INF/native/pqhttp/" + PqRuntime.platform() + "/libpqhttp.so")
                    .allMatch(name -> name.endsWith("-glibc/libpqhttp.so"));
            assertThat(jar.getPath("META-INF/licenses/aws-lc.txt")).exists();
            assertThat(jar.getPath("module-info.class")).exists();
        }
    }
}
