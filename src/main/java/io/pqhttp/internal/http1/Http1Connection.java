package io.pqhttp.internal.http1;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.io.Poller;
import io.pqhttp.internal.io.Scratch;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.loop.Actor;
import io.pqhttp.internal.loop.Timer;
import io.pqhttp.internal.pool.Connection;
import io.pqhttp.internal.pool.Lifespan;
import io.pqhttp.internal.pool.Slots;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.transport.Link;
import io.pqhttp.internal.transport.Route;
import java.io.IOException;
import java.nio.ByteBuffer;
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
 */
public final class Http1Connection extends Actor implements Connection, Exchange.Carrier {
    private static final int BOTH_WAYS = Poller.READABLE | Poller.WRITABLE;
    /** On top of one try for each connection that the pool can hold. */
    private static final int SPARE_REQUEUES = 8;

    private final Link link;
    private final Route route;
    private final Slots slots;
    private final Settings settings;
    private final Lifespan lifespan;
    private final Timer timer;

    private volatile @Nullable Exchange next;
    private volatile @Nullable IOException shutdown;
    /** Cleared under this object's lock, so that {@link #interrupt} cannot hit the next exchange. */
    private volatile @Nullable Borrower borrower;

    private boolean interrupted;

    private @Nullable Http1Stream stream;
    private long deadline;
    private int interest = BOTH_WAYS;
    private boolean hasIdled;
    private boolean hasAnswered;
    private boolean closed;

    private Http1Connection(Link link, Route route, Slots slots, Settings settings) {
        super(link.loop());
        this.link = link;
        this.route = route;
        this.slots = slots;
        this.settings = settings;
        lifespan = new Lifespan(slots, settings.limits(), Clock.SYSTEM.now());
        timer = loop.newTimer(this::signal);
    }

    /** Takes over the link, and gives the pool the connection. Call it on the link's loop. */
    public static void open(Link link, Route route, Slots slots, Settings settings) {
        Http1Connection connection = new Http1Connection(link, route, slots, settings);
        link.loop().route(link.channel().fd(), connection);
        slots.opened(connection, 1);
        connection.run();
    }

    @Override
    public void start(Exchange exchange, boolean fromCaller) {
        next = exchange;
        if (exchange instanceof Borrower && tryAcquire()) {
            run();
        } else if (fromCaller && tryAcquire()) {
            // The user's callbacks are for the loop, so the caller only writes.
            step(0, false);
            release();
        } else {
            signal();
        }
    }

    @Override
    public void shutDown(IOException cause) {
        shutdown = cause;
        Borrower current = borrower;
        if (current != null) {
            current.cancel(cause);
        }
        signal();
    }

    @Override
    public void attend(Exchange exchange) {
        signal();
    }

    @Override
    protected void alertOwner() {
        Borrower current = borrower;
        if (current != null) {
            current.alert();
        }
    }

    @Override
    protected boolean step(int signals) {
        return step(signals, true);
    }

    private boolean step(int signals, boolean mayRead) {
        link.onSignals(signals);
        Exchange arrived = stream == null ? next : null;
        if (arrived != null) {
            next = null;
            if (begin(arrived) && arrived instanceof Borrower lentTo) {
                borrower = lentTo;
                lentTo.onLent(this);
                return false;
            }
        }
        Http1Stream current = stream;
        if (current == null) {
            idle();
        } else if (advance(current, mayRead)) {
            timer.fireBy(deadline);
            if (current.canProceed()) {
                signal();
            }
            if (mayRead) {
                current.exchange().deliver();
            }
        }
        return true;
    }

    /** Returns whether the exchange has started here. */
    private boolean begin(Exchange exchange) {
        exchange.carriedBy(this);
        Throwable refusal = shutdown != null ? shutdown : exchange.cancellation();
        if (refusal != null) {
            slots.release();
            exchange.fail(refusal);
            return false;
        }
        if (closed || (hasIdled && (lifespan.isOver(Clock.SYSTEM.now()) || !isQuiet()))) {
            close(true);
            if (exchange.tryRequeue(Math.max(settings.limits().maxConcurrency() + SPARE_REQUEUES, SPARE_REQUEUES))) {
                slots.requeue(exchange);
            } else {
                slots.release();
                exchange.fail(new IOException(route.origin() + " keeps closing connections before they are used"));
            }
            return false;
        }
        exchange.metrics().connected(route.tls(), hasAnswered, -1, -1);
        stream = new Http1Stream(exchange, link, route, settings);
        return true;
    }

    /** Whether the server has neither closed nor sent bytes that would pass for the next response. */
    private boolean isQuiet() {
        ByteBuffer probe = Scratch.borrow();
        try {
            return link.read(probe, 1) == 0 && !link.isReadable();
        } catch (NativeException e) {
            return false;
        } finally {
            Scratch.giveBack(probe);
        }
    }

    private void idle() {
        if (closed) {
            return;
        }
        hasIdled = true;
        try {
            link.flush();
        } catch (NativeException e) {
            close(false);
            return;
        }
        if (shutdown != null || (link.isReadable() && !isQuiet()) || lifespan.endsWhileIdle(Clock.SYSTEM.now())) {
            close(true);
        } else {
            timer.fireBy(lifespan.idleDeadline());
        }
    }

    /** Returns whether the exchange is still under way. */
    private boolean advance(Http1Stream current, boolean mayRead) {
        Throwable failure = stopCause(current);
        try {
            if (failure == null) {
                current.send();
                if (mayRead) {
                    current.receive(hasAnswered);
                }
                if (!current.isDone()) {
                    deadline = current.checkTime(Clock.SYSTEM.now());
                    return true;
                }
            }
        } catch (Throwable e) {
            failure = e;
        }
        finish(current, failure);
        return false;
    }

    private @Nullable Throwable stopCause(Http1Stream current) {
        return shutdown != null ? shutdown : current.exchange().cancellation();
    }

    /** The one way in which an exchange that has started here ends. */
    private void finish(Http1Stream ended, @Nullable Throwable thrown) {
        Exchange exchange = ended.exchange();
        boolean wasInterrupted = takeBack();
        // An interrupt looks like the server's close, which would pass for the end of a body that has no length.
        Throwable stopped = thrown != null || wasInterrupted ? stopCause(ended) : null;
        Throwable failure = stopped != null ? stopped : thrown;
        boolean replay = failure != null && stopped == null && hasIdled && ended.wasLostUnanswered();
        stream = null;
        exchange.carriedBy(null);
        hasAnswered |= ended.isDone();
        hasIdled = true;
        long now = Clock.SYSTEM.now();
        if (wasInterrupted || shutdown != null || !ended.leavesConnectionUsable() || lifespan.isOver(now)) {
            close(failure == null);
        } else {
            link.channel().trim();
            lifespan.becameIdle(now);
            timer.fireBy(lifespan.idleDeadline());
            if (link.isReadable() || !ended.isDone()) {
                signal();
            }
        }
        if (replay && exchange.tryReplay()) {
            slots.requeue(exchange);
            return;
        }
        slots.release();
        if (failure != null) {
            exchange.fail(failure);
        } else {
            exchange.onEnd();
            exchange.deliver();
        }
    }

    /** Returns whether the connection was interrupted while it was lent. */
    private boolean takeBack() {
        Borrower current = borrower;
        if (current == null) {
            return false;
        }
        current.onReturned();
        synchronized (this) {
            borrower = null;
            return interrupted;
        }
    }

    private void close(boolean graceful) {
        if (!closed) {
            closed = true;
            timer.cancel();
            link.close(graceful);
            slots.closed();
        }
    }

    /** For the borrower: does what can be done without waiting, and returns whether there is more of that. */
    public boolean proceed() {
        Http1Stream current = stream;
        if (current == null) {
            throw new IllegalStateException("The connection is not lent");
        }
        // No poller speaks for a thread that is busy uploading, so it looks for an early response itself.
        link.onSignals(takeSignals() | (current.canProceed() ? Poller.READABLE : 0));
        if (advance(current, true)) {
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
    public void block(long until) throws NativeException {
        setInterest(0);
        int wanted = Poller.READABLE | (stream != null && stream.waitsToWrite() ? Poller.WRITABLE : 0);
        link.onSignals(link.channel().await(wanted, Clock.millisUntil(Math.min(deadline, until), Clock.SYSTEM.now())));
    }

    /** For a borrower that must not block in a native call: parks until the loop alerts it. */
    public void park(long until) throws NativeException {
        setInterest(BOTH_WAYS);
        if (!hasSignals()) {
            LockSupport.parkNanos(this, Math.min(deadline, until) - Clock.SYSTEM.now());
        }
    }

    private void setInterest(int wanted) throws NativeException {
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
