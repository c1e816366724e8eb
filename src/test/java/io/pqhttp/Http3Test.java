package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.pqhttp.support.Await;
import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.NotOnPortable;
import io.pqhttp.support.Pending;
import io.pqhttp.support.Pipe;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import io.pqhttp.testing.UdpRelay;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.TrustManager;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.http.SdkHttpMethod;

/** What only HTTP/3 has. What it shares with the other protocols is tested with them, as {@link Flavor#HTTP3}. */
@NotOnPortable("There is no HTTP/3 there")
@NotOnFips("There is no HTTP/3 there")
class Http3Test extends ClientTest {
    private final AtomicInteger requests = new AtomicInteger();

    @BeforeEach
    void needsTheQuicLibrary() {
        assumeHttp3();
    }

    /** Speaks HTTP/2 on TCP, and nothing yet on UDP. */
    private LocalServer counting() {
        return server(Flavor.HTTP2, call -> {
            requests.incrementAndGet();
            call.echo();
        });
    }

    @Test
    void distantOriginGetsOneWideConnectionWhoseStreamsHoldMore() throws Exception {
        int size = 3 << 20;
        LocalServer server = server(
                Flavor.HTTP3, call -> call.reply(200, new byte[call.target().equals("/") ? 1 : size]));
        UdpRelay relay = closing(new UdpRelay(
                0, server.port(), (toServer, bytes) -> Duration.ofMillis(25).toNanos()));
        TestClient client = client(Flavor.HTTP3, builder -> builder.readBufferSizeInBytes(null));
        client.get(relay.uri().resolve("/")).bytes();
        Await.until(() -> client.handshakes().size() == 2 && server.open() == 2);
        // The listener is told before the pool has the connection.
        client.warmUp(relay.uri(), 2);

        Pending unread = client.get(relay.uri().resolve("/large"));
        Await.until(() -> relay.bytesToClient() > size);
        assertThat(unread.bytes()).hasSize(size);
        assertThat(relay.clients()).isEqualTo(2);
    }

    @Test
    void distantOriginKeepsOneConnectionIfTheUserChoseTheWindowOrOnlyPosts() throws Exception {
        UdpRelay relay = closing(new UdpRelay(
                0, withQuic().port(), (toServer, bytes) -> Duration.ofMillis(25).toNanos()));
        TestClient chosen = client(Flavor.HTTP3, builder -> builder.readBufferSizeInBytes(1L << 20));
        TestClient posting = client(Flavor.HTTP3, builder -> builder.readBufferSizeInBytes(null));
        for (int i = 0; i < 4; i++) {
            chosen.get(relay.uri()).bytes();
            posting.post(relay.uri(), Body.of("x")).bytes();
        }
        assertThat(relay.clients()).isEqualTo(2);
    }

    @Test
    void secondHandshakeSendsTheKeyShareThatTheFirstWasAskedFor() throws Exception {
        LocalServer server = withQuic("-group=SecP256r1MLKEM768");
        TestClient client = client(Flavor.HTTP3, builder -> builder.connectionMaxIdleTime(Duration.ofMillis(1)));
        assertThat(client.post(server.uri(), Body.of("x")).head().firstMatchingHeader("X-Hello-Retry"))
                .contains("true");
        Await.until(() -> server.open() == 0);

        assertThat(client.post(server.uri(), Body.of("x")).head().firstMatchingHeader("X-Hello-Retry"))
                .isEmpty();
    }

    private LocalServer withQuic(String... flags) {
        LocalServer server = counting();
        gateway(server, Pki.SERVER.chain(), flags);
        return server;
    }

    private TestClient preferring(Consumer<PqClientBuilder<?>> configure) {
        return client(
                Flavor.HTTP2,
                b -> configure.accept(((PqAsyncHttpClient.Builder) b)
                        .http3(Http3Mode.PREFERRED)
                        .readBufferSizeInBytes(TestClient.FIXED_WINDOW)));
    }

    private static List<String> protocols(TestClient client) {
        return client.handshakes().stream()
                .map(info -> info.applicationProtocol().orElse(""))
                .toList();
    }

    @Test
    void tlsInfoDescribesTheHandshake() throws Exception {
        UdpRelay relay = closing(new UdpRelay(0, withQuic().port(), (toServer, size) -> 0));
        TestClient client = client(Flavor.HTTP3);
        client.get(relay.uri()).bytes();

        TlsInfo info = client.handshakes().get(0);
        assertThat(info.toString()).endsWith(" TLSv1.3 TLS_AES_128_GCM_SHA256 X25519MLKEM768 (post-quantum)");
        assertThat(info.applicationProtocol()).contains("h3");
        assertThat(info.signatureScheme()).contains("rsa_pss_rsae_sha256");
        assertThat(info.peerCertificates()).containsExactly(Cert.certificates(Pki.SERVER.chain()));
        assertThat(info.bytesSent()).isBetween(2400L, relay.bytesToServer());
        assertThat(info.bytesReceived()).isBetween(2500L, relay.bytesToClient());
    }

    @ParameterizedTest
    @EnumSource(names = {"X25519_MLKEM768", "SECP256R1_MLKEM768", "SECP384R1_MLKEM1024", "X25519", "SECP384R1"})
    void defaultAndPinReachAServerWithOnlyThatGroup(KeyExchange only) throws Exception {
        URI uri = withQuic("-group=" + only.id()).uri();
        for (TestClient client : List.of(client(Flavor.HTTP3), client(Flavor.HTTP3, b -> b.keyExchange(only)))) {
            client.get(uri).bytes();
            assertThat(client.handshakes())
                    .extracting(TlsInfo::keyExchange, TlsInfo::postQuantum)
                    .containsExactly(tuple(only.id(), only.postQuantum()));
        }
        assertThatThrownBy(client(Flavor.HTTP3, b -> b.keyExchange(KeyExchange.SECP256R1))
                        .get(uri)::head)
                .isInstanceOf(SSLHandshakeException.class)
                .hasMessageContaining("handshake_failure");
    }

    @Test
    void requirePostQuantumSendsNothingToAClassicalServerAndDoesNotTryTcp() {
        URI uri = withQuic("-group=x25519").uri();
        for (TestClient client : List.of(
                client(Flavor.HTTP3, b -> b.requirePostQuantum(true)), preferring(b -> b.requirePostQuantum(true)))) {
            assertThatThrownBy(client.post(uri, Body.of("secret"))::head)
                    .isInstanceOf(SSLHandshakeException.class)
                    .hasMessageContainingAll("requirePostQuantum", "x25519");
        }
        assertThat(requests).hasValue(0);
    }

    @Test
    void serverThatHasTheCertificateButNotItsKeyIsRefused() {
        LocalServer server = counting();
        gateway(server, new Cert(Pki.SERVER.certificate(), Cert.keys("RSA", 2048), Pki.INTERMEDIATE).chain());

        assertThatThrownBy(client(Flavor.HTTP3).get(server.uri())::head)
                .isInstanceOf(SSLHandshakeException.class)
                .hasMessageContaining("error verifying signature");
    }

    @Test
    void trustManagerJudgesTheChainAndARefusalDoesNotLeadToTcp() throws Exception {
        URI uri = withQuic().uri();
        TrustManager[] right = JsseServer.trustManagers(Pki.ROOT);
        TrustManager[] wrong = JsseServer.trustManagers(Cert.ca("other").selfSigned());
        LocalServer badOnlyOverQuic = counting();
        gateway(badOnlyOverQuic, Cert.leaf("127.0.0.1").selfSigned().chain());

        TestClient trusting = preferring(b -> b.trustedCertificates(null).tlsTrustManagersProvider(() -> right));
        trusting.get(uri).bytes();
        assertThat(protocols(trusting)).containsExactly("h3");
        assertThatThrownBy(preferring(b -> b.trustedCertificates(null).tlsTrustManagersProvider(() -> wrong))
                        .get(uri)::head)
                .hasMessageContaining("unable to find valid certification path");
        assertThatThrownBy(preferring(b -> {}).get(badOnlyOverQuic.uri())::head).hasMessageContaining("unknown issuer");
    }

    @Test
    void preferredGoesToTcpWhenUdpIsRefusedOrIsNotHttp3() throws Exception {
        TestClient client = preferring(b -> {});
        for (LocalServer server : List.of(counting(), withQuic("-alpn=other"))) {
            assertThat(client.post(server.uri(), Body.of("once")).text()).isEqualTo("once");
        }
        assertThat(client.get(server(Flavor.HTTP2_PLAIN, ClientTest::ok).uri()).text())
                .isEqualTo("ok");
        assertThat(protocols(client)).containsExactly("h2", "h2");
        assertThat(requests).hasValue(2);
    }

    @Test
    void requestsThatWaitedForOneQuicConnectionEachGetAnHttp1One() throws Exception {
        CyclicBarrier all = new CyclicBarrier(10);
        LocalServer server = server(Flavor.ASYNC, call -> {
            all.await();
            call.echo();
        });
        closing(new DatagramSocket(server.port(), InetAddress.getLoopbackAddress()));
        TestClient client = client(Flavor.ASYNC, b -> ((PqAsyncHttpClient.Builder) b).http3(Http3Mode.PREFERRED));
        for (Pending pending : Stream.generate(() -> client.post(server.uri(), Body.of("x")))
                .limit(10)
                .toList()) {
            assertThat(pending.text()).isEqualTo("x");
        }
        assertThat(server.accepted()).isEqualTo(10);
    }

    @Test
    void preferredGoesToTcpWhenUdpIsDroppedAndRemembersThat() throws Exception {
        LocalServer server = counting();
        UdpRelay firewall = closing(new UdpRelay(server.port(), server.port(), (toServer, size) -> UdpRelay.DROP));
        Duration never = Duration.ofHours(1);
        TestClient client = preferring(b ->
                b.connectionTimeout(never).tlsNegotiationTimeout(never).connectionMaxIdleTime(Duration.ofMillis(1)));
        for (int i = 0; i < 3; i++) {
            assertThat(client.post(server.uri(), Body.of("once")).text()).isEqualTo("once");
            Await.until(() -> server.open() == 0);
        }
        assertThat(protocols(client)).containsExactly("h2", "h2", "h2");
        assertThat(firewall.clients()).isOne();
        assertThat(requests).hasValue(3);
    }

    @Test
    void requiredSaysWhyItCouldNotConnect() {
        TestClient client = client(Flavor.HTTP3);

        assertThatThrownBy(client.get(counting().uri())::head)
                .isInstanceOf(ConnectException.class)
                .hasMessageContainingAll("Connection refused", "UDP may be blocked");
        assertThatThrownBy(client.get(server(Flavor.HTTP2_PLAIN, ClientTest::ok).uri())::head)
                .hasMessageContainingAll("http3(REQUIRED)", "plain http");
        assertThat(requests).hasValue(0);
    }

    @Test
    void nextAddressIsTriedWhenOneIsSilentOrRefuses() throws Exception {
        URI uri = named("localhost", withQuic().uri());
        InetAddress silent = InetAddress.getByName("127.0.0.2");
        closing(new DatagramSocket(uri.getPort(), silent));
        InetAddress[] addresses = {silent, InetAddress.getByName("127.0.0.3"), InetAddress.getLoopbackAddress()};

        assertThat(client(Flavor.HTTP3, b -> b.dnsResolver(host -> addresses).connectionTimeout(Duration.ZERO))
                        .post(uri, Body.of("third"))
                        .text())
                .isEqualTo("third");
    }

    @Test
    void ambientProxyIsNeverBypassed() throws Exception {
        URI uri = named("a.pqhttp.test", withQuic().uri());
        LocalServer proxy = server(Flavor.ASYNC_PLAIN, call -> call.reply(403, new byte[0]));
        setProperty("http.proxyHost", "127.0.0.1");
        setProperty("http.proxyPort", proxy.port());

        assertThatThrownBy(client(Flavor.HTTP3, b -> b.dnsResolver(ClientTest::loopbackOnly))
                        .get(uri)::head)
                .hasMessageContaining("QUIC cannot use a proxy");
        assertThatThrownBy(
                        preferring(b -> b.dnsResolver(ClientTest::loopbackOnly)).get(uri)::head)
                .hasMessageContaining("403");
        assertThat(requests).hasValue(0);
    }

    @ParameterizedTest
    @EnumSource(names = {"PREFERRED", "REQUIRED"})
    void whatQuicCannotHonourIsRefusedByName(Http3Mode mode) throws Exception {
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(Cert.store("PKCS12", true, Pki.SERVER), Cert.PASSWORD.toCharArray());
        Map.<String, Consumer<PqAsyncHttpClient.Builder>>of(
                        "proxyConfiguration",
                                b -> b.proxyConfiguration(
                                        p -> p.host("127.0.0.1").port(1)),
                        "TLS_CIPHER_PREF_PQ_TLSv1_0_2021_05",
                                b -> b.tlsCipherPreference(TlsCipherPreference.TLS_CIPHER_PREF_PQ_TLSv1_0_2021_05),
                        "X25519_KYBER512_R3", b -> b.keyExchange(KeyExchange.X25519_KYBER512_R3),
                        "TLS12_X25519", b -> b.keyExchange(KeyExchange.TLS12_X25519),
                        "tlsKeyManagersProvider", b -> b.tlsKeyManagersProvider(keys::getKeyManagers))
                .forEach((name, setting) -> assertThatThrownBy(
                                PqAsyncHttpClient.builder().http3(mode).applyMutation(setting)::build)
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContainingAll("http3(" + mode + ")", name));
    }

    @Test
    void rejectedPostGoesAgainUpToTheLimit() throws Exception {
        TestClient client = client(Flavor.HTTP3);

        assertThat(client.post(withQuic("-reject=5").uri(), Body.of("once")).text())
                .isEqualTo("once");
        assertThat(requests).hasValue(1);
        assertThatThrownBy(client.post(withQuic("-reject=50").uri(), Body.of("never"))::head)
                .hasMessageContaining("H3_REQUEST_REJECTED");
    }

    @Test
    void goawayLosesAndRepeatsNoRequest() throws Exception {
        LocalServer server = withQuic();
        TestClient client = client(Flavor.HTTP3, b -> b.maxConcurrency(10));
        List<Pending> calls = IntStream.range(0, 400)
                .mapToObj(i -> client.post(server.uri().resolve(i % 100 == 50 ? "/goaway" : "/"), Body.of("" + i)))
                .toList();
        for (int i = 0; i < calls.size(); i++) {
            assertThat(calls.get(i).text()).isEqualTo("" + i);
        }
        assertThat(requests).hasValue(400);
        assertThat(client.handshakes()).hasSizeGreaterThan(1);
    }

    @Test
    void serversLimitOnStreamsIsKept() throws Exception {
        LocalServer server = withQuic("-max-streams=1");
        TestClient client = client(Flavor.HTTP3, b -> b.maxConcurrency(1));
        for (Pending pending : Stream.generate(() -> client.post(server.uri(), Body.of("x")))
                .limit(50)
                .toList()) {
            assertThat(pending.text()).isEqualTo("x");
        }
        assertThat(client.handshakes()).hasSize(1);
    }

    @Test
    void readerThatPausesHoldsUpNoOtherStream() throws Exception {
        byte[] bytes = Body.random(20 << 20);
        LocalServer server = server(Flavor.HTTP3, call -> call.reply(200, bytes));
        TestClient client = client(Flavor.HTTP3);
        InputStream paused = client.get(server.uri()).body();

        assertThat(client.get(server.uri()).bytes()).isEqualTo(bytes);
        assertThat(paused.readAllBytes()).isEqualTo(bytes);
        assertThat(client.handshakes()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void uploadThatEndsAtAFullWindowLeavesTheConnectionToItsNeighbours(boolean cancelled) throws Exception {
        CountDownLatch drop = new CountDownLatch(1);
        LocalServer server = server(Flavor.HTTP3, call -> {
            requests.incrementAndGet();
            if (call.target().equals("/unread")) {
                drop.await();
                throw new IOException("break off");
            }
            call.echo();
        });
        closing(drop::countDown);
        TestClient client = client(Flavor.HTTP3);
        Pipe source = new Pipe();
        source.feed("before, ");
        Pending neighbour = client.post(server.uri(), Body.streaming(source));
        AtomicLong taken = new AtomicLong();
        Pending upload = client.post(server.uri().resolve("/unread"), Body.endless(taken));
        Await.until(() -> requests.get() == 2);
        Await.standstill(taken::get, Long.MAX_VALUE);

        if (cancelled) {
            upload.cancel();
        } else {
            drop.countDown();
        }
        assertThatThrownBy(upload::bytes).hasMessageContaining(cancelled ? "aborted" : "reset");
        assertThat(client.post(server.uri(), Body.of("next")).text()).isEqualTo("next");
        source.feed("after");
        source.end();

        assertThat(neighbour.text()).isEqualTo("before, after");
        assertThat(client.handshakes()).hasSize(1);
    }

    @Test
    void headThatIsRefusedBeforeItFitsTheWindowIsResetAndNotEndedShort() throws Exception {
        URI uri = withQuic("-window=1000", "-refuse-head").uri();
        TestClient client = client(Flavor.HTTP3);

        Pending refused = client.send(
                TestClient.request(SdkHttpMethod.GET, uri).putHeader("x-large", "x".repeat(30_000)), Body.of(""));

        assertThat(refused.bytes()).isEmpty();
        assertThat(refused.head().statusCode()).isEqualTo(403);
        assertThat(client.get(uri).head().statusCode()).isEqualTo(200);
    }

    @Test
    void pathThatGoesDeadIsFoundByAPingAndAGetGoesAgain() throws Exception {
        AtomicBoolean dead = new AtomicBoolean();
        AtomicReference<UdpRelay> relay = new AtomicReference<>();
        relay.set(closing(new UdpRelay(
                0,
                withQuic().port(),
                (toServer, size) -> dead.get() && relay.get().clients() == 1 ? UdpRelay.DROP : 0)));
        TestClient client = client(
                Flavor.HTTP3,
                b -> ((PqAsyncHttpClient.Builder) b).http2Configuration(c -> c.healthCheckPingPeriod(PATIENT)));
        client.get(relay.get().uri()).bytes();
        dead.set(true);
        Pending post = client.post(relay.get().uri(), Body.of("x"));
        Pending get = client.get(relay.get().uri());

        assertThatThrownBy(post::head).hasMessageContaining("healthCheckPingPeriod");
        assertThat(get.head().statusCode()).isEqualTo(200);
        assertThat(client.handshakes()).hasSize(2);
    }
}
