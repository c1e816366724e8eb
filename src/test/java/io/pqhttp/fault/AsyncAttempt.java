package io.pqhttp.fault;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpResponseHandler;
import software.amazon.awssdk.http.async.SdkHttpContentPublisher;

/** Records its callbacks, one letter each, to show that the SDK would have heard of the call's end exactly once. */
final class AsyncAttempt extends Attempt implements SdkAsyncHttpResponseHandler {
    private static final int PIECE_BYTES = 40_000;

    /** Headers, stream, the subscriber's completion and error, and the handler's error. */
    private final StringBuffer events = new StringBuffer();

    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private CompletableFuture<Void> future;

    AsyncAttempt(SdkAsyncHttpClient client, SdkHttpRequest request, long size) {
        super(request, size);
        try {
            future = client.execute(AsyncExecuteRequest.builder()
                    .request(request)
                    .requestContentPublisher(new Source())
                    .responseHandler(this)
                    .metricCollector(new Callbacks.Metrics())
                    .build());
        } catch (Throwable thrown) {
            result.completeExceptionally(thrown);
            return;
        }
        future.whenComplete((ignored, failure) -> {
            if (failure == null) {
                result.complete(body.toByteArray());
            } else {
                result.completeExceptionally(failure);
            }
        });
    }

    @Override
    void cancel() {
        if (future != null) {
            future.completeExceptionally(new IOException("cancelled"));
        }
    }

    /** The SDK takes a call's result from the handler, so a failure of the future alone would leave it waiting. */
    @Override
    Optional<String> violation() {
        String allowed = future == null ? "E?" : result.isCompletedExceptionally() ? "(H(S[ce]?)?)?E" : "HSc";
        return super.violation()
                .or(() -> Optional.of(events.toString())
                        .filter(seen -> !seen.matches(allowed))
                        .map(seen -> (result.isCompletedExceptionally() ? "failed" : "succeeded")
                                + " with the callbacks '" + seen + "'"));
    }

    private void hear(char event, String site) {
        events.append(event);
        Faults.visit(site);
    }

    @Override
    public void onHeaders(SdkHttpResponse headers) {
        hear('H', "ResponseHandler.onHeaders");
    }

    @Override
    public void onStream(Publisher<ByteBuffer> stream) {
        hear('S', "ResponseHandler.onStream");
        stream.subscribe(new Reader());
        started.complete(null);
    }

    @Override
    public void onError(Throwable failure) {
        hear('E', "ResponseHandler.onError");
    }

    private final class Reader implements Subscriber<ByteBuffer> {
        private Subscription subscription;

        @Override
        public void onSubscribe(Subscription offered) {
            Faults.visit("Subscriber.onSubscribe");
            subscription = offered;
            offered.request(1);
        }

        @Override
        public void onNext(ByteBuffer data) {
            Faults.visit("Subscriber.onNext");
            byte[] bytes = new byte[data.remaining()];
            data.get(bytes);
            body.writeBytes(bytes);
            subscription.request(1);
        }

        @Override
        public void onError(Throwable failure) {
            hear('e', "Subscriber.onError");
        }

        @Override
        public void onComplete() {
            hear('c', "Subscriber.onComplete");
        }
    }

    private final class Source implements SdkHttpContentPublisher, Subscription {
        private final AtomicLong demand = new AtomicLong();
        private Subscriber<? super ByteBuffer> subscriber;
        private long left = size;
        private volatile boolean over;

        @Override
        public Optional<Long> contentLength() {
            Faults.visit("Publisher.contentLength");
            return size == 0
                    ? Optional.of(0L)
                    : request.firstMatchingHeader("Content-Length").map(Long::valueOf);
        }

        @Override
        public void subscribe(Subscriber<? super ByteBuffer> target) {
            Faults.visit("Publisher.subscribe");
            subscriber = target;
            target.onSubscribe(this);
        }

        @Override
        public void request(long count) {
            Faults.visit("Subscription.request");
            if (demand.getAndAdd(count) != 0) {
                return;
            }
            do {
                emit();
            } while (!over && demand.decrementAndGet() > 0);
        }

        private void emit() {
            int count = (int) Math.min(left, PIECE_BYTES);
            left -= count;
            if (count > 0) {
                subscriber.onNext(ByteBuffer.allocate(count));
            } else if (!over) {
                over = true;
                subscriber.onComplete();
            }
        }

        @Override
        public void cancel() {
            over = true;
            Faults.visit("Subscription.cancel");
        }
    }
}
