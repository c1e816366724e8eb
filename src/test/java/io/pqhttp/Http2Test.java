package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.Await;
import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Pending;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Http2Call;
import io.pqhttp.testing.Http2Peer;
import io.pqhttp.testing.LocalServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.http.ProtocolNegotiation;
import software.amazon.awssdk.http.SdkHttpMethod;

/** What only HTTP/2 has. The suites that take a {@link Flavor} cover the rest. */
class Http2Test extends ClientTest {
    private interface Handler {
        void handle(Http2Call call) throws Exception;
    }

    private LocalServer h2(int maxStreams, Handler handler) {
        return closing(LocalServer.builder()
                .alpn("h2")
                .start(Http2Peer.script(maxStreams, call -> handler.handle((Http2Call) call))));
    }

    private TestClient tuned(Consumer<PqAsyncHttpClient.Builder> configure) {
        return client(Flavor.HTTP2, builder -> configure.accept((PqAsyncHttpClient.Builder) builder));
    }

    private int connectionsFor(int requests, int serverLimit, Consumer<PqAsyncHttpClient.Builder> configure)
            throws Exception {
        CyclicBarrier all = new CyclicBarrier(requests);
        LocalServer server = h2(serverLimit, call -> {
            all.await();
            ok(call);
        });
        TestClient client = tuned(configure);
        for (Pending pending :
                Stream.generate(() -> client.get(server.uri())).limit(requests).toList()) {
            assertThat(pending.text()).isEqualTo("ok");
        }
        return server.accepted();
    }

    @Test
    void streamsShareAConnectionUpToTheLowerLimit() throws Exception {
        assertThat(connectionsFor(50, 100, b -> {})).isOne();
        assertThat(connectionsFor(12, 4, b -> {})).isEqualTo(3);
        assertThat(connectionsFor(12, 100, b -> b.maxHttp2Streams(6))).isEqualTo(2);
        assertThat(connectionsFor(12, 100, b -> b.maxHttp2Streams(6).http2Configuration(h -> h.maxStreams(3L))))
                .isEqualTo(4);
    }

    @Test
    void slowReaderIsHeldToItsWindowAndStallsNoNeighbour() throws Exception {
        AtomicLong written = new AtomicLong();
        byte[] bytes = Body.random(8 << 20);
        LocalServer server = h2(100, call -> {
            call.respond(200, bytes.length);
            for (int from = 0; from < bytes.length; from += 1024) {
                call.write(bytes, from, 1024);
                written.addAndGet(call.id() == 1 ? 1024 : 0);
            }
        });
        TestClient client = tuned(b -> b.http2Configuration(h -> h.initialWindowSize(100 * 1024)));
        Pending slow = client.get(server.uri());

        Await.until(() -> written.get() == 100 * 1024);
        assertThat(client.get(server.uri()).bytes()).isEqualTo(bytes);
        assertThat(written).hasValue(100 * 1024);
        assertThat(slow.bytes()).isEqualTo(bytes);
        assertThat(server.accepted()).isOne();
    }

    @Test
    void cancelResetsItsOwnStreamOnly() throws Exception {
        Semaphore arrived = new Semaphore(0);
        CountDownLatch reset = new CountDownLatch(1);
        LocalServer server = h2(100, call -> {
            arrived.release();
            if (call.target().equals("/doomed")) {
                call.awaitCancel();
                reset.countDown();
            }
            reset.await();
            ok(call);
        });
        TestClient client = client(Flavor.HTTP2);
        Pending doomed = client.get(server.uri().resolve("/doomed"));
        Pending neighbour = client.get(server.uri());
        arrived.acquire(2);
        doomed.cancel();

        assertThat(neighbour.text()).isEqualTo("ok");
        assertThat(server.accepted()).isOne();
    }

    @Test
    void refusedPostIsSentAgainWithItsWholeBody() throws Exception {
        AtomicInteger tries = new AtomicInteger();
        LocalServer server = h2(100, call -> {
            if (tries.incrementAndGet() <= 3) {
                call.body().readNBytes(tries.get() * 100_000);
                call.reset(Http2Call.REFUSED_STREAM);
            } else {
                call.echo();
            }
        });
        byte[] bytes = Body.random(3_000_000);

        assertThat(client(Flavor.HTTP2).post(server.uri(), Body.of(bytes)).bytes())
                .isEqualTo(bytes);
        assertThat(tries).hasValue(4);
    }

    @Test
    void serverThatAlwaysRefusesIsAnErrorInTheEnd() {
        LocalServer server = h2(100, call -> call.reset(Http2Call.REFUSED_STREAM));

        assertThatThrownBy(client(Flavor.HTTP2).get(server.uri())::head)
                .isInstanceOf(IOException.class)
                .hasMessageContaining("REFUSED_STREAM");
    }

    @Test
    void postThatWasResetOrLostIsNotRepeated() {
        AtomicInteger tries = new AtomicInteger();
        LocalServer server = h2(100, call -> {
            tries.incrementAndGet();
            if (call.target().equals("/lost")) {
                call.connection().interrupt();
            }
            call.reset(Http2Call.INTERNAL_ERROR);
        });
        TestClient client = client(Flavor.HTTP2);

        assertThatThrownBy(client.post(server.uri(), Body.of("x"))::head)
                .hasMessageContaining("reset with INTERNAL_ERROR");
        assertThatThrownBy(client.post(server.uri().resolve("/lost"), Body.of("x"))::head)
                .isInstanceOf(IOException.class);
        assertThat(tries).hasValue(2);
    }

    @Test
    void goAwayFinishesEarlierStreamsAndMovesLaterOnes() throws Exception {
        CyclicBarrier all = new CyclicBarrier(10);
        AtomicReference<Http2Peer> first = new AtomicReference<>();
        List<String> processed = new CopyOnWriteArrayList<>();
        LocalServer server = h2(100, call -> {
            first.compareAndSet(null, call.peer());
            if (call.peer() == first.get()) {
                all.await();
                if (call.id() == 1) {
                    call.peer().goAway(7);
                }
                all.await();
                if (call.id() > 7) {
                    call.awaitCancel();
                    return;
                }
            }
            byte[] body = call.body().readAllBytes();
            processed.add(new String(body, StandardCharsets.UTF_8));
            call.reply(200, body);
        });
        TestClient client = client(Flavor.HTTP2);
        List<String> bodies =
                IntStream.range(0, 10).mapToObj(i -> "request " + i).toList();
        List<Pending> calls = bodies.stream()
                .map(body -> client.post(server.uri(), Body.of(body)))
                .toList();

        for (int i = 0; i < calls.size(); i++) {
            assertThat(calls.get(i).text()).isEqualTo(bodies.get(i));
        }
        assertThat(processed).containsExactlyInAnyOrderElementsOf(bodies);
        assertThat(server.accepted()).isEqualTo(2);
        Await.until(() -> server.open() == 1);
    }

    @Test
    void pingsKeepAQuietStreamAliveAndFindADeadConnection() throws Exception {
        LocalServer server = h2(100, call -> {
            if (call.target().equals("/dead")) {
                call.peer().playDead();
                call.awaitCancel();
            }
            Await.until(() -> call.peer().pings() >= 2);
            ok(call);
        });
        TestClient client = tuned(b -> b.http2Configuration(h -> h.healthCheckPingPeriod(Duration.ofMillis(500))));

        assertThat(client.get(server.uri()).text()).isEqualTo("ok");
        assertThatThrownBy(client.post(server.uri().resolve("/dead"), Body.of("x"))::head)
                .isInstanceOf(IOException.class)
                .hasMessageContaining("did not answer a ping");
    }

    @Test
    void serverWithoutHttp2IsNamedAndGetsNoRequest() {
        LocalServer.Script http1 = connection -> {
            connection.readLine();
            connection.write("HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\n\r\n");
            connection.drain();
        };
        LocalServer strict = rawServer(Flavor.ASYNC, http1);
        assertThatThrownBy(tuned(b -> b.protocolNegotiation(ProtocolNegotiation.ALPN))
                        .get(strict.uri())::head)
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll("does not support HTTP/2", "ALPN", "Protocol.HTTP1_1");
        assertThat(strict.received()).isZero();

        for (LocalServer server : List.of(rawServer(Flavor.ASYNC, http1), rawServer(Flavor.ASYNC_PLAIN, http1))) {
            assertThatThrownBy(client(Flavor.HTTP2).get(server.uri())::head)
                    .hasMessageContaining("does not support HTTP/2");
        }
    }

    @Test
    void serverThatChoseHttp2AndThenClosedIsNotSaidToLackIt() {
        LocalServer server = closing(LocalServer.builder().alpn("h2").start(connection -> connection.readLine()));

        assertThatThrownBy(client(Flavor.HTTP2).get(server.uri())::head)
                .isInstanceOf(IOException.class)
                .message()
                .doesNotContain("does not support");
    }

    @Test
    void priorKnowledgeNeedsNoAlpnAndAlpnIsReported() throws Exception {
        LocalServer withoutAlpn = rawServer(Flavor.HTTP2, Http2Peer.script(100, ClientTest::ok));
        TestClient client = client(Flavor.HTTP2);

        client.get(withoutAlpn.uri()).bytes();
        client.get(h2(100, ClientTest::ok).uri()).bytes();
        assertThat(client.handshakes())
                .extracting(TlsInfo::applicationProtocol)
                .containsExactly(Optional.empty(), Optional.of("h2"));
    }

    @Test
    void bodyThatEndsShortOfItsLengthIsAnError() {
        LocalServer server = h2(100, call -> {
            call.respond(200, 10);
            call.write(new byte[9]);
        });
        assertThatThrownBy(client(Flavor.HTTP2).get(server.uri())::bytes).isInstanceOf(IOException.class);
    }

    @Test
    void frameOfTheLargestSizeArrivesWholeAndALargerOneIsRefused() throws Exception {
        byte[] largest = new byte[isPortable() ? 16 * 1024 : 256 * 1024];
        new Random(1).nextBytes(largest);
        LocalServer server = h2(100, call -> {
            call.respond(200, -1);
            call.peer().frame(Http2Peer.DATA, 1, call.id(), Arrays.copyOf(largest, largest.length + call.id() / 2));
            call.awaitCancel();
        });
        TestClient client = client(Flavor.HTTP2);

        assertThat(client.get(server.uri()).bytes()).isEqualTo(largest);
        assertThatThrownBy(client.get(server.uri())::bytes).isInstanceOf(IOException.class);
    }

    @Test
    void frameThatBreaksTheProtocolFailsTheConnectionByName() {
        LocalServer server = h2(100, call -> {
            call.peer().frame(Http2Peer.DATA, 0, 0, new byte[1]);
            call.awaitCancel();
        });
        assertThatThrownBy(client(Flavor.HTTP2).get(server.uri())::head)
                .isInstanceOf(IOException.class)
                .hasMessageContaining("broke the HTTP/2 protocol");
    }

    @Test
    void responseWithNoStatusIsAnIoException() {
        LocalServer server = h2(100, call -> {
            // END_HEADERS, and accept-encoding from HPACK's static table.
            call.peer().frame(Http2Peer.HEADERS, 4, call.id(), new byte[] {(byte) 0x90});
            call.awaitCancel();
        });
        assertThatThrownBy(client(Flavor.HTTP2).get(server.uri())::head).isInstanceOf(IOException.class);
    }

    @Test
    void fieldsOfHttp1AreLeftOut() throws Exception {
        LocalServer server =
                h2(100, call -> call.reply(call.header("connection") + " " + call.header("transfer-encoding")));
        var request = TestClient.request(SdkHttpMethod.PUT, server.uri())
                .putHeader("Connection", "keep-alive")
                .putHeader("Transfer-Encoding", "chunked");

        assertThat(client(Flavor.HTTP2).send(request, Body.of("x")).text()).isEqualTo("null null");
    }
}
