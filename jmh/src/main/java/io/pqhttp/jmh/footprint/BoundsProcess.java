package io.pqhttp.jmh.footprint;

import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqHttpClient;
import io.pqhttp.jmh.shared.Request;
import io.pqhttp.jmh.shared.SyncCaller;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.reactivestreams.Publisher;
import software.amazon.awssdk.core.async.SdkPublisher;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpResponseHandler;

/** Measures what the client holds for readers that pause, or for many callers. It fails unless every call succeeds. */
public final class BoundsProcess {
    private static final int CONNECTIONS = 200;
    private static final int DOWNLOAD = 1_000_000;
    private static final Duration PATIENT = Duration.ofMinutes(10);

    private BoundsProcess() {}

    public static void main(String[] arguments) throws Exception {
        URI server = URI.create(arguments[1]);
        int size = Integer.parseInt(arguments[2]);
        System.out.println(arguments[0].equals("paused") ? paused(server, size) : callers(server, size));
    }

    /** How many responses have begun while no subscriber takes any, and the heap in MiB then. */
    private static String paused(URI server, int requests) throws InterruptedException {
        CompletableFuture<Boolean> resumed = new CompletableFuture<>();
        AtomicInteger fetched = new AtomicInteger();
        AtomicLong received = new AtomicLong();
        SdkAsyncHttpResponseHandler handler = new SdkAsyncHttpResponseHandler() {
            @Override
            public void onHeaders(SdkHttpResponse headers) {
                fetched.incrementAndGet();
            }

            @Override
            public void onStream(Publisher<ByteBuffer> body) {
                resumed.thenRun(
                        () -> SdkPublisher.adapt(body).subscribe(piece -> received.addAndGet(piece.remaining())));
            }

            @Override
            public void onError(Throwable failure) {
                // The request's future reports it.
            }
        };
        AsyncExecuteRequest request = AsyncExecuteRequest.builder()
                .request(Request.download(server, DOWNLOAD).head())
                .responseHandler(handler)
                .build();
        try (PqAsyncHttpClient client = PqAsyncHttpClient.builder()
                .protocol(Protocol.HTTP2)
                .readTimeout(PATIENT)
                .connectionAcquisitionTimeout(PATIENT)
                .build()) {
            List<CompletableFuture<?>> calls = new ArrayList<>();
            for (int i = 0; i < requests; i++) {
                calls.add(client.execute(request));
            }
            int seen;
            do {
                seen = fetched.get();
                Thread.sleep(2000);
            } while (seen != fetched.get());
            String figures = seen + " " + FootprintProcess.heapAfterCollection() / (double) (1 << 20);
            resumed.complete(true);
            calls.forEach(CompletableFuture::join);
            if (received.get() != (long) requests * DOWNLOAD) {
                throw new IllegalStateException("Got only " + received + " bytes");
            }
            return figures;
        }
    }

    /** Direct memory in MiB, once each thread has sent 100 KB three times, and while all are still alive. */
    private static String callers(URI server, int threads) throws InterruptedException, ExecutionException {
        Request upload = Request.upload(server, 100_000, 0);
        CyclicBarrier together = new CyclicBarrier(threads);
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try (PqHttpClient client = PqHttpClient.builder()
                .maxConcurrency(CONNECTIONS)
                .connectionTimeout(PATIENT)
                .tlsNegotiationTimeout(PATIENT)
                .connectionAcquisitionTimeout(PATIENT)
                .build()) {
            Callable<Boolean> caller = () -> {
                together.await();
                for (int i = 0; i < 3; i++) {
                    new SyncCaller(client).send(upload, piece -> {}).join();
                }
                return true;
            };
            for (Future<Boolean> calls : pool.invokeAll(Collections.nCopies(threads, caller))) {
                calls.get();
            }
            long bytes = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                    .filter(buffers -> buffers.getName().equals("direct"))
                    .mapToLong(BufferPoolMXBean::getMemoryUsed)
                    .sum();
            return Double.toString(bytes / (double) (1 << 20));
        } finally {
            pool.shutdown();
        }
    }
}
