package io.pqhttp.internal.http2;

import io.pqhttp.internal.config.Http2Settings;
import io.pqhttp.internal.config.Settings;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.exchange.Fields;
import io.pqhttp.internal.jni.Http2Session;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.jni.Poller;
import io.pqhttp.internal.jni.Scratch;
import io.pqhttp.internal.jni.Status;
import io.pqhttp.internal.loop.Actor;
import io.pqhttp.internal.loop.Clock;
import io.pqhttp.internal.loop.Link;
import io.pqhttp.internal.loop.Timer;
import io.pqhttp.internal.pool.Connection;
import io.pqhttp.internal.pool.Lifespan;
import io.pqhttp.internal.pool.Route;
import io.pqhttp.internal.pool.Slots;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP/2 connection, whose slots are the streams that the server allows. Its loop is its only owner, so that the
 * frames of many requests leave in one write. A step reads, serves the streams that want it, writes, and only then runs
 * the users' callbacks.
 */
public final class Http2Connection extends Actor implements Connection {
    /** How often a request may be refused unprocessed before it fails. */
    private static final int MAX_REFUSALS = 32;

    private static final int LAST_STREAM_ID = Integer.MAX_VALUE - 2;

    private final Link link;
    private final Route route;
    private final Slots slots;
    private final Settings settings;
    private final Http2Settings http2;
    private final Http2Session session;
    private final Lifespan lifespan;
    private final Pinger pinger;
    private final Timer timer;
    private final long settingsDeadline;

    private final Queue<Http2Stream> noticed = new ConcurrentLinkedQueue<>();
    private volatile @Nullable IOException shutdown;

    private final Set<Http2Stream> streams = new HashSet<>();
    private final Map<Integer, Http2Stream> byId = new HashMap<>();
    /** Streams whose body waits in the session. */
    private final Set<Http2Stream> uploading = new HashSet<>();

    private final List<Http2Stream> touched = new ArrayList<>();
    private long nextStreamCheck = Clock.NEVER;
    private boolean ready;
    private boolean hasStarted;
    private boolean hasAnswered;
    private boolean draining;
    private boolean writeFailed;
    private boolean closed;
    private String farewell = "";

    private Http2Connection(Link link, Route route, Slots slots, Settings settings, Http2Settings http2)
            throws NativeException {
        super(link.loop());
        this.link = link;
        this.route = route;
        this.slots = slots;
        this.settings = settings;
        this.http2 = http2;
        session = new Http2Session(http2.streamWindow(), Fields.MAX_RESPONSE_BYTES);
        lifespan = new Lifespan(slots, settings.limits(), Clock.now());
        pinger = new Pinger(session, route.origin(), http2.pingPeriod(), link.channel()::unacknowledged);
        timer = loop.newTimer(this::signal);
        settingsDeadline = Clock.after(Clock.now(), settings.timeouts().tlsNegotiation());
    }

    /** Takes over the link, unless it throws. The pool gets the connection when the server's SETTINGS have come. */
    public static void open(Link link, Route route, Slots slots, Settings settings, Http2Settings http2)
            throws NativeException {
        Http2Connection connection = new Http2Connection(link, route, slots, settings, http2);
        link.loop().route(link.channel(), connection);
        slots.attach(connection::shutDown);
        connection.run();
    }

    public static ProtocolException unsupported(Route route, String evidence) {
        return new ProtocolException(route.origin() + " does not support HTTP/2: " + evidence
                + ". Use protocol(Protocol.HTTP1_1) for this endpoint");
    }

    @Override
    public void start(Exchange exchange, boolean fromCaller) {
        Http2Stream stream = new Http2Stream(exchange, this, session, settings.timeouts());
        exchange.carriedBy(stream);
        notice(stream);
    }

    @Override
    public void shutDown(IOException cause) {
        shutdown = cause;
        signal();
    }

    /** From any thread. */
    void notice(Http2Stream stream) {
        if (stream.noticed.compareAndSet(false, true)) {
            noticed.add(stream);
            signal();
        }
    }

    void register(Http2Stream stream) {
        byId.put(stream.id, stream);
        if (stream.id >= LAST_STREAM_ID) {
            drain();
        }
    }

    @Override
    protected boolean step(int signals) {
        link.onSignals(signals);
        try {
            IOException stop = shutdown;
            if (stop != null) {
                abort(stop, false);
            }
            if (!closed) {
                receive();
            }
            serveNoticed();
            if (!closed) {
                long deadline = checkTime(Clock.now());
                send();
                closeIfUnneeded(deadline);
            }
        } catch (NativeException e) {
            abort(route.explain(e, ready), e.status() == Status.SYSTEM);
        } catch (Throwable e) {
            abort(e, e instanceof EOFException || e instanceof SocketTimeoutException);
        }
        for (Http2Stream stream : touched) {
            stream.touched = false;
            stream.exchange.deliver();
        }
        touched.clear();
        return true;
    }

    private void receive() throws IOException {
        if (!link.isReadable()) {
            return;
        }
        ByteBuffer in = Scratch.borrow();
        byte[] log;
        try {
            int count = link.read(in, Scratch.SIZE);
            if (count < 0) {
                throw new EOFException(route.origin() + " closed the connection" + farewell);
            }
            if (count > 0) {
                pinger.onSignOfLife(Clock.now());
                session.receive(in);
            }
            log = session.takeLog();
            if (log != null) {
                handle(new EventLog(log), in);
            }
        } finally {
            Scratch.giveBack(in);
        }
        if (link.isReadable()) {
            signal();
        }
    }

    private void handle(EventLog event, ByteBuffer input) throws IOException {
        Http2Stream stream = null;
        while (event.next()) {
            if (event.stream == 0) {
                onConnectionEvent(event);
                continue;
            }
            stream = stream != null && stream.id == event.stream ? stream : byId.get(event.stream);
            if (stream != null && !stream.ended) {
                touch(stream);
                onStreamEvent(stream, event, input);
            }
        }
    }

    private void onConnectionEvent(EventLog event) throws IOException {
        if (event.type == Http2Session.SETTINGS) {
            int capacity = (int) Math.min(Integer.toUnsignedLong(event.a), http2.maxStreams());
            if (ready) {
                slots.resize(capacity);
            } else {
                ready = true;
                slots.opened(this, capacity);
            }
        } else if (event.type == Http2Session.GOAWAY) {
            farewell = " after GOAWAY with " + event.errorName();
            drain();
        } else if (event.type == Http2Session.VIOLATION) {
            throw new ProtocolException(route.origin() + " broke the HTTP/2 protocol: " + event.firstText());
        }
    }

    private void onStreamEvent(Http2Stream stream, EventLog event, ByteBuffer input) throws NativeException {
        switch (event.type) {
            case Http2Session.FIELD -> stream.onField(event.firstText(), event.secondText());
            case Http2Session.FIELDS_END -> stream.onFieldsEnd();
            case Http2Session.DATA ->
                stream.onData(input.limit(event.a + event.b).position(event.a));
            case Http2Session.RESPONSE_END -> {
                if (!stream.isAllSent()) {
                    session.cancel(stream.id);
                }
                hasAnswered = true;
                remove(stream);
                slots.release();
                stream.exchange.onEnd();
            }
            case Http2Session.OVERSIZE ->
                fail(stream, broken("its headers pass the limit of " + Fields.MAX_RESPONSE_BYTES + " bytes"));
            case Http2Session.VIOLATION -> stream.violation = event.firstText();
            default -> {
                if (event.a == EventLog.REFUSED_STREAM && !stream.isAnswered()) {
                    requeue(stream);
                } else {
                    String reset = "its stream was reset with " + event.errorName();
                    fail(stream, broken(stream.violation != null ? stream.violation : reset));
                }
            }
        }
    }

    private IOException broken(String reason) {
        return new IOException("The response from " + route.origin() + " is broken: " + reason);
    }

    private void serveNoticed() throws NativeException {
        // Those that come up meanwhile wait for the next step, or an endless source would hold the loop.
        for (int left = noticed.size(); left > 0; left--) {
            Http2Stream stream = noticed.remove();
            stream.noticed.set(false);
            if (!stream.ended) {
                serve(stream);
            }
        }
    }

    private void serve(Http2Stream stream) throws NativeException {
        Throwable failure = shutdown != null ? shutdown : stream.exchange.cancellation();
        if (failure == null && stream.id == 0 && (closed || draining)) {
            requeue(stream);
            return;
        }
        if (failure == null) {
            failure = pump(stream);
        }
        if (failure != null) {
            reset(stream, failure);
        }
    }

    /** Returns the stream's own failure, if it has one. */
    private @Nullable Throwable pump(Http2Stream stream) throws NativeException {
        if (streams.add(stream)) {
            if (stream.exchange.metrics().isOn()) {
                stream.exchange
                        .metrics()
                        .connected(route.tls(), hasStarted, http2.streamWindow(), session.remoteWindow());
            }
            hasStarted = true;
        }
        try {
            if (stream.pump()) {
                notice(stream);
            }
            if (stream.hasQueued()) {
                uploading.add(stream);
            }
            nextStreamCheck = Math.min(nextStreamCheck, stream.checkTime(Clock.now()));
            return null;
        } catch (NativeException e) {
            throw e;
        } catch (Throwable e) {
            return e;
        }
    }

    private void send() throws IOException {
        ByteBuffer out = Scratch.borrow();
        try {
            if (!writeFailed) {
                write(out);
            }
            byte[] log = session.takeLog();
            if (log != null) {
                handle(new EventLog(log), out);
            }
        } finally {
            Scratch.giveBack(out);
        }
        uploading.removeIf(this::hasDrained);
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
            if (ready) {
                drain();
            }
        }
    }

    private boolean hasDrained(Http2Stream stream) {
        if (stream.hasQueued()) {
            return false;
        }
        if (!stream.isAllSent()) {
            notice(stream);
        } else {
            checkTime(stream);
        }
        return true;
    }

    /** Has the stream served if it is overdue, which fails it. */
    private void checkTime(Http2Stream stream) {
        try {
            nextStreamCheck = Math.min(nextStreamCheck, stream.checkTime(Clock.now()));
        } catch (IOException overdue) {
            stream.exchange.cancel(overdue);
        }
    }

    /** Returns when to come back for the connection's own sake. */
    private long checkTime(long now) throws IOException {
        if (!ready) {
            if (now >= settingsDeadline) {
                throw new SocketTimeoutException(route.origin() + " sent no SETTINGS frame (tlsNegotiationTimeout)");
            }
            return settingsDeadline;
        }
        for (Http2Stream stream : touched) {
            if (!stream.ended) {
                checkTime(stream);
            }
        }
        if (now >= nextStreamCheck) {
            nextStreamCheck = Clock.NEVER;
            streams.forEach(this::notice);
        }
        if (streams.isEmpty()) {
            return Clock.NEVER;
        }
        if (lifespan.isOver(now)) {
            drain();
        }
        return pinger.check(now);
    }

    private void closeIfUnneeded(long deadline) throws NativeException {
        if (!ready || !streams.isEmpty()) {
            timer.fireBy(Math.min(deadline, nextStreamCheck));
        } else if (draining || lifespan.endsWhileIdle(Clock.now())) {
            sayGoodbye();
            close(true);
        } else {
            link.channel().trim();
            timer.fireBy(lifespan.idleDeadline());
        }
    }

    private void sayGoodbye() throws NativeException {
        ByteBuffer out = Scratch.borrow();
        try {
            session.finish();
            write(out);
        } finally {
            Scratch.giveBack(out);
        }
    }

    private void drain() {
        draining = true;
        slots.retire();
    }

    private void touch(Http2Stream stream) {
        if (!stream.touched) {
            stream.touched = true;
            touched.add(stream);
        }
    }

    private void remove(Http2Stream stream) {
        stream.ended = true;
        stream.exchange.carriedBy(null);
        streams.remove(stream);
        byId.remove(stream.id);
        uploading.remove(stream);
        if (streams.isEmpty()) {
            lifespan.becameIdle(Clock.now());
        }
    }

    private void reset(Http2Stream stream, Throwable cause) throws NativeException {
        fail(stream, cause);
        if (stream.id != 0 && !closed) {
            session.cancel(stream.id);
        }
    }

    private void fail(Http2Stream stream, Throwable cause) {
        remove(stream);
        slots.release();
        stream.exchange.fail(cause);
    }

    /** For a request that the server has not processed. */
    private void requeue(Http2Stream stream) {
        if (stream.exchange.tryRequeue(MAX_REFUSALS)) {
            remove(stream);
            slots.requeue(stream.exchange);
        } else {
            fail(
                    stream,
                    new IOException(route.origin() + " refused the request unprocessed (REFUSED_STREAM), too"
                            + " often or too far into its body for it to be sent again"));
        }
    }

    /** {@code lost} means that the connection went away, rather than went wrong. */
    private void abort(Throwable cause, boolean lost) {
        close(false);
        if (!ready) {
            ready = true;
            boolean choseHttp2 =
                    route.tls() != null && route.tls().applicationProtocol().isPresent();
            boolean plain = choseHttp2 || cause == shutdown || cause instanceof SSLHandshakeException;
            slots.failed(
                    plain ? cause : unsupported(route, "" + cause.getMessage()).initCause(cause));
        }
        for (Http2Stream stream : new ArrayList<>(streams)) {
            if (stream.id == 0 && shutdown == null) {
                requeue(stream);
            } else if (lost && hasAnswered && !stream.isAnswered() && stream.exchange.tryReplay()) {
                remove(stream);
                slots.requeue(stream.exchange);
            } else {
                fail(stream, cause);
            }
        }
        if (!noticed.isEmpty()) {
            signal();
        }
    }

    private void close(boolean graceful) {
        if (!closed) {
            closed = true;
            timer.cancel();
            session.close();
            link.close(graceful);
            if (ready) {
                slots.closed();
            }
        }
    }
}
