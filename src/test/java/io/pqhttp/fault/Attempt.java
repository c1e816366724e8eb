package io.pqhttp.fault;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.http.SdkHttpRequest;

/** One call in either client. Each of its callbacks is a site of a fault. */
abstract class Attempt {
    /** The size of a request body that has no end. */
    static final long ENDLESS = Long.MAX_VALUE;

    /** Completes at the response's head, or at the end if there is none. */
    final CompletableFuture<Void> started = new CompletableFuture<>();

    /** The response's body, or the failure. */
    final CompletableFuture<byte[]> result = new CompletableFuture<>();

    final SdkHttpRequest request;
    protected final long size;

    Attempt(SdkHttpRequest request, long size) {
        this.request = request;
        this.size = size;
        result.whenComplete((bytes, failure) -> started.complete(null));
    }

    abstract void cancel();

    /** What is wrong with the way in which it ended, if anything. */
    Optional<String> violation() {
        return result.isDone() ? Optional.empty() : Optional.of("never ended");
    }
}
