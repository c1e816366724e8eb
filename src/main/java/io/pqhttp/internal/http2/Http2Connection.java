package io.pqhttp.internal.http2;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.exchange.ExchangeMetrics;
import io.pqhttp.internal.exchange.Fields;
import io.pqhttp.internal.io.Poller;
import io.pqhttp.internal.io.Scratch;
import io.pqhttp.internal.jni.Http2Session;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.jni.Status;
import io.pqhttp.internal.multiplex.Multiplexer;
import io.pqhttp.internal.multiplex.Pinger;
import io.pqhttp.internal.pool.Slots;
import io.pqhttp.internal.settings.Http2Settings;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.transport.Link;
import io.pqhttp.internal.transport.Route;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.SSLHandshakeException;

/** An HTTP/2 connection: an nghttp2 session over a link. */
public final class Http2Connection extends Multiplexer<Http2Stream> {
    private static final int LAST_STREAM_ID = Integer.MAX_VALUE - 2;

    private final Link link;
    private final Http2Settings http2;
    private final Http2Session session;
    private final Pinger pinger;
    private final long settingsDeadline;

    private final Map<Integer, Http2Stream> byId = new HashMap<>();
    private boolean writeFailed;
    private String farewell = "";

    private Http2Connection(Link link, Route route, Slots slots, Settings settings, Http2Settings http2)
            throws NativeException {
        super(link.loop(), route, slots, settings);
        this.link = link;
        this.http2 = http2;
        session = new Http2Session(http2.streamWindow(), Fields.MAX_RESPONSE_BYTES);
        pinger = new Pinger(session::ping, route.origin(), http2.pingPeriod(), link.channel()::unacknowledged);
        settingsDeadline = Clock.after(Clock.SYSTEM.now(), settings.timeouts().tlsNegotiation());
    }

    /** Takes over the link, unless it throws. The pool gets the connection when the server's SETTINGS have come. */
    public static void open(Link link, Route route, Slots slots, Settings settings, Http2Settings http2)
            throws NativeException {
        Http2Connection connection = new Http2Connection(link, route, slots, settings, http2);
        link.loop().route(link.channel().fd(), connection);
        slots.attach(connection::shutDown);
        connection.run();
    }

    public static ProtocolException unsupported(Route route, String evidence) {
        return new ProtocolException(route.origin() + " does not support HTTP/2: " + evidence
                + ". Use protocol(Protocol.HTTP1_1) for this endpoint");
    }

    @Override
    protected Http2Stream newStream(Exchange exchange) {
        return new Http2Stream(exchange, this, session, settings.timeouts());
    }

    void register(Http2Stream stream) {
        byId.put(stream.id, stream);
        if (stream.id >= LAST_STREAM_ID) {
            drain();
        }
    }

    @Override
    protected void receive(int signals) throws IOException {
        link.onSignals(signals);
        if (!link.isReadable()) {
            return;
        }
        ByteBuffer in = Scratch.borrow();
        try {
            int count = link.read(in, Scratch.SIZE);
            if (count < 0) {
                throw new EOFException(route.origin() + " closed the connection" + farewell);
            }
            if (count > 0) {
                pinger.onSignOfLife(Clock.SYSTEM.now());
                session.receive(in);
            }
            handleLog(in);
        } finally {
            Scratch.giveBack(in);
        }
        if (link.isReadable()) {
            signal();
        }
    }

    private void handleLog(ByteBuffer input) throws IOException {
        byte[] log = session.takeLog();
        if (log == null) {
            return;
        }
        Http2Stream stream = null;
        for (EventLog event = new EventLog(log); event.next(); ) {
            if (event.stream == 0) {
                onConnectionEvent(event);
                continue;
            }
            stream = stream != null && stream.id == event.stream ? stream : byId.get(event.stream);
            if (stream != null && !stream.isEnded()) {
                touch(stream);
                onStreamEvent(stream, event, input);
            }
        }
    }

    private void onConnectionEvent(EventLog event) throws IOException {
        if (event.type == Http2Session.SETTINGS) {
            offer((int) Math.min(Integer.toUnsignedLong(event.a), http2.maxStreams()));
        } else if (event.type == Http2Session.GOAWAY) {
            farewell = " after GOAWAY with " + event.errorName();
            drain();
        } else if (event.type == Http2Session.VIOLATION) {
            throw new ProtocolException(route.origin() + " broke the HTTP/2 protocol: " + event.firstText());
        }
    }

    /** nghttp2 has checked each field's syntax. It refuses a block with no status only when that block has ended. */
    private void onStreamEvent(Http2Stream stream, EventLog event, ByteBuffer input) {
        switch (event.type) {
            case Http2Session.FIELD -> stream.onField(event.firstText(), event.secondText());
            case Http2Session.FIELDS_END -> stream.onFieldsEnd();
            case Http2Session.DATA ->
                stream.onData(input.limit(event.a + event.b).position(event.a));
            case Http2Session.RESPONSE_END -> complete(stream);
            case Http2Session.OVERSIZE -> {
                stream.closedBySession = true;
                fail(stream, broken("its headers pass the limit of " + Fields.MAX_RESPONSE_BYTES + " bytes"));
            }
            case Http2Session.VIOLATION -> stream.violation = event.firstText();
            default -> {
                stream.closedBySession = true;
                if (event.a == EventLog.REFUSED_STREAM && !stream.isAnswered()) {
                    requeue(stream);
                } else {
                    String reset = "its stream was reset with " + event.errorName();
                    fail(stream, broken(stream.violation != null ? stream.violation : reset));
                }
            }
        }
    }

    @Override
    protected void reportLease(ExchangeMetrics metrics, boolean reused) {
        metrics.connected(route.tls(), reused, http2.streamWindow(), session.remoteWindow());
    }

    @Override
    protected void send() throws IOException {
        ByteBuffer out = Scratch.borrow();
        try {
            if (!writeFailed) {
                write(out);
            }
            handleLog(out);
        } finally {
            Scratch.giveBack(out);
        }
    }

    private void write(ByteBuffer out) throws NativeException {
        try {
            if (link.canWrite() && session.send(out) > 0) {
                link.write(out);
                if (!out.hasRemaining()) {
                    signal();
                }
            }
            link.flush();
        } catch (NativeException e) {
            if (e.status() != Status.SYSTEM) {
                throw e;
            }
            // What the server sent before it closed may hold responses, and tells which requests it never saw.
            writeFailed = true;
            link.onSignals(Poller.READABLE);
            signal();
            if (isReady()) {
                drain();
            }
        }
    }

    @Override
    protected long checkHealth(long now) throws IOException {
        if (isReady()) {
            return pinger.check(now);
        }
        if (now >= settingsDeadline) {
            throw new SocketTimeoutException(route.origin() + " sent no SETTINGS frame (tlsNegotiationTimeout)");
        }
        return settingsDeadline;
    }

    @Override
    protected void forget(Http2Stream stream, boolean whole) throws NativeException {
        byId.remove(stream.id);
        if (!whole && !stream.closedBySession) {
            session.cancel(stream.id);
        }
    }

    @Override
    protected void onIdle() {
        link.channel().trim();
    }

    @Override
    protected Throwable explainOpening(Throwable cause) {
        boolean choseHttp2 =
                route.tls() != null && route.tls().applicationProtocol().isPresent();
        return choseHttp2 || cause instanceof SSLHandshakeException
                ? cause
                : unsupported(route, "" + cause.getMessage()).initCause(cause);
    }

    @Override
    protected void closeTransport(boolean graceful) {
        boolean saidGoodbye = graceful && sayGoodbye();
        session.close();
        link.close(saidGoodbye);
    }

    private boolean sayGoodbye() {
        ByteBuffer out = Scratch.borrow();
        try {
            session.finish();
            write(out);
            return true;
        } catch (NativeException e) {
            return false;
        } finally {
            Scratch.giveBack(out);
        }
    }
}
