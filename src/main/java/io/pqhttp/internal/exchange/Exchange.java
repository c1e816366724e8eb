package io.pqhttp.internal.exchange;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpFullResponse;

/**
 * One request and its response, between a client's caller and whichever protocol carries it.
 *
 * <p>It is with one carrier at a time, the pool or a connection, and the {@code on} methods are that carrier's. They
 * only store, and run none of the user's code; {@link #deliver} does, when the carrier has put its own state in order.
 * The carrier ends it exactly once, by {@link #onEnd} or {@link #fail}.
 */
public abstract class Exchange {
    /** Whoever has the exchange now. */
    public interface Carrier {
        /** From any thread: the exchange is cancelled, or has more to send, or room for more. */
        void attend(Exchange exchange);
    }

    /** Whether the response's reader can take more. */
    public enum Appetite {
        HUNGRY,
        /** The reader is behind, and may take as long as it likes. */
        FULL,
        /** There is no reader yet, and there may never be one. */
        ABSENT
    }

    private final RequestHead head;
    private final ExchangeMetrics metrics;
    private final AtomicReference<@Nullable Throwable> cancellation = new AtomicReference<>();
    private volatile @Nullable Carrier carrier;
    private int requeues;
    private boolean replayed;

    protected Exchange(RequestHead head, ExchangeMetrics metrics) {
        this.head = head;
        this.metrics = metrics;
    }

    public final RequestHead head() {
        return head;
    }

    public final ExchangeMetrics metrics() {
        return metrics;
    }

    public abstract RequestBody body();

    /** Whether the upload may stay open and silent while the response streams. */
    public abstract boolean isFullDuplex();

    public abstract Appetite appetite();

    public abstract void onHead(SdkHttpFullResponse.Builder response);

    /** Copies the remaining bytes of {@code data}, which is not empty. */
    public abstract void onData(ByteBuffer data);

    public abstract void onEnd();

    /** Passes what has been stored on to the user. */
    public abstract void deliver();

    /** Ends the exchange, and tells the user. */
    public abstract void fail(Throwable cause);

    /** How many bytes of the response the user has been given. */
    public abstract long bytesDelivered();

    /** The new carrier must look at {@link #cancellation} afterwards. */
    public final void carriedBy(@Nullable Carrier next) {
        carrier = next;
    }

    public final void wake() {
        Carrier current = carrier;
        if (current != null) {
            current.attend(this);
        }
    }

    /** From any thread: has the carrier give up, and fail the exchange with {@code cause}. The first cause stays. */
    public void cancel(Throwable cause) {
        if (cancellation.compareAndSet(null, cause)) {
            wake();
        }
    }

    public final @Nullable Throwable cancellation() {
        return cancellation.get();
    }

    /** Prepares to go again after the server did not process the request, unless that has happened too often. */
    public final boolean tryRequeue(int limit) {
        return cancellation() == null && ++requeues <= limit && body().rewind();
    }

    /** Prepares to go again after the server may have processed the request: once, and only where that is harmless. */
    public final boolean tryReplay() {
        boolean allowed = !replayed && head.isIdempotent() && cancellation() == null && body().rewind();
        replayed = true;
        return allowed;
    }
}
