package io.pqhttp.internal.async;

import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.exchange.RequestBody;
import io.pqhttp.internal.exchange.RequestHead;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/** A request body from a publisher, which is subscribed to at the first pull and asked for a few buffers ahead. */
final class PublisherBody extends RequestBody implements Subscriber<ByteBuffer> {
    /** With only one, a source on another thread, such as the SDK's reader of files, would stop after each. */
    private static final int BUFFERS_AHEAD = 4;

    /** Calls on a subscription must not overlap (Reactive Streams rule 2.7). */
    private static final int IDLE = 0;

    private static final int REQUESTING = 1;
    private static final int CLOSED = 2;

    private final Queue<ByteBuffer> inbox = new ConcurrentLinkedQueue<>();
    private final AtomicInteger state = new AtomicInteger(IDLE);
    private final Runnable signal;
    private @Nullable Publisher<ByteBuffer> unsubscribed;
    private volatile @Nullable Subscription subscription;
    private volatile @Nullable Throwable error;
    private volatile boolean terminated;
    /** The thread inside {@link #pull}, which needs no signal. Another thread can never read itself here. */
    private @Nullable Thread puller;

    /** Buffers that were asked for and not yet pulled. */
    private int requested;

    PublisherBody(RequestHead head, @Nullable Publisher<ByteBuffer> publisher, long length, Runnable signal) {
        super(head, length);
        this.signal = signal;
        unsubscribed = publisher;
        if (publisher == null) {
            inbox.add(END);
        }
    }

    @Override
    protected boolean blocks() {
        return false;
    }

    @Override
    protected @Nullable ByteBuffer pull() throws IOException {
        puller = Thread.currentThread();
        try {
            Publisher<ByteBuffer> publisher = unsubscribed;
            if (publisher != null) {
                unsubscribed = null;
                publisher.subscribe(this);
            }
            if (requested <= BUFFERS_AHEAD / 2) {
                requestMore();
            }
        } finally {
            puller = null;
        }
        Throwable failure = error;
        if (failure != null) {
            throw Failures.toThrow(failure);
        }
        ByteBuffer next = inbox.poll();
        if (next != null && requested > 0) {
            requested--;
        }
        return next;
    }

    private void requestMore() {
        Subscription current = subscription;
        if (current == null || terminated || !state.compareAndSet(IDLE, REQUESTING)) {
            return;
        }
        int count = BUFFERS_AHEAD - requested;
        requested = BUFFERS_AHEAD;
        try {
            current.request(count);
        } finally {
            if (!state.compareAndSet(REQUESTING, IDLE) && !terminated) {
                current.cancel();
            }
        }
    }

    @Override
    public void close() {
        Subscription current = state.getAndSet(CLOSED) == IDLE ? subscription : null;
        if (current != null && !terminated) {
            current.cancel();
        }
    }

    @Override
    public void onSubscribe(Subscription offered) {
        Objects.requireNonNull(offered);
        boolean first = subscription == null;
        if (first) {
            subscription = offered;
        }
        if (!first || state.get() == CLOSED) {
            offered.cancel();
        } else {
            signalUnlessPulling();
        }
    }

    @Override
    public void onNext(ByteBuffer buffer) {
        receive(Objects.requireNonNull(buffer));
    }

    @Override
    public void onError(Throwable failure) {
        error = Objects.requireNonNull(failure);
        terminated = true;
        signalUnlessPulling();
    }

    @Override
    public void onComplete() {
        terminated = true;
        receive(END);
    }

    @SuppressWarnings("ReferenceEquality")
    private void receive(ByteBuffer buffer) {
        try {
            inbox.add(buffer == END ? END : buffer.duplicate());
        } catch (OutOfMemoryError e) {
            // Thrown to the publisher, it would leave a gap in the body.
            error = e;
        }
        signalUnlessPulling();
    }

    private void signalUnlessPulling() {
        if (puller != Thread.currentThread()) {
            signal.run();
        }
    }
}
