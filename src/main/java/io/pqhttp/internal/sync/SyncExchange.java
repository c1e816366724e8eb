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
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpFullResponse;

/**
 * An exchange that its caller drives. It owns its connection from the lease to the end of the response, and whichever
 * thread holds {@link #driver} acts for it: the caller, a reader of the body, or one that cancels while neither is
 * there.
 */
final class SyncExchange extends Exchange implements Borrower {
    /** A body that is closed early is read on for this long and this far, in case that saves the connection. */
    private static final long DRAIN_TIME = 20 * Clock.MILLISECOND;

    private static final int DRAIN_BYTES = 256 * 1024;

    private final ReentrantLock driver = new ReentrantLock();
    private final StreamBody body;
    private final ResponseBuffer buffer = new ResponseBuffer();
    private final Interruption interruption = new Interruption(this);
    private volatile @Nullable Http1Connection connection;
    private volatile @Nullable Thread waiter;
    private volatile @Nullable Throwable failure;
    private SdkHttpFullResponse.@Nullable Builder response;
    private boolean received;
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
            while (response == null) {
                work(Clock.NEVER);
            }
            return response;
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
            while (!buffer.hasData() && !received) {
                work(Clock.NEVER);
            }
            int count = buffer.take();
            delivered += count;
            return count > 0 ? count : -1;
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
        if (!driver.isHeldByCurrentThread() && driver.tryLock()) {
            try {
                begin();
                if (drain()) {
                    return;
                }
            } finally {
                leave();
            }
        }
        cancel(new IOException("The response body is closed"));
    }

    private boolean drain() {
        long until = Clock.SYSTEM.now() + DRAIN_TIME;
        try {
            for (int bytes = 0; !received && bytes < DRAIN_BYTES && Clock.SYSTEM.now() < until; bytes += buffer.size()) {
                buffer.discard();
                work(until);
            }
            return received;
        } catch (IOException | RuntimeException e) {
            return false;
        }
    }

    private void enter() {
        driver.lock();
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
        driver.unlock();
        if (cancellation() != null) {
            letGo();
        }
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
        boolean hadHead = response != null;
        if (lent.proceed() || buffer.hasData() || hadHead != (response != null) || cancellation() != null) {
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
        letGo();
    }

    /** For a cancel that comes while the driver is known to be in a wait. */
    void cancelBlocked(Throwable cause) {
        super.cancel(cause);
        wakeDriver();
    }

    /** Has a cancelled exchange give its connection up: here if nobody is driving, and otherwise by the driver. */
    private void letGo() {
        if (driver.isHeldByCurrentThread() || !driver.tryLock()) {
            wakeDriver();
            return;
        }
        try {
            Http1Connection lent = connection;
            if (lent != null) {
                lent.proceed();
            }
        } finally {
            driver.unlock();
        }
        if (connection != null) {
            letGo();
        }
    }

    private void wakeDriver() {
        Http1Connection lent = connection;
        if (lent != null) {
            lent.interrupt(this);
        }
        alert();
    }

    @Override
    public void onLent(Http1Connection lent) {
        connection = lent;
        if (cancellation() != null) {
            letGo();
        } else {
            alert();
        }
    }

    @Override
    public void onReturned() {
        connection = null;
    }

    @Override
    public void alert() {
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
    public Appetite appetite() {
        return buffer.hasData() ? Appetite.FULL : Appetite.HUNGRY;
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
        received = true;
    }

    @Override
    public void deliver() {
        // The driver looks for itself.
    }

    @Override
    public void fail(Throwable cause) {
        failure = cause;
        alert();
    }

    @Override
    public long bytesDelivered() {
        return delivered;
    }
}
