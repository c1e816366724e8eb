package io.pqhttp.internal.sync;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.client.Client;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.exchange.ExchangeMetrics;
import io.pqhttp.internal.exchange.RequestBody;
import io.pqhttp.internal.exchange.RequestHead;
import io.pqhttp.internal.http1.Borrower;
import io.pqhttp.internal.http1.Http1Connection;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpFullResponse;

/**
 * An exchange whose caller does the I/O. It owns its connection from the lease to the end of the response, and
 * whichever thread holds {@link #lock} acts for it: the caller, a reader of the body, or one that cancels while neither
 * is there. That lock guards the fields that are not volatile.
 */
final class SyncExchange extends Exchange implements Borrower {
    /** A body that is closed early is read on for this long and this far, in case that saves the connection. */
    private static final long DRAIN_TIME = 20 * Clock.MILLISECOND;

    private static final int DRAIN_BYTES = 256 * 1024;

    private enum State {
        CALLING,
        /** The caller has the head, and reads the body. */
        READING,
        /** All of the body has come. */
        RECEIVED
    }

    private final ReentrantLock lock = new ReentrantLock();
    private final StreamBody body;
    private final ResponseBuffer buffer = new ResponseBuffer();
    private final Interruption interruption = new Interruption(this);
    private volatile @Nullable Http1Connection connection;
    private volatile @Nullable Thread waiter;
    private volatile @Nullable Throwable failure;
    private SdkHttpFullResponse.@Nullable Builder response;
    private State state = State.CALLING;
    private long delivered;

    SyncExchange(HttpExecuteRequest request, RequestHead head) {
        super(head, ExchangeMetrics.of(request.metricCollector().orElse(null)));
        body = new StreamBody(head, request.contentStreamProvider().orElse(null));
    }

    /** Sends the request, and returns the head of the response. */
    SdkHttpFullResponse.Builder call(Client client) throws IOException {
        enter();
        try {
            if (Thread.currentThread().isInterrupted()) {
                cancel(Interruption.failure());
            }
            client.submit(this);
            while (!hasNews()) {
                work(Clock.NEVER);
            }
            state = state == State.CALLING ? State.READING : state;
            return Objects.requireNonNull(response);
        } finally {
            metrics().finish();
            leave();
        }
    }

    /** As {@link java.io.InputStream#read(byte[], int, int)}, for a length above zero. */
    int read(byte[] target, int offset, int length) throws IOException {
        enter();
        try {
            rethrow(cancellation());
            buffer.aim(target, offset, length);
            while (!hasNews()) {
                work(Clock.NEVER);
            }
            int count = buffer.take();
            delivered += count;
            return count > 0 ? count : -1;
        } catch (RuntimeException | Error e) {
            cancel(e);
            throw e;
        } finally {
            buffer.take();
            leave();
        }
    }

    int available() {
        enter();
        try {
            return buffer.size();
        } finally {
            leave();
        }
    }

    /** Gives up the rest of the body. */
    void close() {
        if (!lock.isHeldByCurrentThread() && lock.tryLock()) {
            try {
                begin();
                if (drain()) {
                    return;
                }
            } finally {
                leave();
            }
        }
        cancel("The response body is closed");
    }

    private boolean drain() {
        long until = Clock.SYSTEM.now() + DRAIN_TIME;
        try {
            for (int bytes = 0;
                    state != State.RECEIVED && bytes < DRAIN_BYTES && Clock.SYSTEM.now() < until;
                    bytes += buffer.size()) {
                buffer.discard();
                work(until);
            }
            return state == State.RECEIVED;
        } catch (Throwable e) {
            return false;
        }
    }

    private void enter() {
        lock.lock();
        begin();
    }

    private void begin() {
        waiter = Thread.currentThread();
        Http1Connection lent = connection;
        if (lent != null) {
            lent.resume();
        }
    }

    private void leave() {
        waiter = null;
        lock.unlock();
        if (cancellation() != null) {
            giveUpConnection();
        }
    }

    /** Whether {@link #call} or {@link #read} has something to return. */
    private boolean hasNews() {
        if (state == State.RECEIVED) {
            return true;
        }
        return state == State.CALLING ? response != null : buffer.hasData();
    }

    /** Gets a little further, or waits until it may. Throws once the exchange has failed. */
    private void work(long until) throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            cancel(Interruption.failure());
        }
        Http1Connection lent = connection;
        if (lent == null) {
            rethrow(cancellation() != null ? cancellation() : failure);
            LockSupport.park(this);
            return;
        }
        if (lent.proceed() || hasNews() || cancellation() != null) {
            return;
        }
        try {
            interruption.await(lent, until);
        } catch (IOException e) {
            cancel(new IOException("Could not wait for " + head().origin() + ": " + e.getMessage(), e));
        }
    }

    private static void rethrow(@Nullable Throwable cause) throws IOException {
        if (cause != null) {
            throw Failures.toThrow(cause);
        }
    }

    @Override
    public void cancel(Throwable cause) {
        super.cancel(cause);
        giveUpConnection();
    }

    /** With an {@link IOException}, if there is memory for one. */
    void cancel(String reason) {
        try {
            cancel(new IOException(reason));
        } catch (OutOfMemoryError e) {
            cancel(e);
        }
    }

    /** For a cancel that comes while the thread that holds the lock is known to be in a wait. */
    void cancelBlocked(Throwable cause) {
        super.cancel(cause);
        interruptWait();
    }

    /** Has a cancelled exchange give its connection up: here if the lock is free, and otherwise by its holder. */
    private void giveUpConnection() {
        if (lock.isHeldByCurrentThread() || !lock.tryLock()) {
            interruptWait();
            return;
        }
        try {
            Http1Connection lent = connection;
            if (lent != null) {
                lent.proceed();
            }
        } finally {
            lock.unlock();
        }
        if (connection != null) {
            giveUpConnection();
        }
    }

    private void interruptWait() {
        Http1Connection lent = connection;
        if (lent != null) {
            lent.interrupt(this);
        }
        unpark();
    }

    @Override
    public void onLent(Http1Connection lent) {
        connection = lent;
        if (cancellation() != null) {
            giveUpConnection();
        } else {
            unpark();
        }
    }

    @Override
    public void onReturned() {
        connection = null;
    }

    @Override
    public void unpark() {
        Thread thread = waiter;
        if (thread != Thread.currentThread()) {
            LockSupport.unpark(thread);
        }
    }

    @Override
    public RequestBody body() {
        return body;
    }

    @Override
    public boolean isFullDuplex() {
        return false;
    }

    @Override
    public ReaderState readerState() {
        return response != null && buffer.hasData() ? ReaderState.BUSY : ReaderState.WAITING;
    }

    @Override
    public void onHead(SdkHttpFullResponse.Builder head) {
        response = head;
    }

    @Override
    public void onData(ByteBuffer data) {
        buffer.add(data);
    }

    @Override
    public void onEnd() {
        state = State.RECEIVED;
    }

    @Override
    public void deliver() {
        // The reading thread looks for itself.
    }

    @Override
    public void fail(Throwable cause) {
        failure = cause;
        unpark();
    }

    @Override
    public long bytesDelivered() {
        return delivered;
    }
}
