package io.pqhttp.jmh.shared;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;

/** Calls on the current thread, and reads the reply into one buffer. */
public final class SyncCaller implements Caller {
    private final SdkHttpClient client;
    private final byte[] buffer = new byte[8192];

    public SyncCaller(SdkHttpClient client) {
        this.client = client;
    }

    @Override
    public CompletableFuture<?> send(Request request, Consumer<ByteBuffer> reader) {
        HttpExecuteRequest call = HttpExecuteRequest.builder()
                .request(request.head())
                .contentStreamProvider(() -> new ByteArrayInputStream(request.body()))
                .build();
        try {
            HttpExecuteResponse response = client.prepareRequest(call).call();
            long received = 0;
            try (InputStream body = response.responseBody().orElseThrow()) {
                for (int count = body.read(buffer); count >= 0; count = body.read(buffer)) {
                    reader.accept(ByteBuffer.wrap(buffer, 0, count));
                    received += count;
                }
            }
            request.check(response.httpResponse().statusCode(), received);
            return CompletableFuture.completedFuture(received);
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
