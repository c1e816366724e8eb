package io.pqhttp.jmh.shared;

import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Either kind of SDK client, driven through its SPI. */
public interface Caller extends AutoCloseable {
    /** Completes when the whole reply has been given to {@code reader}, piece by piece. */
    CompletableFuture<?> send(Request request, Consumer<ByteBuffer> reader);

    default CompletableFuture<?> send(Request request) {
        return send(request, piece -> {});
    }

    @Override
    void close();
}
