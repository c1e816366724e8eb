package io.pqhttp.internal.http2;

import io.pqhttp.internal.config.Timeouts;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.exchange.RequestBody;
import io.pqhttp.internal.exchange.Upload;
import io.pqhttp.internal.exchange.Watchdog;
import io.pqhttp.internal.jni.Http2Session;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.jni.Scratch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpFullResponse;

/** One exchange on an HTTP/2 connection. It belongs to the connection's owner, but for {@link #attend}. */
final class Http2Stream implements Exchange.Carrier, IntSupplier {
    /** What is queued in the session at a time. */
    private static final int PIECE = 64 * 1024;
    /** A stream that the server refuses can be sent again until this much has gone: above the usual first window. */
    private static final int KEEP_LIMIT = 1024 * 1024 + 2 * PIECE;

    /** Whether it is in the connection's queue of streams that want attention. */
    final AtomicBoolean noticed = new AtomicBoolean();

    final Exchange exchange;
    int id;
    boolean ended;
    /** Whether it is in the connection's list of streams with something to deliver. */
    boolean touched;

    @Nullable
    String violation;

    private final Http2Connection connection;
    private final Http2Session session;
    private final Watchdog watchdog;
    private final Upload upload;
    private int queued;
    private long consumed;
    private SdkHttpFullResponse.@Nullable Builder response;
    private boolean answered;

    Http2Stream(Exchange exchange, Http2Connection connection, Http2Session session, Timeouts timeouts) {
        this.exchange = exchange;
        this.connection = connection;
        this.session = session;
        upload = new Upload(exchange);
        watchdog = new Watchdog(timeouts, exchange.head().origin(), this);
    }

    @Override
    public void attend(Exchange ignored) {
        connection.notice(this);
    }

    boolean isAnswered() {
        return answered;
    }

    /** Whether the session holds body bytes of this stream that flow control or the socket is keeping back. */
    boolean hasQueued() {
        if (queued > 0) {
            int now = session.queued(id);
            watchdog.moved(queued - now);
            queued = now;
        }
        return queued > 0;
    }

    /** Whether the request has gone out whole, so that the end of the response closes the stream. */
    boolean isAllSent() {
        return upload.is(Upload.State.DONE) && !hasQueued();
    }

    /** Gives the session what there is to send, and returns whether to come back without waiting for anything. */
    boolean pump() throws IOException {
        long delivered = exchange.bytesDelivered();
        if (delivered > consumed) {
            session.consume(id, (int) (delivered - consumed));
            consumed = delivered;
        }
        if (hasQueued() || !upload.isOpen()) {
            return false;
        }
        boolean more = upload.fill();
        ByteBuffer out = Scratch.borrow();
        try {
            if (upload.isHeadReady()) {
                long length = upload.takeHead();
                FieldEncoder.put(out, exchange.head(), length);
                id = session.request(out, length != 0);
                connection.register(this);
            }
            if (upload.is(Upload.State.BODY)) {
                sendBody(out.clear(), exchange.body());
            }
        } finally {
            Scratch.giveBack(out);
        }
        return more;
    }

    private void sendBody(ByteBuffer out, RequestBody body) throws NativeException {
        queued = (int) Math.min(body.available(), PIECE);
        body.transfer(out, queued, KEEP_LIMIT);
        boolean last = upload.afterPiece();
        if (queued > 0 || last) {
            session.write(id, out, last);
        }
    }

    /** nghttp2 has checked each field's syntax. It refuses a block with no status only when that block has ended. */
    void onField(String name, String value) {
        watchdog.moved(name.length() + value.length());
        if (name.equals(":status")) {
            response = SdkHttpFullResponse.builder().statusCode(Integer.parseInt(value));
        } else if (response != null) {
            response.appendHeader(name, value);
        }
    }

    /** Trailers have no status, and so are dropped. */
    void onFieldsEnd() {
        SdkHttpFullResponse.Builder complete = response;
        response = null;
        if (complete == null || (complete.statusCode() < 200 && complete.statusCode() != 100)) {
            return;
        }
        if (upload.onStatus(complete.statusCode())) {
            connection.notice(this);
        }
        if (complete.statusCode() >= 200) {
            answered = true;
            exchange.onHead(complete);
        }
    }

    void onData(ByteBuffer data) {
        if (data.hasRemaining()) {
            watchdog.moved(data.remaining());
            exchange.onData(data);
        }
    }

    /** Throws on a timeout, and otherwise returns when to come back. */
    long checkTime(long now) throws IOException {
        return watchdog.check(exchange, upload, hasQueued() && !upload.is(Upload.State.ABANDONED), now);
    }

    /** A stream has no backlog of its own: its window shows how the peer reads. */
    @Override
    public int getAsInt() {
        return 0;
    }
}
