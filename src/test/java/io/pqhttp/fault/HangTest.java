package io.pqhttp.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.linesOf;

import io.pqhttp.ConnectionListener;
import io.pqhttp.PqClientBuilder;
import io.pqhttp.TlsInfo;
import io.pqhttp.internal.loop.Workers;
import io.pqhttp.interop.Daemon;
import io.pqhttp.support.Await;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.Peers;
import io.pqhttp.support.Pending;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.GoServer;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.net.Authenticator;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509KeyManager;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each thing that a client waits for hangs. That costs the calls that needed it, and the next call tries afresh. */
@Tag("interop")
class HangTest extends ClientTest {
    private static final TrustManager TRUST =
            new Callbacks.Trust((X509TrustManager) JsseServer.trustManagers(Pki.ROOT)[0]);
    private static final KeyManager KEYS = new Callbacks.Keys(
            (X509KeyManager) JsseServer.keyManagers(Cert.named("client").selfSigned())[0]);

    @TempDir
    Path directory;

    private final List<String> heard = new CopyOnWriteArrayList<>();
    private URI uri;

    @BeforeEach
    void startServer() throws IOException {
        GoServer server = closing(new GoServer(Peers.path("go-server"), "-http2", "-http3", "-ask-certificate"));
        uri = named("localhost", server.uri()).resolve("/download?size=1");
        // So that no timeout below has to allow for loading the engine.
        client(Flavor.ASYNC).get(uri).bytes();
    }

    private TestClient impatient(Flavor flavor, Consumer<PqClientBuilder<?>> configure) {
        return client(
                flavor,
                b -> configure.accept(b.numEventLoopThreads(1)
                        .connectionAcquisitionTimeout(PATIENT)
                        .tlsNegotiationTimeout(PATIENT)));
    }

    private TestClient withCallbacks(Flavor flavor) {
        return impatient(
                flavor,
                b -> b.dnsResolver(Callbacks::resolve)
                        .connectionListener(new Listener())
                        .trustedCertificates(null)
                        .tlsTrustManagersProvider(() -> new TrustManager[] {TRUST})
                        .tlsKeyManagersProvider(flavor == Flavor.HTTP3 ? null : () -> new KeyManager[] {KEYS}));
    }

    /** They hang side by side, so that a test waits for one timeout only. */
    private List<TestClient> clients(boolean alsoHttp3) {
        return Stream.of(Flavor.ASYNC, Flavor.SYNC, Flavor.HTTP2, Flavor.HTTP3)
                .filter(flavor -> flavor != Flavor.HTTP3 || (alsoHttp3 && !isPortable()))
                .map(this::withCallbacks)
                .toList();
    }

    private static List<Pending> getWithEach(List<TestClient> clients, URI uri) {
        return clients.stream().map(client -> client.get(uri)).toList();
    }

    /** A busy machine can make a call miss the short timeouts, but not every call for as long as this tries. */
    private void assertWorks(TestClient client) {
        Await.asserted(() -> assertThatCode(client.get(uri)::bytes).doesNotThrowAnyException());
    }

    private void assertCostsOnlyItsCalls(String site, String named, boolean alsoHttp3) {
        List<TestClient> clients = clients(alsoHttp3);
        Hang hang = closing(Hang.at(site));

        for (Pending pending : getWithEach(clients, uri)) {
            assertThatThrownBy(pending::head)
                    .isInstanceOf(IOException.class)
                    .hasMessageContainingAll(named, "Timeout)");
        }
        assertThat(hang.held()).isEqualTo(clients.size());
        hang.holdNoMore();
        clients.forEach(this::assertWorks);
    }

    @ParameterizedTest
    @CsvSource({
        "DnsResolver, the lookup, true",
        "TrustManager.checkServerTrusted, the trust manager, true",
        "KeyManager.chooseClientAlias, key manager, false",
        "KeyManager.getPrivateKey, key manager, false",
        "PrivateKey.getS, key, false"
    })
    void callbackThatNeverReturns(String site, String named, boolean alsoHttp3) {
        assertCostsOnlyItsCalls(site, named, alsoHttp3);
    }

    @Test
    void proxySelectorThatNeverReturns() {
        select(Proxy.NO_PROXY);

        assertCostsOnlyItsCalls("ProxySelector.select", "ProxySelector", true);
    }

    @Test
    void proxySelectorThatNeverReturnsFromAFailure() throws IOException {
        select(socks(freePort()), Proxy.NO_PROXY);
        TestClient client = withCallbacks(Flavor.ASYNC);
        closing(Hang.at("ProxySelector.connectFailed"));

        assertWorks(client);
        assertThat(logs.at(Level.WARNING)).anyMatch(line -> line.contains("ProxySelector"));
    }

    /** The JDK locks an Authenticator while it asks it, so only another can answer the next call. */
    @Test
    void authenticatorThatNeverReturns() throws IOException {
        int port = freePort();
        closing(new Daemon(
                port, directory.resolve("log"), "microsocks", "-i", "127.0.0.1", "-p", port, "-u", "u", "-P", "p"));
        select(socks(port));
        closing(() -> Authenticator.setDefault(null));
        Authenticator.setDefault(new Login());
        TestClient client = withCallbacks(Flavor.ASYNC);
        Hang hang = closing(Hang.at("Authenticator"));

        assertThatThrownBy(client.get(uri)::head).hasMessageContainingAll("Authenticator", "Timeout)");
        hang.holdNoMore();
        Authenticator.setDefault(new Login());
        assertWorks(client);
    }

    /** Each call is well within the timeout, and the whole queue is not. */
    @Test
    void callbackThatIsOnlySlowCostsNoConnectionOfABurst() {
        int burst = 3 * Workers.AT_ONCE;
        Duration timeout = Duration.ofSeconds(4);
        Runnable dawdle = () -> new CompletableFuture<>()
                .completeOnTimeout(null, timeout.toMillis() * 3 / 8, TimeUnit.MILLISECONDS)
                .join();
        X509TrustManager slow = (X509TrustManager) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {X509TrustManager.class}, (self, method, arguments) -> {
                    if (method.getName().equals("checkServerTrusted")) {
                        dawdle.run();
                    }
                    return method.invoke(TRUST, arguments);
                });

        // A busy machine can make a try miss the timeout.
        Await.asserted(() -> {
            AtomicInteger told = new AtomicInteger();
            TestClient trusting = client(
                    Flavor.ASYNC,
                    b -> b.tlsNegotiationTimeout(timeout)
                            .trustedCertificates(null)
                            .tlsTrustManagersProvider(() -> new TrustManager[] {slow}));
            TestClient listening = client(
                    Flavor.ASYNC,
                    b -> b.tlsNegotiationTimeout(timeout).connectionListener(info -> {
                        dawdle.run();
                        told.incrementAndGet();
                    }));
            CompletableFuture<?> all = CompletableFuture.allOf(
                    trusting.async().warmUp(uri, burst), listening.async().warmUp(uri, burst));

            assertThatCode(all::join).doesNotThrowAnyException();
            assertThat(told).hasValue(burst);
        });
    }

    @Test
    void trustManagerThatAlwaysHangsHoldsABoundedNumberOfThreads() {
        TestClient client = client(
                Flavor.ASYNC,
                b -> b.tlsNegotiationTimeout(SHORT).trustedCertificates(null).tlsTrustManagersProvider(() ->
                        new TrustManager[] {TRUST}));
        Hang hang = closing(Hang.at("TrustManager.checkServerTrusted"));

        for (int round = 0; round < 12; round++) {
            for (Pending pending :
                    Stream.generate(() -> client.get(uri)).limit(20).toList()) {
                assertThatThrownBy(pending::head).isInstanceOf(IOException.class);
            }
        }
        assertThat(hang.held()).isBetween(1, Workers.THREADS_EACH);
        hang.close();
        assertWorks(client);
    }

    @Test
    void listenerThatHangsOnAHandshakeDelaysItsCallsAndHearsOfTheCloseAfterwards() throws IOException {
        List<TestClient> clients = clients(true);
        Hang hang = closing(Hang.at("ConnectionListener"));

        for (Pending pending : getWithEach(clients, uri)) {
            assertThat(pending.bytes()).hasSize(1);
        }
        assertThat(logs.at(Level.WARNING)).hasSameSizeAs(clients).allMatch(line -> line.contains("ConnectionListener"));
        clients.parallelStream().forEach(TestClient::closeClient);
        assertThat(heard).isEmpty();
        hang.close();
        Await.asserted(() -> assertThat(heard).filteredOn("close"::equals).hasSameSizeAs(clients));
    }

    @Test
    void listenerThatHangsOnAFailureLeavesItsCauseAndTheLoop() {
        List<TestClient> clients = clients(true);
        closing(Hang.at("ConnectionListener.onFailure"));

        for (Pending pending : getWithEach(clients, named("other.invalid", uri))) {
            assertThatThrownBy(pending::head).hasMessageContaining("certificate is refused");
        }
        clients.forEach(this::assertWorks);
    }

    @Test
    void listenerThatHangsOnACloseHoldsUpNoCall() throws IOException {
        URI oneRequestEach = server(Flavor.ASYNC, call -> call.reply("ok", "Connection", "close"))
                .uri();
        TestClient client = client(Flavor.ASYNC, b -> b.numEventLoopThreads(1).connectionListener(new Listener()));
        Hang hang = closing(Hang.at("ConnectionListener.onClose"));

        for (int i = 0; i < Workers.THREADS_EACH + 1; i++) {
            assertThat(client.get(oneRequestEach).text()).isEqualTo("ok");
        }
        Await.asserted(() -> assertThat(hang.held()).isBetween(1, Workers.THREADS_EACH));
    }

    @Test
    void listenerHasHeardBeforeTheCallEndsAndBeforeCloseReturns() throws IOException {
        TestClient client =
                client(Flavor.ASYNC, b -> b.dnsResolver(Callbacks::resolve).connectionListener(new Listener()));

        client.get(uri).bytes();
        assertThat(heard).containsExactly("handshake");
        assertThatThrownBy(client.get(named("other.invalid", uri))::head).isInstanceOf(IOException.class);
        assertThat(heard).containsExactly("handshake", "failure");
        client.closeClient();
        assertThat(heard).containsExactly("handshake", "failure", "close");
    }

    /** Until the process ends, whoever opens the file waits, as for a dead disk. It prints a line for the first. */
    private Process lease(Path file) throws IOException {
        String script = """
                import fcntl, signal, sys
                signal.signal(signal.SIGIO, lambda *_: print("wanted", flush=True))
                file = open(sys.argv[1], "r+")
                fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
                print("leased", flush=True)
                sys.stdin.read()
                """;
        Process holder = new ProcessBuilder("python3", "-c", script, file.toString())
                .redirectErrorStream(true)
                .start();
        closing(holder::destroy);
        assertThat(holder.inputReader().readLine()).isEqualTo("leased");
        return holder;
    }

    @Test
    void bundleThatHangsIsReadAfreshAndItsLateAnswerIsDropped() throws Exception {
        Path bundle = Files.copy(Pki.ROOT_PEM, directory.resolve("bundle"));
        TestClient client =
                impatient(Flavor.ASYNC, b -> b.trustedCertificates(bundle).reloadCertificates(true));
        Path without = Files.copy(Cert.bundle(Cert.ca("another").selfSigned()), directory.resolve("without"));
        Files.setLastModifiedTime(without, FileTime.fromMillis(1000));
        Process holder = lease(bundle);

        Pending first = client.get(uri);
        assertThat(holder.inputReader().readLine()).isEqualTo("wanted");
        Files.move(without, bundle, StandardCopyOption.ATOMIC_MOVE);
        assertThatThrownBy(client.get(uri)::head).hasMessageContaining("certificate is refused");
        assertThatThrownBy(first::head).hasMessageContaining("certificate is refused");

        holder.destroy();
        Await.until(() -> logs.all().contains("is out of date"));
        // With no file to read, what is in use decides.
        Files.delete(bundle);
        assertThatThrownBy(client.get(uri)::head).hasMessageContaining("certificate is refused");
    }

    @Test
    void keyLogThatHangsDelaysACallAndLosesNoLine() throws Exception {
        Path file = directory.resolve("keys");
        setProperty("pqhttp.keyLogFile", file);
        List<TestClient> clients = clients(true);
        Process holder = lease(file);

        for (Pending pending : getWithEach(clients, uri)) {
            assertThat(pending.bytes()).hasSize(1);
        }
        assertThat(file).isEmptyFile();
        assertThat(logs.at(Level.WARNING)).anyMatch(line -> line.matches("No answer from .*keyLogFile.*"));
        holder.destroy();
        Await.asserted(() -> assertThat(linesOf(file))
                .filteredOn(line -> line.startsWith("CLIENT_TRAFFIC_SECRET_0 "))
                .hasSameSizeAs(clients));
    }

    private static Proxy socks(int port) {
        return new Proxy(Proxy.Type.SOCKS, new InetSocketAddress("127.0.0.1", port));
    }

    private void select(Proxy... proxies) {
        ProxySelector before = ProxySelector.getDefault();
        closing(() -> ProxySelector.setDefault(before));
        ProxySelector.setDefault(new ProxySelector() {
            @Override
            public List<Proxy> select(URI peer) {
                Faults.visit("ProxySelector.select");
                return List.of(proxies);
            }

            @Override
            public void connectFailed(URI peer, SocketAddress server, IOException cause) {
                Faults.visit("ProxySelector.connectFailed");
            }
        });
    }

    private static final class Login extends Authenticator {
        @Override
        protected PasswordAuthentication getPasswordAuthentication() {
            Faults.visit("Authenticator");
            return new PasswordAuthentication("u", new char[] {'p'});
        }
    }

    private final class Listener implements ConnectionListener {
        @Override
        public void onHandshake(TlsInfo info) {
            Callbacks.onConnection(info);
            heard.add("handshake");
        }

        @Override
        public void onFailure(String origin, Throwable cause) {
            Faults.visit("ConnectionListener.onFailure");
            heard.add("failure");
        }

        @Override
        public void onClose(TlsInfo info) {
            Faults.visit("ConnectionListener.onClose");
            heard.add("close");
        }
    }
}
