package io.pqhttp.internal.http2;

import io.pqhttp.internal.config.Timeouts;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.exchange.RequestBody;
import io.pqhttp.internal.exchange.Watchdog;
import io.pqhttp.internal.jni.Http2Session;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.jni.Scratch;
import io.pqhttp.internal.loop.Clock;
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

    private enum Upload {
        HEAD,
        AWAITING_CONTINUE,
        BODY,
        DONE,
        ABANDONED
    }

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
    private Upload upload = Upload.HEAD;
    private long continueDeadline = Clock.NEVER;
    private int queued;
    private long consumed;
    private SdkHttpFullResponse.@Nullable Builder response;
    private boolean answered;

    Http2Stream(Exchange exchange, Http2Connection connection, Http2Session session, Timeouts timeouts) {
        this.exchange = exchange;
        this.connection = connection;
        this.session = session;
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
        return upload == Upload.DONE && !hasQueued();
    }

    /** Gives the session what there is to send, and returns whether to come back without waiting for anything. */
    boolean pump() throws IOException {
        long delivered = exchange.bytesDelivered();
        if (delivered > consumed) {
            session.consume(id, (int) (delivered - consumed));
            consumed = delivered;
        }
        if (upload == Upload.AWAITING_CONTINUE && Clock.now() >= continueDeadline) {
            onContinue();
        }
        if (hasQueued() || (upload != Upload.HEAD && upload != Upload.BODY)) {
            return false;
        }
        RequestBody body = exchange.body();
        boolean expecting = upload == Upload.HEAD && exchange.head().expectsContinue();
        boolean more = !(expecting && body.isFramingKnown()) && body.fill();
        if (body.isFramingKnown()) {
            ByteBuffer out = Scratch.borrow();
            try {
                if (upload == Upload.HEAD) {
                    sendHead(out, body, expecting);
                }
                if (upload == Upload.BODY) {
                    sendBody(out.clear(), body);
                }
            } finally {
                Scratch.giveBack(out);
            }
        }
        return more;
    }

    private void sendHead(ByteBuffer out, RequestBody body, boolean expecting) throws NativeException {
        long length = body.framedLength();
        FieldEncoder.put(out, exchange.head(), length);
        id = session.request(out, length != 0);
        connection.register(this);
        upload = length == 0 ? Upload.DONE : Upload.BODY;
        if (expecting && length != 0) {
            upload = Upload.AWAITING_CONTINUE;
            continueDeadline = Clock.now() + Watchdog.CONTINUE_WAIT;
        }
    }

    private void sendBody(ByteBuffer out, RequestBody body) throws NativeException {
        queued = (int) Math.min(body.available(), PIECE);
        body.transfer(out, queued, KEEP_LIMIT);
        if (body.isAllTaken()) {
            upload = Upload.DONE;
        }
        if (queued > 0 || upload == Upload.DONE) {
            session.write(id, out, upload == Upload.DONE);
        }
    }

    private void onContinue() {
        if (upload == Upload.AWAITING_CONTINUE) {
            upload = Upload.BODY;
            continueDeadline = Clock.NEVER;
            connection.notice(this);
        }
    }

    /** nghttp2 has checked the syntax, and that a block starts with a three-digit status. */
    void onField(String name, String value) {
        watchdog.moved(name.length() + value.length());
        if (answered) {
            return;
        }
        if (response == null) {
            response = SdkHttpFullResponse.builder().statusCode(Integer.parseInt(value));
        } else {
            response.appendHeader(name, value);
        }
    }

    void onFieldsEnd() {
        SdkHttpFullResponse.Builder complete = response;
        response = null;
        if (complete == null || (complete.statusCode() < 200 && complete.statusCode() != 100)) {
            return;
        }
        if (complete.statusCode() >= 300 && upload != Upload.DONE) {
            upload = Upload.ABANDONED;
        }
        onContinue();
        if (complete.statusCode() >= 200) {
            answered = true;
            exchange.body().forget();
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
        boolean uploading = upload == Upload.HEAD || upload == Upload.BODY;
        boolean blocked = hasQueued() && upload != Upload.ABANDONED;
        if (upload == Upload.AWAITING_CONTINUE) {
            return continueDeadline;
        }
        long deadline = watchdog.check(Watchdog.waitOf(exchange, uploading, blocked), now);
        return uploading && !blocked ? Math.min(deadline, exchange.body().deadline()) : deadline;
    }

    /** A stream has no backlog of its own: its window shows how the peer reads. */
    @Override
    public int getAsInt() {
        return 0;
    }
}
