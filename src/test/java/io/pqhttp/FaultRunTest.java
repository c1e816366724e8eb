package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.Pending;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.Http2Call;
import io.pqhttp.testing.Http2Peer;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Relay;
import io.pqhttp.testing.UdpRelay;
import java.io.ByteArrayInputStream;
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
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import software.amazon.awssdk.http.SdkHttpMethod;

/**
 * Requests through a relay that delays, splits, cuts, resets and corrupts, with cancels, timeouts and closes, all drawn
 * from a seed. The seed fixes the draws, though not how threads interleave. The base class checks what is left behind,
 * and {@link TestClient} that each async call ended once.
 */
@NotOnFips("It is slow, and the FIPS jar has the ordinary one's transport")
class FaultRunTest extends ClientTest {
    private static final int REQUESTS = Integer.getInteger("faults.requests", 12_000);
    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final int CALLERS = 12;
    private static final int ROUND = 1000;
    private static final List<SdkHttpMethod> WITH_BODY =
            List.of(SdkHttpMethod.POST, SdkHttpMethod.PUT, SdkHttpMethod.PATCH);
    private static final List<SdkHttpMethod> SAFE =
            List.of(SdkHttpMethod.GET, SdkHttpMethod.HEAD, SdkHttpMethod.OPTIONS);

    private final AtomicIntegerArray timesProcessed = new AtomicIntegerArray(REQUESTS);
    private final AtomicIntegerArray bytesCounted = new AtomicIntegerArray(REQUESTS);
    private final Map<String, LongAdder> outcomes = new ConcurrentSkipListMap<>();
    private final Queue<Integer> garbled = new ConcurrentLinkedQueue<>();

    /** Mostly small, and now and then several records. */
    private static byte[] bodyOf(int number) {
        Random random = new Random(SEED * 31 + number);
        byte[] body = new byte[random.nextInt(50) == 0 ? random.nextInt(200_000) : random.nextInt(2000)];
        random.nextBytes(body);
        return body;
    }

    /** Two in three have a body. */
    private static SdkHttpMethod methodOf(int number) {
        int draw = new Random(SEED * 43 + number).nextInt(12);
        return draw < SAFE.size() ? SAFE.get(draw) : draw == 3 ? SdkHttpMethod.DELETE : WITH_BODY.get(draw % 3);
    }

    private static byte[] requestOf(int number) {
        return WITH_BODY.contains(methodOf(number)) ? bodyOf(number) : new byte[0];
    }

    private static byte[] replyOf(int number, boolean answeredFirst) {
        return answeredFirst || methodOf(number) == SdkHttpMethod.HEAD ? new byte[0] : bodyOf(number);
    }

    private void answer(Call call) throws IOException {
        int number = Integer.parseInt(call.header("Number"));
        boolean answersFirst = !call.target().equals("/");
        if (call instanceof Http2Call stream && ThreadLocalRandom.current().nextInt(100) == 0) {
            stream.reset(Http2Call.REFUSED_STREAM);
            return;
        }
        timesProcessed.incrementAndGet(number);
        if (answersFirst) {
            call.respond(200, 0);
            call.end();
        }
        byte[] body = call.body().readAllBytes();
        bytesCounted.set(number, body.length);
        if (!call.method().equals(methodOf(number).name()) || !Arrays.equals(body, requestOf(number))) {
            garbled.add(number);
        }
        if (ThreadLocalRandom.current().nextInt(300) == 0) {
            call.connection().interrupt();
        } else if (!answersFirst) {
            byte[] reply = replyOf(number, false);
            call.respond(200, number % 2 == 0 || reply.length == 0 ? reply.length : -1);
            call.write(reply);
        }
    }

    /** Drops and reorders datagrams, and now and then falls silent for longer than the timeouts. */
    private static UdpRelay.Fate datagramFaults(long seed) {
        Random random = new Random(seed);
        AtomicLong silentUntil = new AtomicLong(System.nanoTime());
        return (toServer, size) -> {
            int draw = random.nextInt(4000);
            if (draw == 0) {
                silentUntil.set(System.nanoTime() + 2 * SHORT.toNanos());
            }
            boolean lost = draw < 80 || System.nanoTime() - silentUntil.get() < 0;
            return lost ? UdpRelay.DROP : draw < 280 ? random.nextInt(3_000_000) : 0;
        };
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

    private void call(TestClient client, Flavor flavor, URI uri, int number, boolean closesClient) {
        Random random = new Random(SEED * 37 + number);
        // The gateway for HTTP/3 would stop reading at the end of the answer.
        boolean answeredFirst = flavor != Flavor.HTTP3 && random.nextInt(10) == 0;
        byte[] body = requestOf(number);
        ByteArrayInputStream source = new ByteArrayInputStream(body);
        Pending pending = client.send(
                TestClient.request(methodOf(number), uri.resolve(answeredFirst ? "/first" : "/"))
                        .putHeader("Number", Integer.toString(number)),
                new Body(body.length == 0 || random.nextBoolean() ? body.length : -1, () -> source, false));
        if (closesClient) {
            client.closeClient();
        } else if (random.nextInt(50) == 0) {
            LockSupport.parkNanos(random.nextInt(2_000_000));
            pending.cancel();
        }
        String outcome = "right";
        try {
            assertThat(pending.bytes()).as("the reply to %d", number).isEqualTo(replyOf(number, answeredFirst));
            // After an early answer the relay may still lose what the client has sent.
            assertThat(answeredFirst ? body.length - source.available() : bytesCounted.get(number))
                    .as("the bytes of request %d", number)
                    .isEqualTo(body.length);
        } catch (IOException e) {
            outcome = e.getMessage().contains("aborted")
                    ? "cancelled"
                    : e.getMessage().contains("client is closed")
                            ? "closed"
                            : e.getClass().getSimpleName();
        }
        outcomes.computeIfAbsent(outcome, key -> new LongAdder()).increment();
    }

    /** One client, which is closed with calls in flight. */
    private void round(int round, Flavor flavor, KeyExchange keyExchange, URI uri) throws Exception {
        int end = Math.min(REQUESTS, (round + 1) * ROUND);
        AtomicInteger next = new AtomicInteger(round * ROUND);
        ExecutorService callers = Executors.newFixedThreadPool(CALLERS);
        try (TestClient client = new TestClient(
                flavor,
                b -> b.keyExchange(keyExchange)
                        .maxConcurrency(CALLERS - 3)
                        .numEventLoopThreads(2)
                        .readTimeout(SHORT)
                        .writeTimeout(SHORT)
                        .tlsNegotiationTimeout(SHORT))) {
            Callable<Void> caller = () -> {
                for (int number = next.getAndIncrement(); number < end; number = next.getAndIncrement()) {
                    call(client, flavor, uri, number, number == end - 3);
                }
                return null;
            };
            for (Future<Void> result : callers.invokeAll(Collections.nCopies(CALLERS, caller), 2, TimeUnit.MINUTES)) {
                result.get();
            }
        } finally {
            callers.shutdownNow();
        }
        logs.assertNoErrorAndClear();
    }

    private void assertOutcomes(int requests) {
        System.out.println("Fault run of " + requests + " requests, seed " + SEED + ": " + outcomes);

        assertThat(garbled).isEmpty();
        assertThat(IntStream.range(0, requests)
                        .filter(number -> timesProcessed.get(number) > (SAFE.contains(methodOf(number)) ? 2 : 1)))
                .as("requests processed too often")
                .isEmpty();
        assertThat(outcomes.values().stream().mapToLong(LongAdder::sum).sum()).isEqualTo(requests);
        assertThat(outcomes).containsKeys("cancelled", "closed");
        assertThat(outcomes.get("right").sum()).isGreaterThan(requests / 2);
    }

    /** The rounds go through each client and each engine. */
    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void everyCallEndsOnceWithTheRightBytesOrAnError() throws Exception {
        for (int round = 0; round * ROUND < REQUESTS; round++) {
            Flavor flavor = List.of(Flavor.ASYNC, Flavor.SYNC, Flavor.HTTP2).get(round % 3);
            KeyExchange keyExchange = List.of(
                            KeyExchange.X25519_MLKEM768,
                            KeyExchange.X25519_KYBER512_R3,
                            KeyExchange.TLS12_X25519,
                            KeyExchange.TLS12_KYBER512_R3)
                    .get(round / 3 % 4);
            if (isPortable() && keyExchange.legacy()) {
                keyExchange = KeyExchange.SECP256R1_MLKEM768;
            }
            LocalServer.Builder builder =
                    LocalServer.builder().only(keyExchange).tickets();
            long seed = SEED * 41 + round * 100_003L;
            try (LocalServer server = flavor.isMultiplexed()
                            ? builder.alpn("h2").start(Http2Peer.script(4, this::answer))
                            : builder.serve(this::answer);
                    Relay relay = new Relay(server.uri(), connection -> faults(seed + connection))) {
                round(round, flavor, keyExchange, relay.uri());
            }
        }
        assertOutcomes(REQUESTS);
        assertThat(outcomes).containsKey("SSLException");
    }

    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void soDoesEveryCallInHttp3() throws Exception {
        int rounds = Math.max(1, REQUESTS / ROUND / 4);
        UdpRelay relay =
                closing(new UdpRelay(0, server(Flavor.HTTP3, this::answer).port(), datagramFaults(SEED)));
        for (int round = 0; round < rounds; round++) {
            round(round, Flavor.HTTP3, KeyExchange.X25519_MLKEM768, relay.uri());
        }
        assertOutcomes(Math.min(REQUESTS, rounds * ROUND));
    }
}
