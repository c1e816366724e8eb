package io.pqhttp.internal.http2;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.engine.Http2Session;
import io.pqhttp.internal.engine.Poller;
import io.pqhttp.internal.engine.Scratch;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.exchange.ExchangeMetrics;
import io.pqhttp.internal.exchange.Fields;
import io.pqhttp.internal.multiplex.MultiplexedConnection;
import io.pqhttp.internal.multiplex.Pinger;
import io.pqhttp.internal.multiplex.RequestStream;
import io.pqhttp.internal.pool.Lease;
import io.pqhttp.internal.pool.PoolEntry;
import io.pqhttp.internal.pool.Resend;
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
import org.jspecify.annotations.Nullable;

/** An HTTP/2 connection: a session over a link. The pool gets it when the server's SETTINGS have come. */
public final class Http2Connection extends MultiplexedConnection implements Pinger.Peer {
    private static final int LAST_STREAM_ID = Integer.MAX_VALUE - 2;

    final ReceiveWindows windows;

    private final Link link;
    private final Http2Settings http2;
    private final Http2Session session;
    private final Pinger pinger;
    private final long settingsDeadline;
    private final Map<Integer, Http2Stream> byId = new HashMap<>();
    private @Nullable TransportException writeFailure;
    private @Nullable String goawayError;
    private long pingsSent;
    private long pingsAnswered;

    public Http2Connection(
            Link link,
            Route route,
            PoolEntry entry,
            Settings settings,
            Http2Settings http2,
            Http2Session.Factory sessions)
            throws TransportException {
        super(link.loop(), route, entry, settings);
        this.link = link;
        this.http2 = http2;
        windows = new ReceiveWindows(http2.streamWindow(), http2.growth());
        if (route.tls() != null) {
            windows.onAnswerAfter(route.tls().duration().toNanos());
        }
        pinger = new Pinger(this, route.origin(), http2.pingPeriod());
        settingsDeadline = Clock.after(loop.now(), settings.timeouts().tlsNegotiation());
        // Last, since it may hold native memory.
        session = sessions.newSession(http2.streamWindow(), Fields.MAX_RESPONSE_BYTES);
    }

    @Override
    protected RequestStream newStream(Lease lease) {
        return new Http2Stream(lease, this, session, loop.clock(), settings.timeouts());
    }

    void register(Http2Stream stream) {
        byId.put(stream.id, stream);
        if (stream.id >= LAST_STREAM_ID) {
            drain();
        }
    }

    void unregister(Http2Stream stream) {
        byId.remove(stream.id);
    }

    @Override
    protected void receive(int signals) throws IOException {
        link.onSignals(signals);
        if (link.isReadable()) {
            read();
        }
        if (link.isReadable()) {
            signal();
        } else if (writeFailure != null) {
            throw writeFailure;
        }
    }

    private void read() throws IOException {
        ByteBuffer in = Scratch.borrow();
        try {
            int count = link.read(in, Scratch.SIZE);
            if (count < 0) {
                throw new EOFException(route.origin() + " closed the connection"
                        + (goawayError == null ? "" : " after GOAWAY with " + goawayError));
            }
            if (count > 0) {
                pinger.onReceived(loop.now());
            }
            handleLog(count > 0 ? session.receive(in) : in);
        } finally {
            Scratch.giveBack(in);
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
                addPendingDelivery(stream);
                try {
                    stream.onEvent(event, input);
                } catch (ProtocolException e) {
                    end(stream, Resend.NEVER, route.brokenResponse(e));
                }
            }
        }
    }

    private void onConnectionEvent(EventLog event) throws IOException {
        if (event.type == Http2Session.SETTINGS) {
            setMaxStreams(Math.min(event.maxStreams(), http2.maxStreams()));
        } else if (event.type == Http2Session.GOAWAY) {
            goawayError = event.errorName();
            drain();
        } else if (event.type == Http2Session.PING_ACK) {
            pingsAnswered = Math.min(pingsAnswered + 1, pingsSent);
        } else if (event.type == Http2Session.VIOLATION) {
            throw new ProtocolException(route.origin() + " broke the HTTP/2 protocol: " + event.firstText());
        }
    }

    @Override
    protected void reportConnected(ExchangeMetrics metrics, boolean reused) {
        metrics.connected(route, reused, http2.streamWindow(), session.remoteWindow());
    }

    @Override
    protected void send() throws IOException {
        if (writeFailure != null) {
            return;
        }
        ByteBuffer out = Scratch.borrow();
        try {
            if (link.isStalled() && link.flush()) {
                afterSending();
            }
            write(out);
            handleLog(out);
            if (link.flush()) {
                afterSending();
            }
        } catch (TransportException e) {
            if (e.kind() != TransportException.Kind.SOCKET) {
                throw e;
            }
            // What the server sent before it closed may hold responses, and tells which requests it never saw.
            writeFailure = e;
            link.onSignals(Poller.HUNG_UP);
            signal();
            drain();
        } finally {
            Scratch.giveBack(out);
        }
    }

    private void write(ByteBuffer out) throws TransportException {
        if (!link.isStalled() && session.send(out) > 0) {
            link.write(out);
            if (!out.hasRemaining()) {
                signal();
            }
        }
    }

    @Override
    protected long checkHealth(long now) throws IOException {
        if (!isOpening()) {
            return pinger.check(now);
        }
        if (now >= settingsDeadline) {
            throw new SocketTimeoutException(route.origin() + " sent no SETTINGS frame (tlsNegotiationTimeout)");
        }
        return settingsDeadline;
    }

    /** A stalled link holds one buffer of frames, with TLS's overhead. */
    @Override
    public long ping() throws TransportException {
        sendPing();
        return bytesSent() + (link.isStalled() ? 2 * Scratch.SIZE : 0);
    }

    @Override
    public long acknowledged() {
        int backlog = link.channel().unacknowledged();
        return backlog == Channel.RESET ? 0 : bytesSent() - backlog;
    }

    /** Returns the ping's number, which starts at one. */
    long sendPing() throws TransportException {
        session.ping();
        signal();
        return ++pingsSent;
    }

    /** If so, the server has read all that went before that ping. */
    boolean hasAnswered(long ping) {
        return pingsAnswered >= ping;
    }

    boolean seesAcknowledgements() {
        return link.channel().seesAcknowledgements();
    }

    long bytesSent() {
        return link.channel().bytesSent();
    }

    @Override
    protected void onIdle() {
        link.channel().trim();
    }

    @Override
    protected Throwable explainOpening(Throwable cause) {
        boolean choseHttp2 =
                route.tls() != null && route.tls().applicationProtocol().isPresent();
        return choseHttp2 || cause instanceof SSLHandshakeException || !(cause instanceof IOException)
                ? cause
                : route.lacksHttp2(cause.getMessage()).initCause(cause);
    }

    @Override
    protected void closeTransport(boolean graceful) {
        boolean sentGoaway = graceful && sendGoaway();
        session.close();
        windows.close();
        link.close(sentGoaway);
    }

    private boolean sendGoaway() {
        ByteBuffer out = Scratch.borrow();
        try {
            session.finish();
            write(out);
            return true;
        } catch (TransportException e) {
            return false;
        } finally {
            Scratch.giveBack(out);
        }
    }
}
