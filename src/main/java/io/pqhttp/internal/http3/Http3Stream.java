package io.pqhttp.internal.http3;

import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.exchange.RequestBody;
import io.pqhttp.internal.exchange.Upload;
import io.pqhttp.internal.io.Scratch;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.jni.QuicSession;
import io.pqhttp.internal.jni.Status;
import io.pqhttp.internal.multiplex.RequestFields;
import io.pqhttp.internal.multiplex.RequestStream;
import io.pqhttp.internal.settings.Settings;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import software.amazon.awssdk.http.SdkHttpMethod;

/** A request and its response on one QUIC stream. */
final class Http3Stream extends RequestStream implements ResponseParser.Listener {
    long id = -1;

    private final Http3Connection connection;
    private final QuicSession session;
    private final int readAhead;
    private final ResponseParser parser;

    Http3Stream(Exchange exchange, Http3Connection connection, QuicSession session, Settings settings) {
        super(exchange, settings.timeouts());
        this.connection = connection;
        this.session = session;
        readAhead = settings.readSize();
        parser = new ResponseParser(exchange.head().method() == SdkHttpMethod.HEAD, this);
    }

    @Override
    public void attend(Exchange ignored) {
        connection.notice(this);
    }

    @Override
    protected boolean isStarted() {
        return id >= 0;
    }

    @Override
    protected int backlog() throws NativeException {
        int backlog = session.backlog(id);
        if (backlog == QuicSession.RESET) {
            upload.abandon();
        }
        return Math.max(backlog, 0);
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
        long room = readAhead - (parser.received() - exchange.bytesDelivered());
        boolean unread = isStarted() && room > 0 && read((int) room);
        return !isEnded() && (write() || unread);
    }

    private boolean write() throws IOException {
        if (!hasRoom() || !upload.isOpen()) {
            return false;
        }
        boolean more = upload.fill();
        if (!isStarted() && !(upload.isHeadReady() && connection.open(this))) {
            return more && !upload.isHeadReady();
        }
        boolean first = upload.isHeadReady();
        ByteBuffer out = Scratch.borrow();
        try {
            if (first) {
                putHead(out, upload.takeHead());
            }
            if (upload.is(Upload.State.BODY)) {
                putBody(out, exchange.body());
            }
            boolean last = upload.is(Upload.State.DONE);
            queued += out.position();
            if ((out.position() > 0 || last) && !session.write(id, out, last)) {
                upload.abandon();
            }
        } finally {
            Scratch.giveBack(out);
        }
        // The first read is what has the session tell us of the response.
        return more || (first && read(readAhead));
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
            for (int left = budget; left > 0; ) {
                int count = session.read(id, in, Math.min(left, Scratch.SIZE));
                if (count < 0) {
                    onStop(count);
                    return false;
                }
                left -= count;
                connection.touch(this);
                parser.parse(in);
            }
            return true;
        } catch (ProtocolException e) {
            throw connection.broken("" + e.getMessage());
        } finally {
            Scratch.giveBack(in);
        }
    }

    private void onStop(int status) throws IOException {
        if (status == Status.END) {
            parser.finish();
            connection.touch(this);
            connection.complete(this);
        } else if (status == QuicSession.RESET) {
            long code = session.resetCode();
            if (code != Wire.REQUEST_REJECTED || isAnswered()) {
                throw connection.broken("its stream was reset with " + Wire.errorName(code));
            }
            connection.requeue(this);
        }
    }
}
