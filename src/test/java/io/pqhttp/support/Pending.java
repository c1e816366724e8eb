package io.pqhttp.support;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.metrics.MetricCollection;
import software.amazon.awssdk.metrics.MetricCollector;

/** A request under way in either client. Its body is read on demand. */
public abstract class Pending {
    protected final CompletableFuture<SdkHttpResponse> head = new CompletableFuture<>();
    protected final MetricCollector collector = MetricCollector.create("attempt");

    /** As the SDK does on a timeout. */
    public abstract void cancel();

    /** After {@link #head}. Closing it gives the response up. */
    protected abstract InputStream stream();

    public final SdkHttpResponse head() throws IOException {
        try {
            return head.join();
        } catch (CompletionException e) {
            throw rethrow(e.getCause());
        }
    }

    public final InputStream body() throws IOException {
        head();
        return stream();
    }

    public final byte[] bytes() throws IOException {
        return body().readAllBytes();
    }

    public final String text() throws IOException {
        return new String(bytes(), StandardCharsets.UTF_8);
    }

    public final boolean hasHeadOrFailed() {
        return head.isDone();
    }

    public final MetricCollection metrics() {
        return collector.collect();
    }

    static IOException rethrow(Throwable cause) {
        if (cause instanceof IOException io) {
            return io;
        }
        throw cause instanceof RuntimeException runtime ? runtime : new IllegalStateException(cause);
    }
}
