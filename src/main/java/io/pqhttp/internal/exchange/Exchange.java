package io.pqhttp.internal.exchange;

import io.pqhttp.internal.loop.Signalable;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpFullResponse;

/**
 * One request and its response, between a client's caller and whichever protocol carries it.
 *
 * <p>It has one holder at a time, the pool's queue or a connection, and the {@code on} methods are that holder's. They
 * only store, and run none of the user's code; {@link #deliver} does, once the holder has put its own state in order.
 * Its lease ends it exactly once, by {@link #onEnd} or {@link #fail}.
 */
public abstract class Exchange {
    /** What the reader of the response is doing. */
    public enum ReaderState {
        /** It has taken all that came, or has yet to be given the head. */
        WAITING,
        /** It has bytes to take, and may be as slow about that as it likes. */
        BUSY,
        /** Nothing has subscribed to the body, and perhaps nothing will. */
        ABSENT
    }

    private static final AtomicReferenceFieldUpdater<Exchange, Runnable> PLACE =
            AtomicReferenceFieldUpdater.newUpdater(Exchange.class, Runnable.class, "place");

    private final RequestHead head;
    private final ExchangeMetrics metrics;
    private final AtomicReference<@Nullable Throwable> cancellation = new AtomicReference<>();
    private volatile @Nullable Signalable holder;
    private volatile @Nullable Runnable place;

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

    public abstract ReaderState readerState();

    /** How many bytes of the response the user has been given. */
    public abstract long bytesDelivered();

    public abstract void onHead(SdkHttpFullResponse.Builder response);

    /** Copies the remaining bytes of {@code data}, which is not empty. It may come before {@link #onHead}. */
    public abstract void onData(ByteBuffer data);

    /** The request has gone and the response has come. Like the next two, it never throws. */
    public abstract void onEnd();

    /** Passes what has been stored on to the user. */
    public abstract void deliver();

    /** Ends the exchange, and tells the user. */
    public abstract void fail(Throwable cause);

    /** Runs {@code action} once, on any thread, when none of the response's body is held for its reader any more. */
    public void whenBodyDropped(Runnable action) {
        action.run();
    }

    /** Whether we hold some of the response for its reader. What a sync call has returned is its caller's to hold. */
    public boolean holdsResponse() {
        return false;
    }

    /**
     * Comes before {@link #onEnd} if it {@link #holdsResponse}, and so keeps its place under {@code maxConcurrency}.
     * {@code free} gives that place up.
     */
    public final void keepPlace(Runnable free) {
        place = free;
    }

    /** From any thread: the response has been taken or dropped. Safe to repeat, and it never throws. */
    protected final void leavePlace() {
        Runnable free = place == null ? null : PLACE.getAndSet(this, null);
        if (free != null) {
            free.run();
        }
    }

    /** The new holder must look at {@link #cancellation} afterwards. */
    public final void setHolder(@Nullable Signalable next) {
        holder = next;
    }

    /** From any thread: the exchange is cancelled, or has more to send, or room for more. */
    public final void signalHolder() {
        Signalable current = holder;
        if (current != null) {
            current.signal();
        }
    }

    /** From any thread: has the holder give up, and fail the exchange with {@code cause}. The first cause stays. */
    public void cancel(Throwable cause) {
        if (cancellation.compareAndSet(null, cause)) {
            signalHolder();
        }
    }

    public final @Nullable Throwable cancellation() {
        return cancellation.get();
    }
}
