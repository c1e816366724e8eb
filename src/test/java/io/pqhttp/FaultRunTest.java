package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Pending;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.Http2Call;
import io.pqhttp.testing.Http2Peer;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Relay;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Requests through a relay that delays, splits, cuts, resets and corrupts, with cancels, timeouts and closes, all drawn
 * from a seed. The seed fixes the draws, though not how threads interleave. The base class checks what is left behind,
 * and {@link TestClient} that each async call ended once.
 */
class FaultRunTest extends ClientTest {
    private static final int REQUESTS = Integer.getInteger("faults.requests", 12_000);
    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final int CALLERS = 12;
    private static final int ROUND = 1000;

    private final AtomicIntegerArray timesProcessed = new AtomicIntegerArray(REQUESTS);
    private final Map<String, LongAdder> outcomes = new ConcurrentSkipListMap<>();
    private final Queue<Integer> garbled = new ConcurrentLinkedQueue<>();

    /** Mostly small, and now and then several records. */
    private static byte[] bodyOf(int number) {
        Random random = new Random(SEED * 31 + number);
        byte[] body = new byte[random.nextInt(50) == 0 ? random.nextInt(200_000) : random.nextInt(2000)];
        random.nextBytes(body);
        return body;
    }

    private void answer(Call call) throws IOException {
        int number = Integer.parseInt(call.target().substring(1));
        if (call instanceof Http2Call stream && ThreadLocalRandom.current().nextInt(100) == 0) {
            stream.reset(Http2Call.REFUSED_STREAM);
            return;
        }
        timesProcessed.incrementAndGet(number);
        byte[] body = call.body().readAllBytes();
        if (!Arrays.equals(body, bodyOf(number))) {
            garbled.add(number);
        }
        call.respond(200, number % 2 == 0 ? body.length : -1);
        call.write(body);
    }

    private static Relay.Filter faults(long seed) {
        Random random = new Random(seed);
        return (toServer, piece, destination) -> {
            int draw = random.nextInt(2000);
            int at = random.nextInt(piece.length);
            OutputStream out = destination.getOutputStream();
            if (draw < 4) {
                piece[at] ^= (byte) (1 << random.nextInt(8));
            }
            out.write(piece, 0, draw < 200 ? at : piece.length);
            if (draw >= 4 && draw < 7) {
                destination.shutdownOutput();
            } else if (draw >= 7 && draw < 10) {
                throw new IOException("reset");
            } else if (draw < 200) {
                Thread.sleep(
                        draw == 10 && random.nextInt(4) == 0
                                ? 2 * SHORT.toMillis()
                                : draw < 30 ? random.nextInt(5) : 0);
                out.write(piece, at, piece.length - at);
            }
        };
    }

    private void call(TestClient client, URI uri, int number, boolean closesClient) {
        Random random = new Random(SEED * 37 + number);
        byte[] body = bodyOf(number);
        Pending pending =
                client.post(uri.resolve("/" + number), Body.of(body).claiming(random.nextBoolean() ? body.length : -1));
        if (closesClient) {
            client.closeClient();
        } else if (random.nextInt(50) == 0) {
            LockSupport.parkNanos(random.nextInt(2_000_000));
            pending.cancel();
        }
        String outcome = "right";
        try {
            assertThat(pending.bytes()).as("the reply to %d", number).isEqualTo(body);
        } catch (IOException e) {
            outcome = e.getMessage().contains("aborted")
                    ? "cancelled"
                    : e.getMessage().contains("client is closed")
                            ? "closed"
                            : e.getClass().getSimpleName();
        }
        outcomes.computeIfAbsent(outcome, key -> new LongAdder()).increment();
    }

    /** One client, which is closed with calls in flight. The rounds go through each client and each engine. */
    private void round(ExecutorService callers, int round) throws Exception {
        Flavor flavor = List.of(Flavor.ASYNC, Flavor.SYNC, Flavor.HTTP2).get(round % 3);
        KeyExchange keyExchange = List.of(
                        KeyExchange.X25519_MLKEM768,
                        KeyExchange.X25519_KYBER512_R3,
                        KeyExchange.TLS12_X25519,
                        KeyExchange.TLS12_KYBER512_R3)
                .get(round / 3 % 4);
        LocalServer.Builder builder = LocalServer.builder().only(keyExchange).tickets();
        int end = Math.min(REQUESTS, (round + 1) * ROUND);
        AtomicInteger next = new AtomicInteger(round * ROUND);
        try (LocalServer server = flavor.isMultiplexed()
                        ? builder.alpn("h2").start(Http2Peer.script(4, this::answer))
                        : builder.serve(this::answer);
                Relay relay = new Relay(server.uri(), connection -> faults(SEED * 41 + round * 100_003L + connection));
                TestClient client = new TestClient(
                        flavor,
                        b -> b.keyExchange(keyExchange)
                                .maxConcurrency(CALLERS - 3)
                                .numEventLoopThreads(2)
                                .readTimeout(SHORT)
                                .writeTimeout(SHORT)
                                .tlsNegotiationTimeout(SHORT))) {
            Callable<Void> caller = () -> {
                for (int number = next.getAndIncrement(); number < end; number = next.getAndIncrement()) {
                    call(client, relay.uri(), number, number == end - 3);
                }
                return null;
            };
            for (Future<Void> result : callers.invokeAll(Collections.nCopies(CALLERS, caller), 2, TimeUnit.MINUTES)) {
                result.get();
            }
        }
    }

    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void everyCallEndsOnceWithTheRightBytesOrAnError() throws Exception {
        ExecutorService callers = Executors.newFixedThreadPool(CALLERS);
        closing(callers::shutdownNow);
        for (int round = 0; round * ROUND < REQUESTS; round++) {
            round(callers, round);
            logs.assertNoErrorAndClear();
        }
        System.out.println("Fault run of " + REQUESTS + " requests, seed " + SEED + ": " + outcomes);

        assertThat(garbled).isEmpty();
        assertThat(IntStream.range(0, REQUESTS).filter(number -> timesProcessed.get(number) > 1))
                .as("POSTs processed twice")
                .isEmpty();
        assertThat(outcomes.values().stream().mapToLong(LongAdder::sum).sum()).isEqualTo(REQUESTS);
        assertThat(outcomes).containsKeys("cancelled", "closed", "SSLException");
        assertThat(outcomes.get("right").sum()).isGreaterThan(REQUESTS / 2);
    }
}
