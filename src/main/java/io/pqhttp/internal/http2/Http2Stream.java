package io.pqhttp.internal.http2;

import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.exchange.RequestBody;
import io.pqhttp.internal.exchange.Upload;
import io.pqhttp.internal.io.Scratch;
import io.pqhttp.internal.jni.Http2Session;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.multiplex.RequestFields;
import io.pqhttp.internal.multiplex.RequestStream;
import io.pqhttp.internal.settings.Timeouts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A request's way into an nghttp2 session. Its response comes through the connection. */
final class Http2Stream extends RequestStream {
    int id;
    /** Whether nghttp2 has closed it. */
    boolean closedBySession;

    @Nullable
    String violation;

    private final Http2Connection connection;
    private final Http2Session session;
    private long consumed;

    Http2Stream(Exchange exchange, Http2Connection connection, Http2Session session, Timeouts timeouts) {
        super(exchange, timeouts);
        this.connection = connection;
        this.session = session;
    }

    @Override
    public void attend(Exchange ignored) {
        connection.notice(this);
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
        long delivered = exchange.bytesDelivered();
        if (delivered > consumed) {
            session.consume(id, (int) (delivered - consumed));
            consumed = delivered;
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

    /** nghttp2 lowers the case of the name. */
    private static void put(ByteBuffer out, String name, String value) {
        byte[] nameBytes = name.getBytes(StandardCharsets.ISO_8859_1);
        byte[] valueBytes = value.getBytes(StandardCharsets.UTF_8);
        out.putInt(nameBytes.length).put(nameBytes).putInt(valueBytes.length).put(valueBytes);
    }

    private void sendBody(ByteBuffer out, RequestBody body) throws NativeException {
        queued = (int) Math.min(body.available(), PIECE);
        body.transfer(out, queued, KEEP_LIMIT);
        boolean last = upload.afterPiece();
        if (queued > 0 || last) {
            session.write(id, out, last);
        }
    }
}
