package io.pqhttp.internal.multiplex;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.IntrusiveList;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.exchange.ExchangeMetrics;
import io.pqhttp.internal.exchange.Transfer;
import io.pqhttp.internal.exchange.Upload;
import io.pqhttp.internal.loop.EventLoop;
import io.pqhttp.internal.pool.Connection;
import io.pqhttp.internal.pool.Lease;
import io.pqhttp.internal.pool.PoolEntry;
import io.pqhttp.internal.pool.Resend;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.transport.Route;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A connection whose slots are the streams that the server allows: what HTTP/2 and HTTP/3 have in common. Its loop is
 * its only owner, so that the frames of many requests leave in one write. A step reads, serves the streams that were
 * signalled, writes, and then gives the users what has come.
 */
public abstract class MultiplexedConnection extends Connection {
    private enum State {
        /** The pool does not have it yet, since the server's limit on streams is not known. */
        OPENING,
        OPEN,
        /** It starts no more streams, and closes after those that it has. */
        DRAINING,
        CLOSED
    }

    /** Guarded by its own lock, since any thread signals a stream. */
    private final IntrusiveList<RequestStream> signalled = new IntrusiveList<>();

    private final Set<RequestStream> streams = new HashSet<>();
    /** Streams with bytes that have yet to leave our buffers. */
    private final Set<RequestStream> uploading = new HashSet<>();

    private final List<RequestStream> pendingDeliveries = new ArrayList<>();
    private State state = State.OPENING;
    private long nextStreamCheck = Clock.NEVER;
    private long requests;
    private long responses;

    protected MultiplexedConnection(EventLoop loop, Route route, PoolEntry entry, Settings settings) {
        super(loop, route, entry, settings);
    }

    /** From any thread. */
    protected abstract RequestStream newStream(Lease lease);

    protected abstract void receive(int signals) throws IOException;

    /** Must call {@link #afterSending} whenever what the session has sent has left our buffers. */
    protected abstract void send() throws IOException;

    /** For a connection that is opening or in use. Throws if it is dead, and otherwise returns when to come back. */
    protected abstract long checkHealth(long now) throws IOException;

    protected abstract void reportConnected(ExchangeMetrics metrics, boolean reused);

    protected void onIdle() {}

    /** The failure for the pool, of a connection that never reached {@link #setMaxStreams}. */
    protected Throwable explainOpening(Throwable cause) {
        return cause;
    }

    /** Frees the session and the socket. Safe to repeat. */
    protected abstract void closeTransport(boolean graceful);

    @Override
    protected final void start(Lease lease, boolean fromCaller) {
        newStream(lease).signal();
    }

    /** From any thread: has the stream served at the next step. */
    final void signal(RequestStream stream) {
        synchronized (signalled) {
            if (signalled.contains(stream)) {
                return;
            }
            signalled.addLast(stream);
        }
        signal();
    }

    private @Nullable RequestStream nextSignalled() {
        synchronized (signalled) {
            return signalled.poll();
        }
    }

    /** Gives the connection to the pool, or changes how many streams it has. */
    protected final void setMaxStreams(long streamLimit) {
        state = state == State.OPENING ? State.OPEN : state;
        entry.onOpen((int) Math.min(streamLimit, Integer.MAX_VALUE));
    }

    protected final boolean isOpening() {
        return state == State.OPENING;
    }

    @Override
    protected final boolean step(int signals) throws IOException {
        if (state != State.CLOSED) {
            receive(signals);
        }
        serveSignalled();
        if (state != State.CLOSED) {
            long deadline = checkTime(loop.now());
            send();
            closeIfUnneeded(deadline);
        }
        deliverPending();
        return true;
    }

    private void serveSignalled() throws TransportException {
        int count;
        synchronized (signalled) {
            count = signalled.size();
        }
        // Those that are signalled meanwhile wait for the next step, or an endless source would hold the loop.
        RequestStream stream;
        while (count-- > 0 && (stream = nextSignalled()) != null) {
            try {
                if (!stream.ended) {
                    serve(stream);
                }
            } catch (TransportException e) {
                throw e;
            } catch (Throwable e) {
                if (e instanceof SocketTimeoutException && stream.watchdog.isWaitingOnPeer()) {
                    // The whole connection may be stuck, so the SDK's retry has to get another.
                    drain();
                }
                end(stream, Resend.NEVER, e);
            }
        }
    }

    /** Throws a {@link TransportException} for the connection's failure, and anything else for the stream's own. */
    private void serve(RequestStream stream) throws IOException {
        stream.exchange.setHolder(stream);
        Throwable cancellation = stream.exchange.cancellation();
        if (cancellation != null) {
            end(stream, Resend.NEVER, cancellation);
            return;
        }
        if (state != State.OPEN && !stream.isStarted()) {
            end(stream, Resend.UNSENT, new IOException(route.origin() + " keeps closing connections before use"));
            return;
        }
        if (streams.add(stream)) {
            count(stream.exchange);
            if (stream.exchange.metrics().isOn()) {
                reportConnected(stream.exchange.metrics(), requests > 0);
            }
            requests++;
        }
        if (stream.upload.withholdsResponse()) {
            addPendingDelivery(stream);
        }
        if (stream.pump()) {
            stream.signal();
        }
        if (!stream.ended) {
            if (stream.queued > 0 || stream.upload.is(Upload.State.WRITTEN)) {
                uploading.add(stream);
            }
            nextStreamCheck = Math.min(nextStreamCheck, stream.checkTime(loop.now()));
        }
    }

    protected final void afterSending() throws TransportException {
        for (Iterator<RequestStream> each = uploading.iterator(); each.hasNext(); ) {
            RequestStream stream = each.next();
            stream.afterSending();
            if (stream.queued == 0) {
                each.remove();
                completeIfDone(stream);
                checkTime(stream);
            }
        }
    }

    /** Has the stream served if it is overdue, which fails it. */
    private void checkTime(RequestStream stream) {
        try {
            if (!stream.ended) {
                nextStreamCheck = Math.min(nextStreamCheck, stream.checkTime(loop.now()));
            }
        } catch (IOException overdue) {
            stream.signal();
        }
    }

    /** Returns when to come back for the connection's own sake. */
    private long checkTime(long now) throws IOException {
        for (RequestStream stream : pendingDeliveries) {
            checkTime(stream);
        }
        if (now >= nextStreamCheck) {
            nextStreamCheck = Clock.NEVER;
            streams.forEach(RequestStream::signal);
        }
        if (isIdle()) {
            return Clock.NEVER;
        }
        if (isTooOld(now)) {
            drain();
        }
        return checkHealth(now);
    }

    private boolean isIdle() {
        return state != State.OPENING && streams.isEmpty();
    }

    private void closeIfUnneeded(long deadline) {
        if (!isIdle()) {
            timer.fireBy(Math.min(deadline, nextStreamCheck));
        } else if (state == State.DRAINING || expiresWhileIdle(loop.now())) {
            close(true);
            entry.onClosed(null);
        } else {
            onIdle();
        }
    }

    /** Takes no more requests, and closes after those that it has. */
    protected final void drain() {
        if (state == State.OPEN) {
            state = State.DRAINING;
            entry.retire();
        }
    }

    /** The stream's user has something to hear at the end of this step. */
    public final void addPendingDelivery(RequestStream stream) {
        if (!stream.hasPendingDelivery) {
            pendingDeliveries.add(stream);
            stream.hasPendingDelivery = true;
        }
    }

    private void deliverPending() {
        for (int i = 0; i < pendingDeliveries.size(); i++) {
            pendingDeliveries.get(i).hasPendingDelivery = false;
            pendingDeliveries.get(i).exchange.deliver();
        }
        pendingDeliveries.clear();
    }

    /** Ends the stream if its response has come and its request has gone. */
    public final void completeIfDone(RequestStream stream) {
        if (!stream.ended && stream.upload.isExchangeComplete()) {
            Transfer transfer = stream.watchdog.transfer(stream.exchange, stream.upload, loop.now());
            addPendingDelivery(stream);
            responses++;
            remove(stream, stream.upload.is(Upload.State.SENT));
            stream.lease.complete(stream.upload.status(), transfer);
        }
    }

    /** The server has said that it did not process the request. */
    public final void onRefused(RequestStream stream) {
        end(
                stream,
                Resend.REFUSED,
                new IOException(route.origin() + " refused the request unprocessed (REFUSED_STREAM, or"
                        + " H3_REQUEST_REJECTED), too often or too far into its body for it to be sent again"));
    }

    /** Ends a stream that has not succeeded. It never throws. */
    protected final void end(RequestStream stream, Resend resend, Throwable cause) {
        if (!stream.ended) {
            remove(stream, false);
            stream.lease.resendOrFail(resend, cause);
        }
    }

    private void remove(RequestStream stream, boolean whole) {
        stream.ended = true;
        streams.remove(stream);
        uploading.remove(stream);
        if (streams.isEmpty()) {
            restartIdleTime(loop.now());
        }
        try {
            if (stream.isStarted() && state != State.CLOSED) {
                stream.removeFromSession(whole);
            }
        } catch (Throwable e) {
            // This stream's own outcome stands.
            stop(e);
        }
    }

    @Override
    protected final void abort(Throwable thrown) {
        boolean lost = thrown instanceof EOFException
                || thrown instanceof SocketTimeoutException
                || (thrown instanceof TransportException e && e.kind() == TransportException.Kind.SOCKET);
        Throwable cause = thrown instanceof TransportException e ? route.explain(e, !isOpening()) : thrown;
        List<RequestStream> open = new ArrayList<>(streams);
        if (lost && state != State.CLOSED) {
            drain();
            open.forEach(RequestStream::onConnectionLost);
        }
        if (isOpening() && thrown != stopCause()) {
            Throwable explained = explainOpening(cause);
            close(false);
            entry.onOpeningFailed(explained);
            return;
        }
        close(false);
        entry.onClosed(cause);
        for (RequestStream stream : open) {
            end(stream, resendAfterAbort(stream, lost), cause);
        }
        for (RequestStream stream = nextSignalled(); stream != null; stream = nextSignalled()) {
            end(stream, resendAfterAbort(stream, lost), cause);
        }
        deliverPending();
    }

    private Resend resendAfterAbort(RequestStream stream, boolean lost) {
        if (!stream.isStarted()) {
            return Resend.UNSENT;
        }
        return lost ? Resend.afterLoss(responses > 0, true, stream.isAnswered()) : Resend.NEVER;
    }

    private void close(boolean graceful) {
        closeTransport(graceful);
        timer.cancel();
        state = State.CLOSED;
    }
}
