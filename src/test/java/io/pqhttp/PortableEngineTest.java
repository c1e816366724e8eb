package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.child.OnEngine;
import io.pqhttp.support.Await;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EngineIndependent;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Jars;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.NeedsNativeBuild;
import io.pqhttp.support.Resources;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import io.pqhttp.testing.ServerConnection;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.KeyManager;
import javax.net.ssl.X509KeyManager;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When the portable engine is chosen, and what is particular to it. The other tests run on it by a property. */
@EngineIndependent("It chooses its engines itself")
@NeedsNativeBuild("It sets the portable engine beside the native one")
class PortableEngineTest extends ClientTest {
    private static final String BCTLS = "org.bouncycastle:bctls-jdk18on";

    @BeforeEach
    void chooseIt() {
        setProperty("pqhttp.engine", "portable");
    }

    private String runChild(String classPath, String... options) throws Exception {
        return new ChildJvm()
                .classPath(classPath)
                .with("-Djavax.net.ssl.trustStore=" + Pki.ROOT_PEM, "-Dpqhttp.engine=auto")
                .with(options)
                .run(OnEngine.class, server(Flavor.SYNC, ClientTest::ok).uri());
    }

    @Test
    void platformWithALibraryLoadsNoneOfIt() throws Exception {
        assertThat(runChild(System.getProperty("java.class.path"), "-verbose:class"))
                .contains(
                        "X25519MLKEM768\n",
                        "ok on native\n",
                        "native code: true",
                        "io.pqhttp.internal.engine.jni.TlsLibrary ")
                .doesNotContain("org.bouncycastle.", "io.netty.", "io.pqhttp.internal.engine.portable.BcClient");
    }

    @Test
    void platformWithoutALibraryGetsItAndIsToldWhatHttp2Needs() throws Exception {
        assertThat(runChild(Jars.classPathWithout("netty-codec-http2"), "-Dpqhttp.platform=macosx-aarch64"))
                .contains("X25519MLKEM768\nok on portable\nnative code: false\n", "io.netty:netty-codec-http2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"bctls", "bcprov", "bcutil"})
    void withoutAJarOfBouncyCastleTheErrorNamesIt(String jar) throws Exception {
        assertThat(runChild(Jars.classPathWithout(jar + "-jdk18on"), "-Dpqhttp.engine=portable"))
                .startsWith("pqhttp's portable engine is not available: add the dependency " + BCTLS)
                .contains(jar);
    }

    @Test
    void libraryThatFailsToLoadStaysAnErrorThatNamesTheWayOut(@TempDir Path directory) throws Exception {
        assertThat(runChild(System.getProperty("java.class.path"), "-Dpqhttp.tmpdir=" + directory.resolve("absent")))
                .startsWith("pqhttp's native runtime is not available")
                .contains(BCTLS, "-Dpqhttp.engine=portable");
    }

    @Test
    void unknownEngineIsRefused() {
        setProperty("pqhttp.engine", "java");

        assertThatThrownBy(PqHttpClient::create).hasMessage("-Dpqhttp.engine must be auto or portable, not \"java\"");
        assertThat(PqRuntime.isAvailable()).isFalse();
    }

    @Test
    void runtimeDescribesIt() {
        assertThat(PqRuntime.engine()).isEqualTo("portable");
        assertThat(PqRuntime.libraryVersions().get("bouncycastle")).matches("1\\.\\d+.*");
        assertThat(PqRuntime.kemCodePaths()).isEqualTo(Map.of("ML-KEM", "java"));
        assertThat(PqRuntime.cpuFeatures()).isEmpty();
        assertThat(KeyExchange.values()).allMatch(each -> each.isSupported() != each.legacy());
        assertThat(TlsCipherPreference.TLS_CIPHER_PREF_CNSA_2.isSupported()).isTrue();
        assertThat(TlsCipherPreference.TLS_CIPHER_PREF_PQ_TLSv1_0_2021_05.isSupported())
                .isFalse();
    }

    @Test
    void whatItLacksIsRefusedByName() {
        assertThatThrownBy(PqHttpClient.builder().keyExchange(KeyExchange.X25519_KYBER512_R3)::build)
                .hasMessageStartingWith("keyExchange(X25519_KYBER512_R3) contradicts the portable engine");
        assertThatThrownBy(PqHttpClient.builder()
                        .tlsCipherPreference(TlsCipherPreference.TLS_CIPHER_PREF_PQ_TLSv1_0_2021_05)::build)
                .hasMessageContaining("TLS_CIPHER_PREF_PQ_TLSv1_0_2021_05) contradicts the portable engine");
        assertThatThrownBy(PqAsyncHttpClient.builder().http3(Http3Mode.REQUIRED)::build)
                .hasMessageStartingWith("http3(REQUIRED) contradicts the portable engine");
    }

    @Test
    void whatIsHarmlessIsMetWithLess() throws Exception {
        LocalServer server =
                server(Flavor.ASYNC, LocalServer.builder().tickets(), call -> call.reply("ok", "Connection", "close"));
        TestClient client = client(
                Flavor.ASYNC,
                b -> ((PqAsyncHttpClient.Builder) b).http3(Http3Mode.PREFERRED).sessionResumptionEnabled(true));

        assertThat(client.get(server.uri()).text()).isEqualTo("ok");
        assertThat(client.get(server.uri()).text()).isEqualTo("ok");
        assertThat(client.handshakes()).extracting(TlsInfo::resumed).containsExactly(false, false);
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
    void keyManagerIsNotAskedForAServerThatIsRefused(String protocol) throws Exception {
        Cert ca = Cert.ca("client ca").selfSigned();
        X509KeyManager real =
                (X509KeyManager) JsseServer.keyManagers(Cert.named("client").issuedBy(ca))[0];
        AtomicInteger calls = new AtomicInteger();
        KeyManager counting = (KeyManager) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {X509KeyManager.class}, (self, method, arguments) -> {
                    calls.incrementAndGet();
                    return method.invoke(real, arguments);
                });
        URI uri = closing(JsseServer.speaking(protocol, ca)).uri();
        TestClient client = client(
                Flavor.ASYNC,
                b -> b.tlsKeyManagersProvider(() -> new KeyManager[] {counting}).dnsResolver(ClientTest::loopbackOnly));

        assertThatThrownBy(client.get(named("other.example", uri))::head).hasMessageContaining("wrong host name");
        assertThat(calls).hasValue(0);
        assertThat(client.get(uri).text()).isEqualTo("CN=client");
        assertThat(calls).hasPositiveValue();
    }

    /** The loop stops watching a connection on which a sync caller waits, and has to take it up again. */
    @Test
    void idleConnectionOfASyncCallerIsClosedWhenTheServerClosesIt() throws Exception {
        CompletableFuture<ServerConnection> used = new CompletableFuture<>();
        LocalServer server = server(Flavor.SYNC, call -> {
            Thread.sleep(50);
            used.complete(call.connection());
            call.reply("ok");
        });
        TestClient client = client(Flavor.SYNC, b -> b.connectionMaxIdleTime(Duration.ofHours(1)));
        assertThat(client.get(server.uri()).text()).isEqualTo("ok");
        int open = Resources.now().descriptors();

        used.get().interrupt();

        // The server's socket, the client's, and the two of its selector.
        Await.asserted(() -> assertThat(Resources.now().descriptors()).isLessThanOrEqualTo(open - 4));
    }
}
