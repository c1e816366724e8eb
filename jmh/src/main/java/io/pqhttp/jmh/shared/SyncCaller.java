package io.pqhttp.jmh.shared;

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

    private final int bytesPerRead;

    public SyncCaller(SdkHttpClient client) {
        this(client, Integer.MAX_VALUE);
    }

    /** A request's body gives at most {@code bytesPerRead} at a time. */
    public SyncCaller(SdkHttpClient client, int bytesPerRead) {
        this.client = client;
        this.bytesPerRead = bytesPerRead;
    }

    @Override
    public CompletableFuture<?> send(Request request, Consumer<ByteBuffer> reader) {
        HttpExecuteRequest call = HttpExecuteRequest.builder()
                .request(request.head())
                .contentStreamProvider(() -> new Body(request))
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

    private final class Body extends InputStream {
        private final byte[] piece;
        private long left;

        Body(Request request) {
            piece = request.body();
            left = request.length();
        }

        @Override
        public int read() {
            return read(new byte[1], 0, 1) < 0 ? -1 : 0;
        }

        @Override
        public int read(byte[] target, int offset, int length) {
            int count = (int) Math.min(Math.min(length, bytesPerRead), Math.min(piece.length, left));
            System.arraycopy(piece, 0, target, offset, count);
            left -= count;
            return count == 0 && length > 0 ? -1 : count;
        }
    }
}
