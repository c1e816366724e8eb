package io.pqhttp.fault;

import io.pqhttp.Http3Mode;
import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqClientBuilder;
import io.pqhttp.PqHttpClient;
import io.pqhttp.support.Flavor;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/**
 * One client, and calls to the Go server that take it through connecting, queueing, both bodies, failing and
 * cancelling.
 */
final class Workload implements AutoCloseable {
    /** Longer than the client's timeouts, so that only a call which nothing will end meets it. */
    static final Duration BOUND = Duration.ofSeconds(Long.getLong("faults.seconds", 20));

    private static final int SLOTS = 2;
    private static final int SIZE = 100_000;
    private static final byte[] COUNTED = Integer.toString(SIZE).getBytes(StandardCharsets.UTF_8);

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<Attempt, byte[]> replies = new LinkedHashMap<>();
    private final List<Attempt> attempts = new ArrayList<>();
    private final URI server;
    private final SdkAutoCloseable client;

    Workload(Flavor flavor, URI server, Consumer<PqClientBuilder<?>> configure) {
        this.server = server;
        PqClientBuilder<?> builder = flavor.isSync()
                ? PqHttpClient.builder()
                : PqAsyncHttpClient.builder()
                        .protocol(flavor.isMultiplexed() ? Protocol.HTTP2 : null)
                        .http3(flavor == Flavor.HTTP3 ? Http3Mode.REQUIRED : null);
        Duration timeout = BOUND.dividedBy(3);
        configure.accept(builder.maxConcurrency(SLOTS)
                .numEventLoopThreads(1)
                .connectionAcquisitionTimeout(timeout)
                .connectionTimeout(timeout)
                .tlsNegotiationTimeout(timeout)
                .readTimeout(timeout)
                .writeTimeout(timeout)
                .dnsResolver(Callbacks::resolve)
                .connectionListener(Callbacks::onConnection));
        client = builder instanceof PqHttpClient.Builder sync
                ? sync.build()
                : ((PqAsyncHttpClient.Builder) builder).build();
    }

    private SdkHttpRequest.Builder request(SdkHttpMethod method, String target) {
        return SdkHttpRequest.builder().method(method).uri(server.resolve(target));
    }

    private Attempt send(SdkHttpRequest.Builder request, long size) {
        Attempt attempt = client instanceof SdkHttpClient sync
                ? new SyncAttempt(sync, request.build(), size, threads)
                : new AsyncAttempt((SdkAsyncHttpClient) client, request.build(), size);
        attempts.add(attempt);
        return attempt;
    }

    private Attempt get(String target) {
        return send(request(SdkHttpMethod.GET, target), 0);
    }

    /** Each of these is answered, unless a fault ends it. */
    void transfer() {
        replies.put(get("/download?size=" + SIZE), new byte[SIZE]);
        replies.put(send(request(SdkHttpMethod.PUT, "/upload").putHeader("Content-Length", "" + SIZE), SIZE), COUNTED);
        replies.put(send(request(SdkHttpMethod.POST, "/upload").putHeader("Expect", "100-continue"), SIZE), COUNTED);
        awaitAll();
    }

    /** Each of these fails or is cancelled. */
    void fail() {
        get("/drop");
        get("/broken");
        // The resolver gives loopback for any name, and the certificate is not for this one.
        get("https://other.invalid:" + server.getPort());
        awaitAll();
        send(request(SdkHttpMethod.PUT, "/drop"), Attempt.ENDLESS);
        Attempt held = get("/hold");
        await(held.started);
        persist(held::cancel);
        awaitAll();
    }

    /** Cancels a call that waits for a slot, and closes the client with another waiting and every slot held. */
    void closeWithCallsInFlight() {
        holdEverySlot();
        persist(get("/hold")::cancel);
        get("/hold");
        persist(client::close);
        awaitAll();
    }

    /** A fault may come out at the caller, who then tries again. */
    private static void persist(Runnable action) {
        try {
            action.run();
        } catch (OutOfMemoryError e) {
            action.run();
        }
    }

    private List<Attempt> holdEverySlot() {
        List<Attempt> held = Stream.generate(() -> get("/hold")).limit(SLOTS).toList();
        held.forEach(attempt -> await(attempt.started));
        return held;
    }

    /**
     * Returns when bytes are coming, with what cancels the call. It is not checked, since its own code needs memory.
     */
    Runnable trickle() {
        Attempt attempt = get("/trickle");
        attempts.remove(attempt);
        await(attempt.started);
        return attempt::cancel;
    }

    private void awaitAll() {
        await(CompletableFuture.allOf(
                attempts.stream().map(attempt -> attempt.result).toArray(CompletableFuture<?>[]::new)));
    }

    private static void await(CompletableFuture<?> future) {
        future.handle((value, failure) -> value)
                .completeOnTimeout(null, BOUND.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** The failures of the calls that the server would have answered. */
    List<Throwable> failures() {
        return replies.keySet().stream()
                .map(Workload::failure)
                .filter(Objects::nonNull)
                .toList();
    }

    private static Throwable failure(Attempt attempt) {
        return attempt.result.handle((bytes, failure) -> failure).getNow(null);
    }

    /** Calls that have not ended exactly once, and successes with the wrong bytes. */
    List<String> violations() {
        List<String> found = new ArrayList<>();
        for (Attempt attempt : attempts) {
            String call = attempt.request.method() + " " + attempt.request.encodedPath() + " ";
            attempt.violation().ifPresent(violation -> found.add(call + violation));
            byte[] reply = attempt.result.exceptionally(failure -> null).getNow(null);
            if (reply != null && !Arrays.equals(reply, replies.get(attempt))) {
                found.add(call + "succeeded with the wrong body");
            }
        }
        return found;
    }

    /** Holds every slot at once, and then makes one more call. Returns what went wrong. */
    Optional<String> useEverySlot() {
        List<Attempt> held = holdEverySlot();
        Optional<String> refused = held.stream()
                .filter(attempt -> attempt.result.isDone() || !attempt.started.isDone())
                .map(attempt -> "a slot is not usable: " + failure(attempt))
                .findFirst();
        held.forEach(Attempt::cancel);
        if (refused.isPresent()) {
            return refused;
        }
        Attempt next = get("/download?size=1");
        replies.put(next, new byte[1]);
        await(next.result);
        return Optional.ofNullable(failure(next)).map(failure -> "the next call failed: " + failure);
    }

    @Override
    public void close() {
        client.close();
        threads.shutdownNow();
    }
}
