package io.pqhttp.internal.http2;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.engine.Http2Session;
import io.pqhttp.internal.engine.Scratch;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.exchange.Fields;
import io.pqhttp.internal.exchange.RequestBody;
import io.pqhttp.internal.exchange.Upload;
import io.pqhttp.internal.multiplex.RequestFields;
import io.pqhttp.internal.multiplex.RequestStream;
import io.pqhttp.internal.pool.Lease;
import io.pqhttp.internal.settings.Timeouts;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A request and its response on one stream of a session. */
final class Http2Stream extends RequestStream {
    /** Zero until the session has the request. */
    int id;

    private final Http2Connection connection;
    private final Http2Session session;
    private final Clock clock;
    private final ReceiveWindows.Window window;
    private boolean closedBySession;
    private @Nullable String violation;
    private long startedAt;
    /** Where the request ends among the bytes that the connection has sent, once all of it has been. */
    private long endPosition = Long.MAX_VALUE;

    /** The number of the ping that was sent behind the request, or zero. */
    private long receipt;

    Http2Stream(Lease lease, Http2Connection connection, Http2Session session, Clock clock, Timeouts timeouts) {
        super(lease, connection, clock, timeouts);
        this.connection = connection;
        this.session = session;
        this.clock = clock;
        window = connection.windows.new Window();
    }

    /** The DATA events point into {@code input}. */
    void onEvent(EventLog event, ByteBuffer input) throws ProtocolException, TransportException {
        switch (event.type) {
            case Http2Session.FIELD -> response.onField(event.firstText(), event.secondText());
            case Http2Session.FIELDS_END -> {
                if (!isAnswered()) {
                    long now = clock.now();
                    window.open(now - startedAt, now);
                }
                response.onFieldsEnd();
                checkArrival();
                upload.afterArrivalCheck();
            }
            case Http2Session.DATA -> response.onData(event.dataIn(input));
            case Http2Session.RESPONSE_END -> {
                response.onEnd();
                onResponseEnd();
            }
            case Http2Session.OVERSIZE -> {
                closedBySession = true;
                throw Fields.oversize();
            }
            case Http2Session.VIOLATION -> violation = event.firstText();
            default -> onClosed(event);
        }
        connection.completeIfDone(this);
        if (upload.withholdsResponse()) {
            // No reader is there yet to have the window reopened.
            signal();
        }
    }

    private void onClosed(EventLog event) throws ProtocolException {
        closedBySession = true;
        if (event.errorCode() == EventLog.REFUSED_STREAM && !isAnswered()) {
            connection.onRefused(this);
        } else if (event.errorCode() != EventLog.NO_ERROR || !upload.hasResponseEnded()) {
            throw new ProtocolException(
                    violation != null ? violation : "its stream was reset with " + event.errorName());
        } else if (!event.wasAllSent()) {
            // A reset with NO_ERROR after a whole response asks for no more (RFC 9113 section 8.1).
            upload.decline();
        }
    }

    @Override
    protected void removeFromSession(boolean whole) throws TransportException {
        connection.unregister(this);
        window.close(response.received() - exchange.bytesDelivered(), exchange::whenBodyDropped);
        if (!whole && !closedBySession) {
            session.cancel(id);
        }
    }

    @Override
    protected void onFlushed() {
        if (endPosition == Long.MAX_VALUE) {
            endPosition = upload.isLarge() ? connection.bytesSent() : 0;
        }
    }

    @Override
    protected boolean hasArrived() throws TransportException {
        if (endPosition == 0) {
            return true;
        }
        if (endPosition == Long.MAX_VALUE) {
            return false;
        }
        if (!upload.wasAnsweredFirst() || connection.seesAcknowledgements()) {
            return connection.acknowledged() >= endPosition;
        }
        receipt = receipt == 0 ? connection.sendPing() : receipt;
        return connection.hasAnswered(receipt);
    }

    @Override
    protected boolean isStarted() {
        return id != 0;
    }

    @Override
    protected int backlog() {
        return session.queued(id);
    }

    @Override
    protected boolean hasRoom() {
        return queued == 0;
    }

    @Override
    protected boolean pump() throws IOException {
        long delivered = bytesTaken();
        if (window.isDue(delivered) && !upload.hasResponseEnded()) {
            int credit = window.credit(response.received(), delivered, clock.now());
            if (credit > 0) {
                session.consume(id, credit);
            }
        }
        if (!hasRoom() || !upload.isOpen()) {
            return false;
        }
        boolean more = upload.fill();
        ByteBuffer out = Scratch.borrow();
        try {
            if (upload.isHeadReady()) {
                long length = upload.takeHead();
                RequestFields.forEach(exchange.head(), length, (name, value) -> put(out, name, value));
                id = session.request(out, length != 0);
                startedAt = clock.now();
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

    /** The session lowers the case of the name. */
    private static void put(ByteBuffer out, String name, String value) {
        byte[] nameBytes = name.getBytes(StandardCharsets.ISO_8859_1);
        byte[] valueBytes = value.getBytes(StandardCharsets.UTF_8);
        out.putInt(nameBytes.length).put(nameBytes).putInt(valueBytes.length).put(valueBytes);
    }

    private void sendBody(ByteBuffer out, RequestBody body) throws TransportException {
        queued = (int) Math.min(body.available(), PIECE);
        body.transfer(out, queued, KEEP_LIMIT);
        boolean last = upload.afterPiece();
        if (queued > 0 || last) {
            session.write(id, out, last);
        }
    }
}
