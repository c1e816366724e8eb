package io.pqhttp.cli;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpResponseHandler;
import software.amazon.awssdk.http.async.SdkHttpContentPublisher;
import software.amazon.awssdk.utils.async.SimplePublisher;

/** The one request that {@code --request} sends. It has no body, and wants none. */
final class HeadRequest implements SdkAsyncHttpResponseHandler, SdkHttpContentPublisher {
    private final CompletableFuture<Integer> status = new CompletableFuture<>();

    private HeadRequest() {}

    @SuppressWarnings("FutureReturnValueIgnored") // The handler hears of a failure too.
    static int statusOf(SdkAsyncHttpClient client, Target target) throws IOException, InterruptedException {
        URI rest = URI.create("https://host" + target.path());
        SdkHttpRequest request = SdkHttpRequest.builder()
                .method(SdkHttpMethod.HEAD)
                .uri(URI.create(rest.toASCIIString()))
                .protocol(target.origin().scheme())
                .host(target.origin().host())
                .port(target.origin().port())
                .build();
        HeadRequest head = new HeadRequest();
        client.execute(AsyncExecuteRequest.builder()
                .request(request)
                .requestContentPublisher(head)
                .responseHandler(head)
                .build());
        try {
            return head.status.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        }
    }

    @Override
    public void onHeaders(SdkHttpResponse response) {
        status.complete(response.statusCode());
    }

    @Override
    public void onStream(Publisher<ByteBuffer> body) {
        // The client is closed as soon as the status is known.
    }

    @Override
    public void onError(Throwable failure) {
        status.completeExceptionally(failure);
    }

    @Override
    public Optional<Long> contentLength() {
        return Optional.of(0L);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void subscribe(Subscriber<? super ByteBuffer> subscriber) {
        SimplePublisher<ByteBuffer> empty = new SimplePublisher<>();
        empty.complete();
        empty.subscribe(subscriber);
    }
}
