package io.pqhttp.internal.multiplex;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.exchange.ExchangeMetrics;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.jni.Status;
import io.pqhttp.internal.loop.Actor;
import io.pqhttp.internal.loop.EventLoop;
import io.pqhttp.internal.loop.Timer;
import io.pqhttp.internal.pool.Connection;
import io.pqhttp.internal.pool.Lifespan;
import io.pqhttp.internal.pool.Slots;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.transport.Route;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A connection whose slots are the streams that the server allows: what HTTP/2 and HTTP/3 have in common. Its loop is
 * its only owner, so that the frames of many requests leave in one write. A step reads, serves the streams that want
 * it, writes, and only then runs the users' callbacks.
 */
public abstract class Multiplexer<S extends RequestStream> extends Actor implements Connection {
    /** How often a request may be refused unprocessed before it fails. */
    private static final int MAX_REFUSALS = 32;

    protected final Route route;
    protected final Settings settings;

    private final Slots slots;
    private final Lifespan lifespan;
    private final Timer timer;

    private final Queue<S> noticed = new ConcurrentLinkedQueue<>();
    private volatile @Nullable IOException shutdown;

    private final Set<S> streams = new HashSet<>();
    /** Streams with bytes that wait in the session. */
    private final Set<S> uploading = new HashSet<>();

    private final List<S> touched = new ArrayList<>();
    private long nextStreamCheck = Clock.NEVER;
    private boolean ready;
    private boolean hasStarted;
    private boolean hasAnswered;
    private boolean draining;
    private boolean closed;

    @SuppressWarnings("this-escape") // The timer is not set yet.
    protected Multiplexer(EventLoop loop, Route route, Slots slots, Settings settings) {
        super(loop);
        this.route = route;
        this.slots = slots;
        this.settings = settings;
        lifespan = new Lifespan(slots, settings.limits(), Clock.SYSTEM.now());
        timer = loop.newTimer(this::signal);
    }

    /** From any thread. */
    protected abstract S newStream(Exchange exchange);

    protected abstract void receive(int signals) throws IOException;

    protected abstract void send() throws IOException;

    /** For a connection that is opening or in use. Throws if it is dead, and otherwise returns when to come back. */
    protected abstract long checkHealth(long now) throws IOException;

    protected abstract void reportLease(ExchangeMetrics metrics, boolean reused);

    /** The stream is over, and if {@code whole} there is nothing of it to reset. The session is still open. */
    protected abstract void forget(S stream, boolean whole) throws NativeException;

    /** The connection has gone away, and its session is about to be closed. */
    protected void onLost(List<S> open) {}

    protected void onIdle() {}

    /** The failure for the pool, of a connection that never got {@link #offer}ed. */
    protected Throwable explainOpening(Throwable cause) {
        return cause;
    }

    /** Frees the session and the socket. */
    protected abstract void closeTransport(boolean graceful);

    @Override
    public final void start(Exchange exchange, boolean fromCaller) {
        S stream = newStream(exchange);
        exchange.carriedBy(stream);
        notice(stream);
    }

    @Override
    public final void shutDown(IOException cause) {
        shutdown = cause;
        signal();
    }

    /** From any thread. */
    public final void notice(S stream) {
        if (stream.noticed.compareAndSet(false, true)) {
            noticed.add(stream);
            signal();
        }
    }

    /** Gives the connection to the pool, or changes how many streams it has. */
    protected final void offer(int capacity) {
        if (ready) {
            slots.resize(capacity);
        } else {
            ready = true;
            slots.opened(this, capacity);
        }
    }

    protected final boolean isReady() {
        return ready;
    }

    protected final void stepAgainBy(long deadline) {
        timer.fireBy(deadline);
    }

    @Override
    protected final boolean step(int signals) {
        try {
            IOException stop = shutdown;
            if (stop != null) {
                abort(stop, false);
            }
            if (!closed) {
                receive(signals);
            }
            serveNoticed();
            if (!closed) {
                long deadline = checkTime(Clock.SYSTEM.now());
                send();
                followUploads();
                closeIfUnneeded(deadline);
            }
        } catch (NativeException e) {
            abort(route.explain(e, ready), e.status() == Status.SYSTEM);
        } catch (Throwable e) {
            abort(e, e instanceof EOFException || e instanceof SocketTimeoutException);
        }
        for (S stream : touched) {
            stream.touched = false;
            stream.exchange.deliver();
        }
        touched.clear();
        return true;
    }

    private void serveNoticed() throws NativeException {
        // Those that come up meanwhile wait for the next step, or an endless source would hold the loop.
        for (int left = noticed.size(); left > 0; left--) {
            S stream = noticed.remove();
            stream.noticed.set(false);
            if (!stream.ended) {
                serve(stream);
            }
        }
    }

    private void serve(S stream) throws NativeException {
        Throwable failure = shutdown != null ? shutdown : stream.exchange.cancellation();
        if (failure == null && !stream.isStarted() && (closed || draining)) {
            requeue(stream);
            return;
        }
        if (failure == null) {
            failure = pump(stream);
        }
        if (failure != null) {
            fail(stream, failure);
        }
    }

    /** Returns the stream's own failure, if it has one. */
    private @Nullable Throwable pump(S stream) throws NativeException {
        if (streams.add(stream)) {
            if (stream.exchange.metrics().isOn()) {
                reportLease(stream.exchange.metrics(), hasStarted);
            }
            hasStarted = true;
        }
        try {
            if (stream.pump()) {
                notice(stream);
            }
            if (!stream.ended) {
                if (stream.queued > 0) {
                    uploading.add(stream);
                }
                nextStreamCheck = Math.min(nextStreamCheck, stream.checkTime(Clock.SYSTEM.now()));
            }
            return null;
        } catch (NativeException e) {
            throw e;
        } catch (Throwable e) {
            return e;
        }
    }

    private void followUploads() throws NativeException {
        for (Iterator<S> each = uploading.iterator(); each.hasNext(); ) {
            S stream = each.next();
            if (stream.afterSending() && stream.hasRoom() && stream.upload.isOpen()) {
                notice(stream);
            } else if (stream.queued == 0) {
                checkTime(stream);
            }
            if (stream.queued == 0) {
                each.remove();
            }
        }
    }

    /** Has the stream served if it is overdue, which fails it. */
    private void checkTime(S stream) {
        try {
            nextStreamCheck = Math.min(nextStreamCheck, stream.checkTime(Clock.SYSTEM.now()));
        } catch (IOException overdue) {
            stream.exchange.cancel(overdue);
        }
    }

    /** Returns when to come back for the connection's own sake. */
    private long checkTime(long now) throws IOException {
        for (S stream : touched) {
            if (!stream.ended) {
                checkTime(stream);
            }
        }
        if (now >= nextStreamCheck) {
            nextStreamCheck = Clock.NEVER;
            streams.forEach(this::notice);
        }
        if (ready && streams.isEmpty()) {
            return Clock.NEVER;
        }
        if (ready && lifespan.isOver(now)) {
            drain();
        }
        return checkHealth(now);
    }

    private void closeIfUnneeded(long deadline) {
        if (!ready || !streams.isEmpty()) {
            timer.fireBy(Math.min(deadline, nextStreamCheck));
        } else if (draining || lifespan.endsWhileIdle(Clock.SYSTEM.now())) {
            close(true);
        } else {
            onIdle();
            timer.fireBy(lifespan.idleDeadline());
        }
    }

    /** Takes no more requests, and closes after those that it has. */
    protected final void drain() {
        draining = true;
        slots.retire();
    }

    /** The stream's user has something to hear at the end of this step. */
    public final void touch(S stream) {
        if (!stream.touched) {
            stream.touched = true;
            touched.add(stream);
        }
    }

    private void remove(S stream, boolean whole) {
        stream.ended = true;
        stream.exchange.carriedBy(null);
        streams.remove(stream);
        uploading.remove(stream);
        if (streams.isEmpty()) {
            lifespan.becameIdle(Clock.SYSTEM.now());
        }
        try {
            if (stream.isStarted() && !closed) {
                forget(stream, whole);
            }
        } catch (NativeException e) {
            // This stream's own outcome stands.
            shutDown(route.explain(e, true));
        }
    }

    /** The response has ended. */
    public final void complete(S stream) {
        hasAnswered = true;
        remove(stream, stream.isAllSent());
        slots.release();
        stream.exchange.onEnd();
    }

    public final IOException broken(String reason) {
        return new IOException("The response from " + route.origin() + " is broken: " + reason);
    }

    protected final void fail(S stream, Throwable cause) {
        remove(stream, false);
        slots.release();
        stream.exchange.fail(cause);
    }

    /** For a request that the server has not processed. */
    public final void requeue(S stream) {
        if (stream.exchange.tryRequeue(MAX_REFUSALS)) {
            remove(stream, false);
            slots.requeue(stream.exchange);
        } else {
            fail(
                    stream,
                    new IOException(route.origin() + " refused the request unprocessed (REFUSED_STREAM, or"
                            + " H3_REQUEST_REJECTED), too often or too far into its body for it to be sent again"));
        }
    }

    /** {@code lost} means that the connection went away, rather than went wrong. */
    private void abort(Throwable cause, boolean lost) {
        if (lost && !closed) {
            if (ready) {
                drain();
            }
            onLost(new ArrayList<>(streams));
        }
        close(false);
        if (!ready) {
            ready = true;
            slots.failed(cause == shutdown ? cause : explainOpening(cause));
        }
        for (S stream : new ArrayList<>(streams)) {
            if (!stream.isStarted() && shutdown == null) {
                requeue(stream);
            } else if (lost && hasAnswered && !stream.isAnswered() && stream.exchange.tryReplay()) {
                remove(stream, false);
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
            closeTransport(graceful);
            timer.cancel();
            if (ready) {
                slots.closed();
            }
        }
    }
}
