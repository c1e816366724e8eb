package io.pqhttp.fault;

import io.pqhttp.testing.BulkInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Executor;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;

/** Calls on a thread of its own, and closes the response's body as the SDK does. */
final class SyncAttempt extends Attempt {
    private volatile ExecutableHttpRequest prepared;

    SyncAttempt(SdkHttpClient client, SdkHttpRequest request, long size, Executor threads) {
        super(request, size);
        threads.execute(() -> {
            try {
                result.complete(call(client));
            } catch (Throwable failure) {
                result.completeExceptionally(failure);
            }
        });
    }

    private byte[] call(SdkHttpClient client) throws IOException {
        prepared = client.prepareRequest(HttpExecuteRequest.builder()
                .request(request)
                .metricCollector(new Callbacks.Metrics())
                .contentStreamProvider(size == 0 ? null : Source::new)
                .build());
        try (InputStream body = prepared.call().responseBody().orElseThrow()) {
            started.complete(null);
            return body.readAllBytes();
        }
    }

    @Override
    void cancel() {
        if (prepared != null) {
            prepared.abort();
        }
    }

    private final class Source extends BulkInputStream {
        private long left = size;

        Source() {
            Faults.visit("ContentStreamProvider.newStream");
        }

        @Override
        public int read(byte[] target, int offset, int length) {
            Faults.visit("InputStream.read");
            int count = (int) Math.min(length, left);
            left -= count;
            return count == 0 ? -1 : count;
        }

        @Override
        public int available() {
            Faults.visit("InputStream.available");
            return 0;
        }

        @Override
        public void close() {
            Faults.visit("InputStream.close");
        }
    }
}
