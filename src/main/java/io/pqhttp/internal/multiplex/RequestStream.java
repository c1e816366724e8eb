package io.pqhttp.internal.multiplex;

import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.exchange.Upload;
import io.pqhttp.internal.exchange.Watchdog;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.settings.Timeouts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpFullResponse;

/** One exchange on a connection that has many. It belongs to the connection's owner, but for {@link #attend}. */
public abstract class RequestStream implements Exchange.Carrier, IntSupplier {
    /** How much of a body is queued in the session at a time. */
    protected static final int PIECE = 64 * 1024;
    /** A stream that the server refuses can be sent again until this much has gone: above the usual first window. */
    protected static final int KEEP_LIMIT = 1024 * 1024 + 2 * PIECE;

    protected final Exchange exchange;
    protected final Upload upload;
    /** Bytes in the session that flow control or the socket is keeping back. */
    protected int queued;

    /** Whether it is in the connection's queue of streams that want attention. */
    final AtomicBoolean noticed = new AtomicBoolean();

    boolean ended;
    /** Whether it is in the connection's list of streams with something to deliver. */
    boolean touched;

    private final Watchdog watchdog;
    private SdkHttpFullResponse.@Nullable Builder response;
    private boolean answered;

    @SuppressWarnings("this-escape") // The watchdog only keeps it.
    protected RequestStream(Exchange exchange, Timeouts timeouts) {
        this.exchange = exchange;
        upload = new Upload(exchange);
        watchdog = new Watchdog(timeouts, exchange.head().origin(), this);
    }

    /** Whether the session has been given any of the request. */
    protected abstract boolean isStarted();

    /** Moves what it can to and from the session, and returns whether to come back without waiting for anything. */
    protected abstract boolean pump() throws IOException;

    /** Asks the session for the value of {@link #queued}. */
    protected abstract int backlog() throws NativeException;

    /** Whether to queue more of the body. */
    protected abstract boolean hasRoom();

    /** Whether the upload waits for the peer. */
    protected boolean isBlocked() {
        return queued > 0;
    }

    /** Comes after the session has sent, and returns whether any of this stream went. */
    final boolean afterSending() throws NativeException {
        int before = queued;
        queued = backlog();
        watchdog.moved(before - queued);
        return queued < before;
    }

    public final boolean isAnswered() {
        return answered;
    }

    public final boolean isEnded() {
        return ended;
    }

    /** Whether the request has gone out whole, so that the end of the response closes the stream. */
    public final boolean isAllSent() {
        return upload.is(Upload.State.DONE) && queued == 0;
    }

    /** For a field whose syntax has been checked. */
    public final void onField(String name, String value) {
        watchdog.moved(name.length() + value.length());
        if (name.equals(":status")) {
            response = SdkHttpFullResponse.builder().statusCode(Integer.parseInt(value));
        } else if (response != null) {
            response.appendHeader(name, value);
        }
    }

    /** Trailers have no status, and so are dropped. */
    public final void onFieldsEnd() {
        SdkHttpFullResponse.Builder complete = response;
        response = null;
        if (complete == null || (complete.statusCode() < 200 && complete.statusCode() != 100)) {
            return;
        }
        if (upload.onStatus(complete.statusCode())) {
            attend(exchange);
        }
        if (complete.statusCode() >= 200) {
            answered = true;
            exchange.onHead(complete);
        }
    }

    public final void onData(ByteBuffer data) {
        if (data.hasRemaining()) {
            watchdog.moved(data.remaining());
            exchange.onData(data);
        }
    }

    /** Throws on a timeout, and otherwise returns when to come back. */
    final long checkTime(long now) throws IOException {
        return watchdog.check(exchange, upload, isBlocked() && !upload.is(Upload.State.ABANDONED), now);
    }

    /** A stream has no backlog in the kernel: its window shows how the peer reads. */
    @Override
    public final int getAsInt() {
        return 0;
    }
}
