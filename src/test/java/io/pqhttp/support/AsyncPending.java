package io.pqhttp.support;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import software.amazon.awssdk.http.SdkHttpFullResponse;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpResponseHandler;

/** Records an async request's callbacks, one letter each, and holds them to the order that the SDK assumes. */
final class AsyncPending extends Pending implements SdkAsyncHttpResponseHandler {
    /** Headers, stream, next, complete, the subscriber's error, the handler's error, and the future's two ends. */
    private final StringBuffer events = new StringBuffer();

    private final StreamPublisher publisher;
    private final CompletableFuture<Void> future;
    private final CompletableFuture<Void> settled;
    private final Pipe pipe = new Pipe() {
        @Override
        protected void onEmpty() {
            subscription.join().request(1);
        }

        @Override
        public void close() {
            fail(new IOException("closed"));
            unsubscribed = true;
            subscription.join().cancel();
        }
    };
    private final CompletableFuture<Subscription> subscription = new CompletableFuture<>();
    private SdkHttpResponse response;
    private volatile boolean cancelled;
    private volatile boolean unsubscribed;

    AsyncPending(SdkAsyncHttpClient client, SdkHttpRequest request, Body body, boolean fullDuplex, Executor threads) {
        publisher = new StreamPublisher(body, threads);
        future = client.execute(AsyncExecuteRequest.builder()
                .request(request)
                .requestContentPublisher(publisher)
                .responseHandler(this)
                .metricCollector(collector)
                .fullDuplex(fullDuplex)
                .build());
        settled = future.handle((ignored, failure) -> {
            events.append(failure == null ? 'F' : 'X');
            return null;
        });
    }

    /** Null if the request has ended, and kept the contract. */
    String violation() {
        // A cancel completes the future itself, at any point.
        String seen = cancelled ? events.toString().replaceAll("[FX]", "") : events.toString();
        String allowed = cancelled ? "HSn?c?|(HSn?e?)?E" : "HSn?c?F|(HSn?e?)?EX" + (unsubscribed ? "|HSn?X" : "");
        if (!settled.isDone() || !seen.matches(allowed)) {
            return "the callbacks came as " + events;
        }
        return publisher.subscriptions() > 1 ? "the body was subscribed to twice" : null;
    }

    @Override
    public void cancel() {
        cancelled = true;
        future.completeExceptionally(new IOException("The request was aborted"));
    }

    @Override
    protected InputStream stream() {
        return pipe;
    }

    @Override
    public void onHeaders(SdkHttpResponse headers) {
        events.append('H');
        response = (SdkHttpFullResponse) headers;
    }

    @Override
    public void onStream(Publisher<ByteBuffer> stream) {
        events.append('S');
        stream.subscribe(new Subscriber<ByteBuffer>() {
            @Override
            public void onSubscribe(Subscription offered) {
                subscription.complete(offered);
            }

            @Override
            public void onNext(ByteBuffer data) {
                if (!data.hasRemaining() || data.isDirect()) {
                    events.append("(an empty or direct buffer)");
                }
                if (events.indexOf("n") < 0 || events.toString().matches(".*[ceE].*")) {
                    events.append('n');
                }
                pipe.feed(data);
            }

            @Override
            public void onError(Throwable failure) {
                events.append('e');
                pipe.fail(failure);
            }

            @Override
            public void onComplete() {
                events.append('c');
                pipe.end();
            }
        });
        head.complete(response);
    }

    @Override
    public void onError(Throwable failure) {
        events.append('E');
        pipe.fail(failure);
        head.completeExceptionally(new CompletionException(failure));
    }
}
