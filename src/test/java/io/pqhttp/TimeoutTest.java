package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.BlackHole;
import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EveryClient;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Pending;
import io.pqhttp.support.Pipe;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.LocalServer;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TimeoutTest extends ClientTest {
    @EveryClient
    void silenceBeforeOrInsideTheResponseIsAReadTimeout(Flavor flavor) {
        LocalServer server = server(flavor, call -> {
            if (call.target().equals("/body")) {
                call.respond(200, 10);
                call.write(new byte[5]);
            }
            call.awaitCancel();
        });
        TestClient client = client(flavor, b -> b.readTimeout(SHORT));
        for (String path : List.of("/head", "/body")) {
            assertThatThrownBy(client.get(server.uri().resolve(path))::bytes)
                    .isInstanceOf(SocketTimeoutException.class)
                    .hasMessageContainingAll(server.uri().toString(), "300 ms (readTimeout)");
        }
    }

    @EveryClient
    void serverThatStopsReadingIsAWriteTimeout(Flavor flavor) {
        LocalServer server = server(flavor, call -> new CountDownLatch(1).await(30, TimeUnit.SECONDS));

        assertThatThrownBy(
                        client(flavor, b -> b.writeTimeout(SHORT)).post(server.uri(), Body.endless(new AtomicLong()))
                                ::head)
                .isInstanceOf(SocketTimeoutException.class)
                .hasMessageContaining("took no data for 300 ms (writeTimeout)");
    }

    @ParameterizedTest
    @EnumSource(
            value = Flavor.class,
            names = {"ASYNC", "HTTP2", "HTTP3"})
    void publisherThatStallsIsAWriteTimeout(Flavor flavor) {
        LocalServer server = server(flavor, Call::echo);

        assertThatThrownBy(
                        client(flavor, b -> b.writeTimeout(SHORT)).post(server.uri(), Body.streaming(new Pipe()))::head)
                .isInstanceOf(SocketTimeoutException.class)
                .hasMessageContaining("request body");
    }

    @EveryClient
    void uploadThatMovesSlowlyOutlastsBothTimeouts(Flavor flavor) throws Exception {
        assumeNative("the kernel's count of unacknowledged bytes");
        // It all fits in the kernel's buffers, so only their draining shows the client any progress.
        LocalServer server = server(flavor, call -> {
            while (call.body().readNBytes(40_000).length > 0) {
                Thread.sleep(40);
            }
            ok(call);
        });
        TestClient client = client(flavor, b -> b.readTimeout(PATIENT).writeTimeout(PATIENT));

        assertThat(client.post(server.uri(), Body.of(new byte[3_000_000])).text())
                .isEqualTo("ok");
    }

    @EveryClient
    void trickleOutlastsTheReadTimeoutButNotTheHealthCheck(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, call -> {
            call.respond(200, 30);
            for (int i = 0; i < 30; i++) {
                call.write(new byte[1]);
                Thread.sleep(50);
            }
        });
        Function<Long, Pending> atLeast = rate -> client(
                        flavor,
                        b -> b.readTimeout(PATIENT)
                                .connectionHealthConfiguration(health -> health.minimumThroughputInBps(rate)
                                        .minimumThroughputTimeout(Duration.ofSeconds(1))))
                .get(server.uri());

        assertThat(atLeast.apply(1L).bytes()).hasSize(30);
        assertThatThrownBy(atLeast.apply(10_000L)::bytes).hasMessageContaining("stayed under 10000 bytes a second");
    }

    @EveryClient
    void addressThatNeverAnswersIsAConnectTimeout(Flavor flavor) throws Exception {
        BlackHole hole = closing(new BlackHole(InetAddress.getLoopbackAddress(), 0));

        assertThatThrownBy(client(flavor, b -> b.connectionTimeout(SHORT))
                        .get(URI.create("https://127.0.0.1:" + hole.port()))::head)
                .isInstanceOf(ConnectException.class)
                .hasMessageContaining("300 ms (connectionTimeout)");
    }

    @EveryClient
    void zeroTurnsATimeoutOffAndAHugeOneDoesNotOverflow(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, ClientTest::ok);
        Duration forever = Duration.ofSeconds(Long.MAX_VALUE);
        TestClient client = client(
                flavor,
                b -> b.readTimeout(Duration.ZERO)
                        .connectionTimeout(Duration.ZERO)
                        .connectionMaxIdleTime(Duration.ZERO)
                        .writeTimeout(forever)
                        .tlsNegotiationTimeout(forever)
                        .connectionAcquisitionTimeout(forever)
                        .maxConcurrency(Integer.MAX_VALUE)
                        .maxPendingConnectionAcquires(Integer.MAX_VALUE));

        assertThat(client.get(server.uri()).text() + client.get(server.uri()).text())
                .isEqualTo("okok");
        assertThat(server.accepted()).isOne();
    }
}
