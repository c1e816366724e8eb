package io.pqhttp.internal.http3;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.engine.Poller;
import io.pqhttp.internal.engine.Scratch;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.engine.jni.NativeException;
import io.pqhttp.internal.engine.jni.QuicSession;
import io.pqhttp.internal.engine.jni.Status;
import io.pqhttp.internal.exchange.ExchangeMetrics;
import io.pqhttp.internal.exchange.Fields;
import io.pqhttp.internal.loop.EventLoop;
import io.pqhttp.internal.multiplex.MultiplexedConnection;
import io.pqhttp.internal.multiplex.Pinger;
import io.pqhttp.internal.multiplex.RequestStream;
import io.pqhttp.internal.pool.Lease;
import io.pqhttp.internal.pool.PoolEntry;
import io.pqhttp.internal.settings.Http2Settings;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.transport.Route;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * An HTTP/3 connection, over a QUIC session whose handshake has passed every check. Rust's h3 crate is not used, since
 * version 0.0.8 can take a cut stream for the end of a body, and buffers a frame of any length.
 */
public final class Http3Connection extends MultiplexedConnection implements Pinger.Peer {
    /** The code of a close with nothing wrong. */
    public static final long NO_ERROR = Wire.NO_ERROR;

    private final QuicSession session;
    private final long maxStreams;
    private final StreamWindows.Window window;
    private final Pinger pinger;

    private final Map<Long, Http3Stream> byId = new HashMap<>();
    private final Map<Long, ServerStreamParser> serverStreams = new HashMap<>();
    /** Streams for which the server has yet to raise its limit. */
    private final Set<Http3Stream> unopened = new LinkedHashSet<>();

    private boolean readable = true;
    private long packetsReceived;
    /** The least time in which the server has answered anything. */
    private long roundTrip;

    private boolean hasAskedForWide;
    private long closeCode = Wire.NO_ERROR;

    /** {@code serverMaxStreams} is the server's limit. */
    public Http3Connection(
            QuicSession session,
            long serverMaxStreams,
            StreamWindows.Window window,
            long roundTrip,
            EventLoop loop,
            Route route,
            PoolEntry entry,
            Settings settings) {
        super(loop, route, entry, settings);
        this.session = session;
        this.window = window;
        this.roundTrip = roundTrip;
        Http2Settings limits = Objects.requireNonNull(settings.http3()).streams();
        // With no stream allowed yet, a request waits here under its timeouts.
        maxStreams = Math.max(1, Math.min(serverMaxStreams, window.maxStreams()));
        pinger = new Pinger(this, route.origin(), limits.pingPeriod());
    }

    @Override
    protected RequestStream newStream(Lease lease) {
        return new Http3Stream(lease, this, session, loop.clock(), route, settings);
    }

    int streamWindow() {
        return window.size();
    }

    /** A download whose head took {@code waited} has brought that much. Later ones may need a wider connection. */
    void onDownload(long waited, long received) {
        roundTrip = Math.min(roundTrip, waited);
        if (!hasAskedForWide && !window.isWide() && window.onDownload(roundTrip, received)) {
            hasAskedForWide = true;
            if (!entry.openExtra()) {
                drain();
            }
        }
    }

    void unregister(Http3Stream stream) {
        byId.remove(stream.id);
    }

    /** Returns false while the server allows no more streams. */
    boolean openStream(Http3Stream stream) throws NativeException {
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
        if (isOpening()) {
            sendSettings();
            if (window.isWide()) {
                entry.prefer();
            }
            setMaxStreams(maxStreams);
        }
        if (readable || (signals & Poller.READABLE) != 0) {
            readable = session.receive();
            long packets = session.packetsReceived();
            if (packets != packetsReceived) {
                packetsReceived = packets;
                pinger.onReceived(loop.now());
                unopened.forEach(Http3Stream::signal);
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
                stream.signal();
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
                onRefused(stream);
            }
        }
    }

    @Override
    protected void send() throws IOException {
        long wait = session.transmit();
        if (wait == 0) {
            signal();
        } else {
            timer.fireBy(Clock.after(loop.now(), wait));
        }
        followSession();
        afterSending();
    }

    @Override
    protected long checkHealth(long now) throws IOException {
        try {
            return pinger.check(now);
        } catch (SocketTimeoutException e) {
            // The refusal of a server that wants a client certificate does not always reach us.
            throw route.identityHint().isEmpty()
                    ? e
                    : new SocketTimeoutException(e.getMessage() + route.identityHint());
        }
    }

    @Override
    public long ping() throws TransportException {
        session.ping();
        return 0;
    }

    @Override
    public long acknowledged() {
        return 0;
    }

    @Override
    protected void reportConnected(ExchangeMetrics metrics, boolean reused) {
        metrics.connected(route, reused, -1, -1);
    }

    @Override
    protected void closeTransport(boolean graceful) {
        window.close();
        if (!session.isClosed()) {
            loop.unwatch(session.fd());
            session.close(closeCode);
        }
    }
}
