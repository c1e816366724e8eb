package io.pqhttp.internal.async;

import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.exchange.ExchangeMetrics;
import io.pqhttp.internal.exchange.RequestBody;
import io.pqhttp.internal.exchange.RequestHead;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import software.amazon.awssdk.http.SdkCancellationException;
import software.amazon.awssdk.http.SdkHttpFullResponse;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpResponseHandler;
import software.amazon.awssdk.http.async.SdkHttpContentPublisher;

/**
 * An exchange that answers through the SDK's handler and a publisher. Every callback is made from {@link #drain}, which
 * one thread runs at a time, so they come in order and none follows the last: onHeaders, onStream, the body, then the
 * subscriber's end, the handler's onError if it failed, and the future.
 */
final class AsyncExchange extends Exchange implements Publisher<ByteBuffer> {
    /** Has the exchanges whose response has come whole, so that no connection holds them, and is not all taken. */
    interface Unread {
        void add(AsyncExchange exchange);

        void remove(AsyncExchange exchange);
    }

    /** How much the user has been told. */
    private enum State {
        AWAITING_HEAD,
        STREAMING,
        /** Still streaming, but from {@link Unread}. */
        UNREAD,
        ENDED
    }

    private final CompletableFuture<@Nullable Void> future = new CompletableFuture<>();
    private final SdkAsyncHttpResponseHandler handler;
    private final PublisherBody body;
    private final boolean fullDuplex;
    private final Unread unread;

    private final Chunks chunks = new Chunks();
    private final AtomicInteger drainRequests = new AtomicInteger();
    private final AtomicLong demand = new AtomicLong();
    private final AtomicBoolean subscribed = new AtomicBoolean();
    private volatile SdkHttpFullResponse.@Nullable Builder response;
    /** Set once its onSubscribe has returned, and cleared at its end. */
    private volatile @Nullable Subscriber<? super ByteBuffer> subscriber;

    private volatile @Nullable Throwable failure;
    private volatile boolean received;
    private volatile boolean unsubscribed;
    private volatile long delivered;

    /** These belong to the thread that drains. */
    private State state = State.AWAITING_HEAD;

    private @Nullable Throwable outcome;
    private @Nullable Throwable unsubscription;

    AsyncExchange(AsyncExecuteRequest request, RequestHead head, Unread unread) {
        super(head, ExchangeMetrics.of(request.metricCollector().orElse(null)));
        this.unread = unread;
        handler = request.responseHandler();
        fullDuplex = request.fullDuplex();
        SdkHttpContentPublisher publisher = request.requestContentPublisher();
        long length = publisher == null ? 0 : publisher.contentLength().orElse(-1L);
        body = new PublisherBody(head, publisher, length, this::signalHolder);
    }

    /** The SDK's timeouts and cancels arrive as an exceptional completion of this future. */
    @SuppressWarnings("FutureReturnValueIgnored")
    CompletableFuture<@Nullable Void> watchedFuture() {
        future.handle((ignored, cause) -> {
            if (cause != null) {
                cancel(cause);
            }
            return null;
        });
        return future;
    }

    boolean hasSubscriber() {
        return subscribed.get();
    }

    @Override
    public RequestBody body() {
        return body;
    }

    @Override
    public boolean isFullDuplex() {
        return fullDuplex;
    }

    @Override
    public ReaderState readerState() {
        if (response == null) {
            return ReaderState.WAITING;
        }
        if (!subscribed.get()) {
            return ReaderState.ABSENT;
        }
        return chunks.isEmpty() ? ReaderState.WAITING : ReaderState.BUSY;
    }

    @Override
    public boolean holdsResponse() {
        return !chunks.isEmpty();
    }

    @Override
    public long bytesDelivered() {
        return delivered;
    }

    @Override
    public void onHead(SdkHttpFullResponse.Builder head) {
        response = head;
    }

    @Override
    public void onData(ByteBuffer data) {
        chunks.add(data);
    }

    @Override
    public void onEnd() {
        received = true;
        if (cancellation() != null) {
            // It may have ended before it had a place to leave.
            leavePlace();
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void whenBodyDropped(Runnable action) {
        future.whenComplete((ignored, cause) -> action.run());
    }

    @Override
    public void fail(Throwable cause) {
        failure = cause;
        deliver();
    }

    @Override
    public void cancel(Throwable cause) {
        super.cancel(cause);
        deliver();
    }

    @Override
    public void deliver() {
        if (drainRequests.getAndIncrement() != 0) {
            return;
        }
        for (int seen = 1; seen != 0; seen = drainRequests.addAndGet(-seen)) {
            try {
                drain();
            } catch (Throwable thrownByUser) {
                cancel(thrownByUser);
            }
        }
    }

    private @Nullable Throwable error() {
        Throwable cancellation = cancellation();
        return cancellation != null ? cancellation : failure;
    }

    private void drain() {
        if (state == State.ENDED) {
            // For a subscriber that came late.
            endSubscriber();
            return;
        }
        SdkHttpFullResponse.Builder head = response;
        if (head != null && state == State.AWAITING_HEAD && error() == null) {
            state = State.STREAMING;
            metrics().finish();
            handler.onHeaders(head.build());
            handler.onStream(this);
        }
        // Read first: the last bytes are queued before this is set.
        boolean whole = received && state != State.AWAITING_HEAD;
        emit();
        if (error() != null) {
            end(error());
        } else if (whole && chunks.isEmpty() && (subscriber != null || unsubscribed)) {
            end(null);
        } else if (unsubscribed) {
            unsubscription =
                    new SdkCancellationException("The subscriber cancelled before the end of the response body");
            cancel(unsubscription);
        } else if (whole && state == State.STREAMING) {
            state = State.UNREAD;
            unread.add(this);
        }
    }

    private void emit() {
        Subscriber<? super ByteBuffer> target = subscriber;
        long before = delivered;
        long total = before;
        ByteBuffer chunk;
        while (target != null
                && demand.get() > 0
                && !unsubscribed
                && error() == null
                && (chunk = chunks.poll()) != null) {
            demand.decrementAndGet();
            total += chunk.remaining();
            delivered = total;
            target.onNext(chunk);
        }
        if (total != before) {
            signalHolder();
        }
    }

    /** It never throws, and needs no memory until the future. */
    @SuppressWarnings("ReferenceEquality")
    private void end(@Nullable Throwable error) {
        if (state == State.UNREAD) {
            unread.remove(this);
        }
        state = State.ENDED;
        outcome = error;
        chunks.clear();
        leavePlace();
        metrics().finish();
        try {
            body.close();
        } catch (Throwable e) {
            Log.error("The request body's subscription threw from cancel", e);
        }
        endSubscriber();
        Throwable result = outcome;
        if (result == null) {
            future.complete(null);
        } else if (result == unsubscription) {
            // A subscriber cancels for a reason of its own, such as a full disk, which the handler's onError would
            // hide.
            Failures.fail(future, result);
        } else {
            reportFailure(handler, future, result);
        }
    }

    /** The call's result comes from the handler, so failing the future alone would leave the SDK waiting. */
    static void reportFailure(SdkAsyncHttpResponseHandler handler, CompletableFuture<?> future, Throwable cause) {
        try {
            handler.onError(cause);
        } catch (Throwable e) {
            Log.error("The response handler threw from onError", e);
        }
        Failures.fail(future, cause);
    }

    private void endSubscriber() {
        Subscriber<? super ByteBuffer> target = subscriber;
        if (target == null) {
            return;
        }
        subscriber = null;
        try {
            if (unsubscribed) {
                return;
            }
            if (outcome == null) {
                target.onComplete();
            } else {
                target.onError(outcome);
            }
        } catch (Throwable e) {
            Log.error("The response body's subscriber threw at its end", e);
            outcome = outcome == null ? e : outcome;
        }
    }

    @Override
    public void subscribe(Subscriber<? super ByteBuffer> candidate) {
        Objects.requireNonNull(candidate);
        boolean first = subscribed.compareAndSet(false, true);
        try {
            candidate.onSubscribe(new Demand(first));
        } catch (Throwable e) {
            cancel(e);
            return;
        }
        if (!first) {
            candidate.onError(new IllegalStateException("A response body can have only one subscriber"));
            return;
        }
        subscriber = candidate;
        signalHolder();
        deliver();
    }

    private final class Demand implements Subscription {
        private final boolean real;

        Demand(boolean real) {
            this.real = real;
        }

        @Override
        public void request(long count) {
            if (!real) {
                return;
            }
            if (count <= 0) {
                AsyncExchange.this.cancel(
                        new IllegalArgumentException("A non-positive subscription request breaks rule 3.9"));
                return;
            }
            long before;
            do {
                before = demand.get();
            } while (!demand.compareAndSet(before, before + count < 0 ? Long.MAX_VALUE : before + count));
            if (before == 0) {
                deliver();
            }
        }

        @Override
        public void cancel() {
            if (real) {
                unsubscribed = true;
                deliver();
            }
        }
    }
}
