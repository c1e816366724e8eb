package io.pqhttp.support;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import software.amazon.awssdk.http.async.SdkHttpContentPublisher;

/** Publishes a {@link Body} in read-only buffers, as the SDK does, with an empty one in between. */
final class StreamPublisher implements SdkHttpContentPublisher, Subscription {
    private final Body body;
    private final Executor executor;
    private final AtomicInteger subscriptions = new AtomicInteger();
    private final AtomicLong demand = new AtomicLong();
    private Subscriber<? super ByteBuffer> subscriber;
    private InputStream stream;
    private int emitted;
    private volatile boolean over;

    StreamPublisher(Body body, Executor threads) {
        this.body = body;
        executor = body.blocks() ? threads : Runnable::run;
    }

    int subscriptions() {
        return subscriptions.get();
    }

    @Override
    public Optional<Long> contentLength() {
        return body.length() < 0 ? Optional.empty() : Optional.of(body.length());
    }

    @Override
    public void subscribe(Subscriber<? super ByteBuffer> target) {
        subscriptions.incrementAndGet();
        subscriber = target;
        stream = body.source().get();
        target.onSubscribe(this);
    }

    @Override
    public void request(long count) {
        if (demand.getAndAdd(count) == 0) {
            executor.execute(this::emit);
        }
    }

    private void emit() {
        do {
            byte[] piece = new byte[body.length() >= 0 ? (int) Math.min(body.length() + 1, 40_000) : 40_000];
            try {
                int count = over ? -1 : emitted++ == 1 ? 0 : stream.read(piece);
                if (count >= 0) {
                    subscriber.onNext(ByteBuffer.wrap(piece, 0, count).asReadOnlyBuffer());
                } else if (!over) {
                    over = true;
                    subscriber.onComplete();
                }
            } catch (IOException | RuntimeException e) {
                over = true;
                subscriber.onError(e);
            }
        } while (demand.decrementAndGet() > 0);
    }

    @Override
    public void cancel() {
        over = true;
    }
}
