package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.Await;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EveryClient;
import io.pqhttp.support.EveryHttp1Client;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Pending;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.LocalServer;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

class PoolTest extends ClientTest {
    /** Holds requests for /hold until they are let go, and answers with the connection's identity. */
    private static final class Gate implements Call.Handler {
        private final Semaphore permits = new Semaphore(0);
        private final AtomicInteger inside = new AtomicInteger();
        private final AtomicInteger most = new AtomicInteger();

        @Override
        public void handle(Call call) throws Exception {
            most.accumulateAndGet(inside.incrementAndGet(), Math::max);
            if (call.target().equals("/hold")) {
                permits.tryAcquire(30, TimeUnit.SECONDS);
            }
            inside.decrementAndGet();
            call.reply("" + System.identityHashCode(call.connection()));
        }

        List<Pending> hold(TestClient client, LocalServer server, int requests, int admitted) {
            List<Pending> held = Stream.generate(() -> client.get(server.uri().resolve("/hold")))
                    .limit(requests)
                    .toList();
            Await.until(() -> inside.get() == admitted);
            return held;
        }
    }

    private final Gate gate = new Gate();

    @EveryClient
    void neverExceedsMaxConcurrency(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, gate);
        List<Pending> held = gate.hold(client(flavor, b -> b.maxConcurrency(4).numEventLoopThreads(3)), server, 60, 4);
        gate.permits.release(60);
        // Sync calls queue in any order, and each keeps its connection until it is read.
        for (Set<Pending> unread = new HashSet<>(held); !unread.isEmpty(); ) {
            Await.until(() -> unread.stream().anyMatch(Pending::hasHeadOrFailed));
            for (Pending ready :
                    unread.stream().filter(Pending::hasHeadOrFailed).toList()) {
                ready.bytes();
                unread.remove(ready);
            }
        }
        assertThat(gate.most).hasValue(4);
        assertThat(server.accepted()).isEqualTo(flavor.isMultiplexed() ? 1 : 4);
    }

    @EveryClient
    void eachOriginHasItsOwnLimit(Flavor flavor) throws Exception {
        TestClient client = client(flavor, b -> b.maxConcurrency(1));
        gate.hold(client, server(flavor, gate), 1, 1);

        assertThat(client.get(server(flavor, ClientTest::ok).uri()).text()).isEqualTo("ok");
    }

    @EveryHttp1Client
    void reusesTheMostRecentlyUsedConnectionSoThatTheOthersExpire(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, gate);
        TestClient client = client(flavor, b -> b.connectionMaxIdleTime(PATIENT));
        client.warmUp(server.uri(), 3);

        Set<String> used = new HashSet<>();
        do {
            used.add(client.get(server.uri()).text());
            Thread.sleep(20);
        } while (server.open() > 1 || server.accepted() < 3);
        assertThat(used).hasSize(1);
        assertThat(server.accepted()).isEqualTo(3);
    }

    @EveryClient
    void idleConnectionClosesWithNoFurtherRequestUnlessTheReaperIsOff(Flavor flavor) throws Exception {
        LocalServer kept = server(flavor, ClientTest::ok);
        client(flavor, b -> b.connectionMaxIdleTime(Duration.ofMillis(1)).useIdleConnectionReaper(false))
                .get(kept.uri())
                .bytes();
        LocalServer reaped = server(flavor, ClientTest::ok);
        TestClient client = client(flavor, b -> b.connectionMaxIdleTime(SHORT));
        client.get(reaped.uri()).bytes();

        Await.until(() -> reaped.open() == 0);
        assertThat(kept.open()).isOne();
        assertThat(client.get(reaped.uri()).text()).isEqualTo("ok");
    }

    @EveryClient
    void connectionPastItsTimeToLiveFinishesItsRequestAndTakesNoOther(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, gate);
        TestClient client = client(flavor, b -> b.connectionTimeToLive(SHORT));
        Pending held = gate.hold(client, server, 1, 1).get(0);
        Thread.sleep(2 * SHORT.toMillis());
        gate.permits.release();

        assertThat(held.text()).isNotEqualTo(client.get(server.uri()).text());
    }

    @EveryClient
    void waitingTooLongOrInTooLongAQueueFailsByName(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, gate);
        TestClient impatient = client(flavor, b -> b.maxConcurrency(1).connectionAcquisitionTimeout(SHORT));
        gate.hold(impatient, server, 1, 1);
        TestClient queueless = client(flavor, b -> b.maxConcurrency(1).maxPendingConnectionAcquires(0));
        gate.hold(queueless, server, 1, 2);

        assertThatThrownBy(impatient.get(server.uri())::head)
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll("connectionAcquisitionTimeout", "1 of 1 (maxConcurrency)");
        assertThatThrownBy(queueless.get(server.uri())::head)
                .isInstanceOf(IOException.class)
                .hasMessageContaining("maxPendingConnectionAcquires");
    }

    @EveryClient
    void slowHandshakeIsReportedAsOneAndNotAsAPoolTimeout(Flavor flavor) throws Exception {
        TestClient client = client(
                flavor,
                b -> b.connectionAcquisitionTimeout(Duration.ofMillis(20)).tlsNegotiationTimeout(SHORT));

        assertThatThrownBy(client.get(silentServer())::head).hasMessageContaining("tlsNegotiationTimeout");
    }

    @EveryClient
    void everyWaitingRequestHearsThatTheServerIsDown(Flavor flavor) throws Exception {
        URI nowhere = URI.create("https://127.0.0.1:" + freePort());
        TestClient client = client(flavor, b -> b.maxConcurrency(2));
        for (Pending pending :
                Stream.generate(() -> client.get(nowhere)).limit(40).toList()) {
            assertThatThrownBy(pending::head)
                    .isInstanceOf(ConnectException.class)
                    .hasMessageContaining("Connection refused");
        }
        assertThatThrownBy(() -> client.warmUp(nowhere, 2)).isInstanceOf(ConnectException.class);
    }

    @EveryClient
    void warmUpOpensConnectionsAndSendsNoRequest(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, gate);
        TestClient client = client(flavor, b -> b.maxConcurrency(5));

        client.warmUp(server.uri(), 5);
        client.warmUp(server.uri(), 3);
        assertThat(client.handshakes()).hasSize(5);
        Await.until(() -> server.handshakes().size() == 5);
        assertThat(gate.most).hasValue(0);
        gate.hold(client, server, 5, 5);
        assertThat(server.accepted()).isEqualTo(5);
        assertThatThrownBy(() -> client.warmUp(server.uri(), 6)).hasMessageContaining("maxConcurrency");
    }

    @EveryClient
    void minConnectionsOutliveTheIdleTimeAndComeBackAfterARestart(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, ClientTest::ok);
        TestClient client = client(flavor, b -> b.minConnections(2).connectionMaxIdleTime(Duration.ofMillis(100)));
        client.warmUp(server.uri(), 4);

        Await.until(() -> server.accepted() == 4 && server.open() == 2);
        Thread.sleep(SHORT.toMillis());
        assertThat(server.open()).isEqualTo(2);
        assertThat(server.accepted()).isEqualTo(4);

        server.close();
        LocalServer restarted = server(flavor, LocalServer.builder().port(server.port()), ClientTest::ok);
        Await.until(() -> restarted.handshakes().size() == 2);
    }
}
