package io.pqhttp.internal.multiplex;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.IntrusiveList;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.exchange.Fields;
import io.pqhttp.internal.exchange.Upload;
import io.pqhttp.internal.exchange.Watchdog;
import io.pqhttp.internal.loop.Signalable;
import io.pqhttp.internal.pool.Lease;
import io.pqhttp.internal.settings.Timeouts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpFullResponse;
import software.amazon.awssdk.http.SdkHttpMethod;

/** One exchange on a connection that has many. It belongs to the connection's owner, but for {@link #signal}. */
public abstract class RequestStream extends IntrusiveList.Node<RequestStream>
        implements Signalable, ResponseChecker.Listener {
    /** How much of a body is queued in the session at a time. */
    protected static final int PIECE = 64 * 1024;
    /** A stream that the server refuses can be sent again until this much has gone: above the usual first window. */
    protected static final int KEEP_LIMIT = 1024 * 1024 + 2 * PIECE;

    protected final Exchange exchange;
    protected final Upload upload;
    protected final ResponseChecker response;
    /** Bytes of the request that flow control or the socket is keeping back. */
    protected int queued;

    final Lease lease;
    final Watchdog watchdog;
    /** Set when its lease has ended, or has moved to another connection. */
    boolean ended;
    /** Whether it is in the connection's list of streams with something for the user. */
    boolean hasPendingDelivery;

    private final MultiplexedConnection connection;
    private SdkHttpFullResponse.@Nullable Builder head;

    @SuppressWarnings("this-escape") // The checker only keeps it.
    protected RequestStream(Lease lease, MultiplexedConnection connection, Clock clock, Timeouts timeouts) {
        this.lease = lease;
        this.connection = connection;
        exchange = lease.exchange();
        upload = new Upload(exchange, clock);
        // A stream has no backlog in the kernel: its window shows how the peer reads.
        watchdog = new Watchdog(timeouts, exchange.head().origin(), () -> 0);
        response = new ResponseChecker(exchange.head().method() == SdkHttpMethod.HEAD, this);
    }

    /** Whether the session has been given any of the request. */
    protected abstract boolean isStarted();

    /** Moves what it can to and from the session, and returns whether to come back without waiting for anything. */
    protected abstract boolean pump() throws IOException;

    /** Asks the session for the value of {@link #queued}. */
    protected abstract int backlog() throws TransportException;

    /** Whether to queue more of the body. */
    protected abstract boolean hasRoom();

    /** The stream is over, and the session is still open. If {@code whole}, both sides have written all of it. */
    protected abstract void removeFromSession(boolean whole) throws TransportException;

    /** The connection has gone away, and its session is about to be closed. */
    protected void onConnectionLost() {}

    /** For a request that is all written and no longer queued, and whose response has begun. */
    protected abstract boolean hasArrived() throws TransportException;

    /** The last of the request has just left our buffers. */
    protected void onFlushed() {}

    /** Whether the upload waits for the peer. */
    protected boolean isBlocked() {
        return queued > 0;
    }

    @Override
    public final void signal() {
        connection.signal(this);
    }

    public final boolean isAnswered() {
        return response.state() != ResponseChecker.State.HEAD;
    }

    public final boolean isEnded() {
        return ended;
    }

    /** How much of the response's body no longer counts against its window. */
    protected final long bytesTaken() {
        return upload.withholdsResponse() ? response.received() : exchange.bytesDelivered();
    }

    /** Comes when what the session has sent has left our buffers. */
    protected final void afterSending() throws TransportException {
        if (upload.withholdsResponse()) {
            connection.addPendingDelivery(this);
        }
        int before = queued;
        queued = backlog();
        watchdog.moved(before - queued);
        if (queued == 0 && upload.is(Upload.State.WRITTEN)) {
            onFlushed();
        }
        checkArrival();
        if (queued < before && hasRoom() && upload.isOpen()) {
            signal();
        }
    }

    protected final void checkArrival() throws TransportException {
        if (queued == 0 && upload.awaitsAcknowledgement() && hasArrived()) {
            upload.onArrived();
        }
    }

    /** The response is whole. */
    protected final void onResponseEnd() throws TransportException {
        upload.onResponseEnd();
        checkArrival();
    }

    @Override
    public final void onField(String name, String value) {
        watchdog.moved(name.length() + value.length());
        if (head == null) {
            head = SdkHttpFullResponse.builder().statusCode(Integer.parseInt(value));
        } else {
            head.appendHeader(Fields.decodeValue(name), Fields.decodeValue(value));
        }
    }

    @Override
    public final void onFieldsEnd() {
        SdkHttpFullResponse.Builder complete = Objects.requireNonNull(head);
        head = null;
        int status = complete.statusCode();
        if ((status == 100 || status >= 200) && upload.onStatus(status)) {
            signal();
        }
        if (status >= 200) {
            upload.onHead(complete);
        }
    }

    @Override
    public final void onData(ByteBuffer data) {
        if (data.hasRemaining()) {
            watchdog.moved(data.remaining());
            upload.onData(data);
        }
    }

    /** Throws on a timeout, and otherwise returns when to come back. */
    final long checkTime(long now) throws IOException {
        return watchdog.check(exchange, upload, isBlocked(), now);
    }
}
