package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.BlackHole;
import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EveryClient;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Pending;
import io.pqhttp.support.Resources;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.LocalServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import software.amazon.awssdk.http.HttpMetric;

/** Giving up, by cancel and by close, at each stage of a request. */
class CancellationTest extends ClientTest {
    private final Semaphore arrived = new Semaphore(0);
    private final Semaphore givenUp = new Semaphore(0);

    private void stall(Call call) throws Exception {
        if (call.target().equals("/")) {
            ok(call);
            return;
        }
        arrived.release();
        try {
            if (call.target().equals("/endless")) {
                call.respond(200, -1);
                while (true) {
                    call.write(new byte[10_000]);
                }
            }
            call.awaitCancel();
        } finally {
            givenUp.release();
        }
    }

    @EveryClient
    void cancelFreesTheSlotAtEveryStage(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, this::stall);
        TestClient client = client(flavor, b -> b.maxConcurrency(1));
        for (Supplier<Pending> start : List.<Supplier<Pending>>of(
                () -> client.get(server.uri().resolve("/silent")),
                () -> client.post(server.uri().resolve("/silent"), Body.endless(new AtomicLong())),
                () -> client.get(server.uri().resolve("/endless")))) {
            Pending running = start.get();
            arrived.acquire();
            Pending queued = client.get(server.uri().resolve("/silent"));

            queued.cancel();
            assertThatThrownBy(queued::head).hasMessageContaining("aborted");
            running.cancel();
            assertThatThrownBy(running::bytes).hasMessageContaining("aborted");
            givenUp.acquire();
            assertThat(client.get(server.uri()).text()).isEqualTo("ok");
        }
        assertThat(arrived.availablePermits()).isZero();
    }

    @EveryClient
    void cancelDuringLookupConnectOrHandshakeReturnsAtOnce(Flavor flavor) throws Exception {
        for (Pending pending : stuckWhileOpening(flavor).getValue()) {
            pending.cancel();
            assertThatThrownBy(pending::head).hasMessageContaining("aborted");
        }
    }

    @EveryClient
    void closeEndsRequestsThatAreStillOpening(Flavor flavor) throws Exception {
        Map.Entry<TestClient, List<Pending>> stuck = stuckWhileOpening(flavor);
        stuck.getKey().closeClient();
        for (Pending pending : stuck.getValue()) {
            assertThatThrownBy(pending::head).isInstanceOf(IOException.class);
        }
    }

    private Map.Entry<TestClient, List<Pending>> stuckWhileOpening(Flavor flavor) throws Exception {
        Duration never = Duration.ofHours(1);
        BlackHole hole = closing(new BlackHole(InetAddress.getLoopbackAddress(), 0));
        URI silent = silentServer();
        TestClient client = client(
                flavor,
                b -> b.connectionTimeout(never)
                        .tlsNegotiationTimeout(never)
                        .connectionAcquisitionTimeout(never)
                        .dnsResolver(host -> {
                            arrived.release();
                            LockSupport.parkNanos(never.toNanos());
                            throw new UnknownHostException(host);
                        }));
        List<Pending> stuck = Stream.of(
                        silent, URI.create("https://127.0.0.1:" + hole.port()), named("slow.pqhttp.test", silent))
                .map(client::get)
                .toList();
        arrived.acquire();
        return Map.entry(client, stuck);
    }

    @EveryClient
    void closingABodyEarlyFreesTheSlot(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, this::stall);
        TestClient client = client(flavor, b -> b.maxConcurrency(1));
        try (InputStream body = client.get(server.uri().resolve("/endless")).body()) {
            assertThat(body.readNBytes(100)).hasSize(100);
        }
        givenUp.acquire();
        assertThat(client.get(server.uri()).text()).isEqualTo("ok");
    }

    @EveryClient
    void closeFailsEveryRequestInFlightAndLeavesNoThread(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, this::stall);
        TestClient client = client(flavor, b -> b.maxConcurrency(3));
        Pending reading = client.get(server.uri().resolve("/endless"));
        reading.head();
        Pending waiting = client.get(server.uri().resolve("/silent"));
        Pending uploading = client.post(server.uri().resolve("/silent"), Body.endless(new AtomicLong()));
        arrived.acquire(3);
        Pending queued = client.get(server.uri());

        client.closeClient();
        assertThat(Resources.now().threads()).isEmpty();
        client.closeClient();
        for (Pending pending : List.of(reading, waiting, uploading, queued, client.get(server.uri()))) {
            assertThatThrownBy(pending::bytes).isInstanceOf(IOException.class).hasMessage("The client is closed");
        }
    }

    @EveryClient
    void thousandsOfRandomCancelsLeakNoSlot(Flavor flavor) throws Exception {
        CyclicBarrier both = new CyclicBarrier(2);
        LocalServer server = server(flavor, call -> {
            if (call.target().equals("/both")) {
                both.await();
            }
            call.reply(call.body().readAllBytes().length % 2 == 0 ? 200 : 503, new byte[30_000]);
        });
        TestClient client = client(flavor, b -> b.maxConcurrency(2));
        Random random = new Random(9);
        for (int round = 0; round < 500; round++) {
            List<Pending> calls = Stream.generate(
                            () -> client.post(server.uri(), Body.of(new byte[random.nextInt(50_000)])))
                    .limit(4)
                    .toList();
            for (Pending pending : calls) {
                LockSupport.parkNanos(random.nextInt(400_000));
                pending.cancel();
            }
        }
        Pending first = client.get(server.uri().resolve("/both"));
        assertThat(client.get(server.uri().resolve("/both")).bytes()).hasSize(30_000);
        assertThat(first.bytes()).hasSize(30_000);

        Pending last = client.get(server.uri());
        last.bytes();
        assertThat(last.metrics().metricValues(HttpMetric.LEASED_CONCURRENCY)).containsExactly(1);
        assertThat(last.metrics().metricValues(HttpMetric.PENDING_CONCURRENCY_ACQUIRES))
                .containsExactly(0);
    }
}
