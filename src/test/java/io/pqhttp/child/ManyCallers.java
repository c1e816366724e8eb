package io.pqhttp.child;

import io.pqhttp.PqHttpClient;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

/** Takes a URL, a number of threads and one of connections. Each thread sends 100 KB, and all stay alive to the end. */
public final class ManyCallers {
    private ManyCallers() {}

    public static void main(String[] arguments) throws Exception {
        int threads = Integer.parseInt(arguments[1]);
        byte[] body = new byte[100_000];
        HttpExecuteRequest request = HttpExecuteRequest.builder()
                .request(SdkHttpRequest.builder()
                        .method(SdkHttpMethod.PUT)
                        .uri(URI.create(arguments[0]))
                        .putHeader("Content-Length", "" + body.length)
                        .build())
                .contentStreamProvider(() -> new ByteArrayInputStream(body))
                .build();
        Duration patient = Duration.ofMinutes(1);
        CyclicBarrier together = new CyclicBarrier(threads);
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try (PqHttpClient client = PqHttpClient.builder()
                .maxConcurrency(Integer.parseInt(arguments[2]))
                .connectionTimeout(patient)
                .tlsNegotiationTimeout(patient)
                .connectionAcquisitionTimeout(patient)
                .build()) {
            Callable<Integer> put = () -> {
                together.await();
                try (InputStream reply =
                        client.prepareRequest(request).call().responseBody().orElseThrow()) {
                    return reply.readAllBytes().length > 0 ? 1 : 0;
                }
            };
            int succeeded = 0;
            for (Future<Integer> call : pool.invokeAll(Collections.nCopies(threads, put))) {
                succeeded += call.get();
            }
            System.out.println(succeeded + " succeeded");
        } finally {
            pool.shutdown();
        }
    }
}
