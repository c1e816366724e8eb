package io.pqhttp.internal.http1;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.engine.Poller;
import io.pqhttp.internal.engine.Scratch;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.exchange.Transfer;
import io.pqhttp.internal.pool.Connection;
import io.pqhttp.internal.pool.Lease;
import io.pqhttp.internal.pool.PoolEntry;
import io.pqhttp.internal.pool.Resend;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.transport.Link;
import io.pqhttp.internal.transport.Route;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP/1.1 connection, which has one slot. Its owner is one of three:
 *
 * <ul>
 *   <li>its loop, which watches it while it is idle, and reads every async response;
 *   <li>an async caller, just long enough to write the start of its request;
 *   <li>a {@link Borrower}, for the whole of its exchange.
 * </ul>
 *
 * <p>It goes from NEW to BUSY or IDLE, then between those two, and from any of them to CLOSED.
 */
public final class Http1Connection extends Connection {
    private static final int BOTH_WAYS = Poller.READABLE | Poller.WRITABLE;
    /** Among a step's signals: this is an async caller's thread, which leaves the response to the loop. */
    private static final int WRITE_ONLY = 16;

    private enum State {
        NEW,
        IDLE,
        /** It has a {@link #stream}. */
        BUSY,
        CLOSED
    }

    private final Link link;
    /** Set by the pool's thread, and taken by the owner. */
    private volatile @Nullable Lease next;
    /** Cleared under this object's lock, so that {@link #interrupt} cannot hit the next exchange. */
    private volatile @Nullable Borrower borrower;
    /** Guarded by this object's lock. */
    private boolean interrupted;

    private State state = State.NEW;
    private @Nullable Http1Stream stream;
    private long responses;
    private long deadline;
    private int interest = BOTH_WAYS;

    public Http1Connection(Link link, Route route, PoolEntry entry, Settings settings) {
        super(link.loop(), route, entry, settings);
        this.link = link;
    }

    @Override
    protected void start(Lease lease, boolean fromCaller) {
        next = lease;
        if (lease.exchange() instanceof Borrower && tryAcquire()) {
            run();
        } else if (fromCaller && tryAcquire()) {
            guardedStep(WRITE_ONLY);
            release();
        } else {
            signal();
        }
    }

    @Override
    public void stop(Throwable cause) {
        super.stop(cause);
        Borrower current = borrower;
        if (current != null) {
            current.cancel(cause);
        }
    }

    @Override
    protected void onSignalWhileOwned() {
        Borrower current = borrower;
        if (current != null) {
            current.unpark();
        }
    }

    @Override
    protected boolean step(int signals) throws IOException {
        link.onSignals(signals);
        if (state == State.NEW) {
            entry.onOpen(1);
        }
        Lease arrived = stream == null ? next : null;
        Http1Stream current = arrived == null ? stream : begin(arrived);
        if (current == null) {
            idle();
        } else if (arrived != null && arrived.exchange() instanceof Borrower caller) {
            borrower = caller;
            // A stop that came just now has not seen the borrower.
            Throwable stopped = stopCause();
            if (stopped != null) {
                caller.cancel(stopped);
            }
            caller.onLent(this);
            return false;
        } else {
            advance(current, (signals & WRITE_ONLY) == 0);
        }
        return true;
    }

    /** Returns null if the exchange cannot start here. */
    private @Nullable Http1Stream begin(Lease lease) {
        Exchange exchange = lease.exchange();
        exchange.setHolder(this);
        Throwable cancellation = exchange.cancellation();
        if (cancellation != null) {
            next = null;
            lease.fail(cancellation);
            return null;
        }
        boolean wasIdle = state == State.IDLE;
        if (state == State.CLOSED || (wasIdle && (isTooOld(loop.now()) || !isQuiet()))) {
            close(true, null);
            IOException stale = new IOException(route.origin() + " keeps closing connections before they are used");
            next = null;
            lease.resendOrFail(Resend.UNSENT, stale);
            return null;
        }
        count(exchange);
        exchange.metrics().connected(route, responses > 0, -1, -1);
        stream = new Http1Stream(lease, link, route, settings, wasIdle);
        state = State.BUSY;
        next = null;
        return stream;
    }

    /** Whether the server has neither closed nor sent bytes that would pass for the next response. */
    private boolean isQuiet() {
        ByteBuffer buffer = Scratch.FOR_CALLERS.borrow();
        try {
            return link.read(buffer, 1) == 0 && !link.isReadable();
        } catch (TransportException e) {
            return false;
        } finally {
            Scratch.FOR_CALLERS.giveBack(buffer);
        }
    }

    private void idle() {
        if (state == State.CLOSED) {
            return;
        }
        state = State.IDLE;
        try {
            link.flush();
        } catch (TransportException e) {
            close(false, null);
            return;
        }
        if ((link.isReadable() && !isQuiet()) || expiresWhileIdle(loop.now())) {
            close(true, null);
        }
    }

    private void advance(Http1Stream current, boolean mayRead) throws IOException {
        Throwable cancellation = current.exchange().cancellation();
        if (cancellation != null) {
            finish(current, cancellation);
            return;
        }
        if (mayRead && current.mustLookBeforeSending()) {
            link.onSignals(Poller.READABLE);
            current.receive(responses > 0);
        }
        current.send();
        if (mayRead) {
            current.receive(responses > 0);
        }
        if (current.upload().isExchangeComplete()) {
            finish(current, null);
            return;
        }
        deadline = current.checkTime(loop.now());
        if (borrower == null) {
            timer.fireBy(deadline);
            if (current.canProceed()) {
                signal();
            }
            if (mayRead) {
                current.exchange().deliver();
            }
        }
    }

    @Override
    protected void abort(Throwable cause) {
        Http1Stream current = stream;
        if (current != null) {
            finish(current, cause);
            return;
        }
        close(cause == stopCause(), cause);
        Lease arrived = next;
        if (arrived != null) {
            next = null;
            arrived.fail(cause);
        }
    }

    /** Ends the exchange that has started here. {@code thrown} is null if it succeeded. */
    private void finish(Http1Stream ended, @Nullable Throwable thrown) {
        Exchange exchange = ended.exchange();
        // An interrupt looks like the server's close, which would pass for the end of a body that has no length.
        boolean wasInterrupted = takeBack();
        Throwable cancellation = thrown != null || wasInterrupted ? exchange.cancellation() : null;
        Throwable failure = cancellation != null ? cancellation : thrown;
        long now = loop.now();
        Transfer transfer = failure == null ? ended.transfer(now) : null;
        if (wasInterrupted || stopCause() != null || !ended.leavesConnectionUsable() || isTooOld(now)) {
            close(failure == null, null);
        } else if (state != State.CLOSED) {
            link.channel().trim();
            limitIdleTime(ended.keepAliveTimeout());
            restartIdleTime(now);
            state = State.IDLE;
            if (link.isReadable() || failure != null) {
                signal();
            } else {
                setIdleTimer();
            }
        }
        // Whatever can throw comes first, since only this field leads a second try to the lease.
        Resend resend = failure == null ? Resend.NEVER : ended.resend();
        stream = null;
        if (failure != null) {
            ended.lease().resendOrFail(resend, failure);
        } else {
            responses++;
            ended.lease().complete(ended.upload().status(), transfer);
            exchange.deliver();
        }
    }

    /** Returns whether the connection was interrupted while it was lent. */
    private boolean takeBack() {
        Borrower current = borrower;
        if (current != null) {
            current.onReturned();
        }
        synchronized (this) {
            borrower = null;
            return interrupted;
        }
    }

    private void close(boolean graceful, @Nullable Throwable cause) {
        timer.cancel();
        link.close(graceful);
        state = State.CLOSED;
        entry.onClosed(cause);
    }

    /** For the borrower: does what can be done without waiting, and returns whether there is more of that. */
    public boolean proceed() {
        Http1Stream current = Objects.requireNonNull(stream, "The connection is not lent");
        // No poller speaks for a thread that is busy uploading, so it looks for an early response itself.
        guardedStep(takeSignals() | (current.canProceed() ? Poller.READABLE : 0));
        if (stream == current) {
            return current.canProceed();
        }
        if (next != null) {
            run();
        } else {
            release();
        }
        return true;
    }

    /** For the borrower: the time since it last proceeded was the user's, and counts toward no timeout. */
    public void resume() {
        if (stream != null) {
            stream.pause();
        }
    }

    /** For the borrower: blocks in the kernel, while the loop hears of nothing but a hang-up. */
    public void block(long until) throws TransportException {
        setInterest(0);
        int wanted = Objects.requireNonNull(stream).interest();
        link.onSignals(link.channel().await(wanted, Clock.millisUntil(Math.min(deadline, until), loop.now())));
    }

    /** For a borrower that must not block in a native call: parks until the connection is signalled. */
    public void park(long until) throws TransportException {
        setInterest(BOTH_WAYS);
        if (!hasSignals()) {
            LockSupport.parkNanos(this, Math.min(deadline, until) - loop.now());
        }
    }

    private void setInterest(int wanted) throws TransportException {
        if (interest != wanted) {
            interest = wanted;
            loop.setInterest(link.channel(), wanted);
        }
    }

    /** From any thread: ends the connection under {@code blocked}, if that still has it. */
    public synchronized void interrupt(Borrower blocked) {
        if (borrower == blocked) {
            interrupted = true;
            link.channel().interrupt();
        }
    }
}
