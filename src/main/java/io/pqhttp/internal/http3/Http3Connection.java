package io.pqhttp.internal.http3;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.exchange.ExchangeMetrics;
import io.pqhttp.internal.exchange.Fields;
import io.pqhttp.internal.io.Poller;
import io.pqhttp.internal.io.Scratch;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.jni.QuicSession;
import io.pqhttp.internal.jni.Status;
import io.pqhttp.internal.loop.EventLoop;
import io.pqhttp.internal.multiplex.Multiplexer;
import io.pqhttp.internal.multiplex.Pinger;
import io.pqhttp.internal.pool.Slots;
import io.pqhttp.internal.settings.Http2Settings;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.transport.Route;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** An HTTP/3 connection, over a QUIC session whose handshake has passed every check. */
public final class Http3Connection extends Multiplexer<Http3Stream> {
    private final QuicSession session;
    private final int capacity;
    private final int streamWindow;
    private final Pinger pinger;

    private final Map<Long, Http3Stream> byId = new HashMap<>();
    private final Map<Long, ServerStreamParser> serverStreams = new HashMap<>();
    /** Streams for which the server has yet to raise its limit. */
    private final Set<Http3Stream> unopened = new LinkedHashSet<>();

    private boolean readable = true;
    private long packetsReceived;
    private long closeCode = Wire.NO_ERROR;

    /** It does nothing until {@link #begin}. {@code maxStreams} is the server's limit. */
    public Http3Connection(
            QuicSession session, long maxStreams, EventLoop loop, Route route, Slots slots, Settings settings) {
        super(loop, route, slots, settings);
        this.session = session;
        Http2Settings limits = Objects.requireNonNull(settings.http3()).streams();
        // With no stream allowed yet, a request waits here under its timeouts.
        capacity = (int) Math.max(1, Math.min(Math.min(maxStreams, limits.maxStreams()), Integer.MAX_VALUE));
        streamWindow = limits.streamWindow();
        pinger = new Pinger(session::ping, route.origin(), limits.pingPeriod(), () -> 0);
    }

    /** Takes over the session, on its loop. */
    public void begin() {
        loop.route(session.fd(), this);
        run();
    }

    @Override
    protected Http3Stream newStream(Exchange exchange) {
        return new Http3Stream(exchange, this, session, settings);
    }

    /** Returns false while the server allows no more streams. */
    boolean open(Http3Stream stream) throws NativeException {
        stream.id = session.open(true);
        if (stream.id < 0) {
            unopened.add(stream);
            return false;
        }
        byId.put(stream.id, stream);
        return true;
    }

    private void sendSettings() throws IOException {
        long control = session.open(false);
        if (control < 0) {
            throw violation("it allows no control stream");
        }
        ByteBuffer out = Scratch.borrow();
        try {
            out.put(new byte[] {Wire.CONTROL_STREAM, Wire.SETTINGS, 1 + Integer.BYTES, Wire.MAX_FIELD_SECTION_SIZE});
            session.write(control, out.putInt(Wire.fourBytes(Fields.MAX_RESPONSE_BYTES)), false);
        } finally {
            Scratch.giveBack(out);
        }
    }

    @Override
    protected void receive(int signals) throws IOException {
        if (!isReady()) {
            sendSettings();
            offer(capacity);
        }
        if (readable || (signals & Poller.READABLE) != 0) {
            readable = session.receive();
            long packets = session.packetsReceived();
            if (packets != packetsReceived) {
                packetsReceived = packets;
                pinger.onSignOfLife(Clock.SYSTEM.now());
                unopened.forEach(this::notice);
                unopened.clear();
            }
            followSession();
        }
        if (readable) {
            signal();
        }
    }

    /** Hears what the session's last step has brought. */
    private void followSession() throws IOException {
        for (long id = session.nextWoken(); id >= 0; id = session.nextWoken()) {
            Http3Stream stream = byId.get(id);
            if (stream != null) {
                notice(stream);
            } else {
                readServerStream(id);
            }
        }
        for (long id = session.accept(); id >= 0; id = session.accept()) {
            serverStreams.put(id, new ServerStreamParser(this::onGoaway));
            readServerStream(id);
        }
    }

    /** Its window bounds what there is to read. */
    private void readServerStream(long id) throws IOException {
        ServerStreamParser parser = serverStreams.get(id);
        if (parser == null) {
            return;
        }
        ByteBuffer in = Scratch.borrow();
        try {
            int count;
            while ((count = session.read(id, in, Scratch.SIZE)) >= 0) {
                parser.parse(in);
            }
            if (count != Status.BLOCKED) {
                parser.finish();
                serverStreams.remove(id);
                session.remove(id, Wire.NO_ERROR);
            }
        } catch (ProtocolException e) {
            throw violation("" + e.getMessage());
        } finally {
            Scratch.giveBack(in);
        }
    }

    private ProtocolException violation(String reason) {
        closeCode = Wire.GENERAL_PROTOCOL_ERROR;
        return new ProtocolException(route.origin() + " broke the HTTP/3 protocol: " + reason);
    }

    private void onGoaway(long firstUnprocessed) {
        drain();
        for (Http3Stream stream : new ArrayList<>(byId.values())) {
            if (stream.id >= firstUnprocessed && !stream.isAnswered()) {
                requeue(stream);
            }
        }
    }

    @Override
    protected void send() throws IOException {
        long wait = session.transmit();
        if (wait == 0) {
            signal();
        } else {
            stepAgainBy(Clock.after(Clock.SYSTEM.now(), wait));
        }
        followSession();
    }

    @Override
    protected long checkHealth(long now) throws IOException {
        return pinger.check(now);
    }

    @Override
    protected void reportLease(ExchangeMetrics metrics, boolean reused) {
        metrics.connected(route.tls(), reused, -1, -1);
    }

    @Override
    protected void forget(Http3Stream stream, boolean whole) {
        byId.remove(stream.id);
        session.remove(stream.id, whole ? QuicSession.NO_RESET : Wire.REQUEST_CANCELLED);
    }

    /** A response that had come whole, and waits for its reader, outlives the connection. */
    @Override
    protected void onLost(List<Http3Stream> open) {
        for (Http3Stream stream : open) {
            try {
                if (stream.isStarted()) {
                    stream.read((int) Math.min(2L * streamWindow, Integer.MAX_VALUE));
                }
            } catch (IOException notWhole) {
                // It fails with the connection.
            }
        }
    }

    @Override
    protected void closeTransport(boolean graceful) {
        loop.route(session.fd(), null);
        session.close(closeCode);
    }
}
