package io.pqhttp.internal.http3;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.engine.Scratch;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.engine.jni.QuicSession;
import io.pqhttp.internal.engine.jni.Status;
import io.pqhttp.internal.exchange.RequestBody;
import io.pqhttp.internal.exchange.Upload;
import io.pqhttp.internal.multiplex.RequestFields;
import io.pqhttp.internal.multiplex.RequestStream;
import io.pqhttp.internal.pool.Lease;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.transport.Route;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** A request and its response on one QUIC stream. */
final class Http3Stream extends RequestStream {
    /** Negative until the server has allowed a stream. */
    long id = -1;

    private final Http3Connection connection;
    private final QuicSession session;
    private final Clock clock;
    private final Route route;
    private final Settings settings;
    private final ResponseParser parser = new ResponseParser(response);
    /** Of the server's STOP_SENDING. */
    private long stopCode;

    private long sentAt;
    /** How long the response's head took. */
    private long waited = Clock.NEVER;

    Http3Stream(
            Lease lease, Http3Connection connection, QuicSession session, Clock clock, Route route, Settings settings) {
        super(lease, connection, clock, settings.timeouts());
        this.connection = connection;
        this.session = session;
        this.clock = clock;
        this.route = route;
        this.settings = settings;
    }

    @Override
    protected void removeFromSession(boolean whole) {
        connection.unregister(this);
        // A server may refuse a head that is larger than its window, and never let the rest out.
        session.remove(id, whole && queued == 0 ? QuicSession.NO_RESET : Wire.REQUEST_CANCELLED);
    }

    /** A response that had come whole, and waits for its reader, outlives the connection. */
    @Override
    protected void onConnectionLost() {
        long window = connection.streamWindow();
        try {
            if (isStarted() && !isEnded()) {
                read((int) Math.min(2 * window, Integer.MAX_VALUE));
            }
        } catch (IOException notWhole) {
            // It fails with the connection.
        }
    }

    @Override
    protected boolean isStarted() {
        return id >= 0;
    }

    @Override
    protected int backlog() throws TransportException {
        int backlog = session.backlog(id);
        if (backlog == QuicSession.RESET) {
            onStopSending();
        }
        return Math.max(backlog, 0);
    }

    /** RFC 9114 section 4.1 has NO_ERROR mean "no more". quic-go says it with REQUEST_CANCELLED too. */
    private void onStopSending() {
        if (upload.isGivenUp()) {
            return;
        }
        stopCode = session.resetCode();
        if (stopCode == Wire.NO_ERROR || stopCode == Wire.REQUEST_CANCELLED) {
            upload.decline();
        } else {
            upload.onWriteFailure();
            signal();
        }
    }

    /** Unlike the kernel, nothing would send a lost packet again once the client has closed. */
    @Override
    protected boolean hasArrived() throws TransportException {
        return session.isDelivered(id);
    }

    /** Before the queue is empty, or congestion control would see a sender with nothing to say. */
    @Override
    protected boolean hasRoom() {
        return queued <= PIECE;
    }

    @Override
    protected boolean isBlocked() {
        return queued > 0 || upload.isHeadReady();
    }

    /** Reads first, since the response may end the upload. */
    @Override
    protected boolean pump() throws IOException {
        long room = settings.readSize() - (response.received() - bytesTaken());
        boolean unread = isStarted() && room > 0 && read((int) room);
        if (isAnswered() && exchange.head().isSafe()) {
            waited = waited == Clock.NEVER ? clock.now() - sentAt : waited;
            connection.onDownload(waited, response.received());
        }
        boolean more = !isEnded() && (write() || unread);
        if (isStarted() && !isEnded() && (upload.hasResponseEnded() || upload.withholdsResponse())) {
            // The session signals this stream when the server stops the upload, or acknowledges the last of it.
            afterSending();
            if (upload.isOpen() || queued > 0) {
                // Later, the acknowledgement may just be a packet behind the response.
                upload.afterArrivalCheck();
            }
            connection.completeIfDone(this);
            if (upload.is(Upload.State.FAILED)) {
                throw new IOException(route.origin() + " answered, but did not take the whole request: it stopped the"
                        + " upload with " + Wire.errorName(stopCode));
            }
        }
        return more;
    }

    private boolean write() throws IOException {
        if (!hasRoom() || !upload.isOpen()) {
            return false;
        }
        boolean more = upload.fill();
        if (!isStarted() && !(upload.isHeadReady() && connection.openStream(this))) {
            return more && !upload.isHeadReady();
        }
        boolean first = upload.isHeadReady();
        ByteBuffer out = Scratch.borrow();
        try {
            if (first) {
                sentAt = clock.now();
                putHead(out, upload.takeHead());
            }
            if (upload.is(Upload.State.BODY)) {
                putBody(out, exchange.body());
            }
            boolean last = !upload.isOpen();
            queued += out.position();
            if ((out.position() > 0 || last) && !session.write(id, out, last)) {
                onStopSending();
            }
        } finally {
            Scratch.giveBack(out);
        }
        // The first read is what has the session tell us of the response.
        return more || (first && read(settings.readSize()));
    }

    private void putHead(ByteBuffer out, long length) {
        int start = out.put((byte) Wire.HEADERS).putInt(0).position();
        Qpack.putPrefix(out);
        RequestFields.forEach(exchange.head(), length, (name, value) -> Qpack.put(out, name, value));
        out.putInt(start - Integer.BYTES, Wire.fourBytes(out.position() - start));
    }

    private void putBody(ByteBuffer out, RequestBody body) {
        int size = (int) Math.min(body.available(), Math.min(PIECE, out.remaining() - 1 - Integer.BYTES));
        if (size > 0) {
            body.transfer(out.put((byte) Wire.DATA).putInt(Wire.fourBytes(size)), size, KEEP_LIMIT);
        }
        upload.afterPiece();
    }

    /** Takes up to {@code budget} bytes of the stream, and returns whether it may have more. */
    boolean read(int budget) throws IOException {
        ByteBuffer in = Scratch.borrow();
        try {
            for (int left = budget; left > 0 && !upload.hasResponseEnded(); ) {
                int count = session.read(id, in, Math.min(left, Scratch.SIZE));
                if (count < 0) {
                    onStop(count);
                    return false;
                }
                left -= count;
                connection.addPendingDelivery(this);
                parser.parse(in);
            }
            return !upload.hasResponseEnded();
        } catch (ProtocolException e) {
            throw route.brokenResponse(e);
        } finally {
            Scratch.giveBack(in);
        }
    }

    private void onStop(int status) throws IOException {
        if (status == Status.END) {
            parser.finish();
            afterSending();
            onResponseEnd();
            connection.completeIfDone(this);
        } else if (status == QuicSession.RESET) {
            long code = session.resetCode();
            if (code != Wire.REQUEST_REJECTED || isAnswered()) {
                throw new ProtocolException("its stream was reset with " + Wire.errorName(code));
            }
            connection.onRefused(this);
        }
    }
}
