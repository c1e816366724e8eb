package io.pqhttp.internal.pool;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.loop.Actor;
import io.pqhttp.internal.loop.EventLoop;
import io.pqhttp.internal.policy.Audit;
import io.pqhttp.internal.policy.Outcome;
import io.pqhttp.internal.policy.Traffic;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.transport.Route;
import java.util.concurrent.CompletableFuture;

/** An admitted connection, whose slots the pool leases. A subclass speaks one version of HTTP on it. */
public abstract class Connection extends Actor {
    protected final Route route;
    protected final PoolEntry entry;
    protected final Settings settings;

    private final long lifeEnd;
    private long maxIdle;
    private long idleEnd;

    protected Connection(EventLoop loop, Route route, PoolEntry entry, Settings settings) {
        super(loop);
        this.route = route;
        this.entry = entry;
        this.settings = settings;
        long now = loop.now();
        maxIdle = settings.limits().maxIdle();
        lifeEnd = Clock.after(now, settings.limits().timeToLive());
        idleEnd = Clock.after(now, maxIdle);
    }

    /** Takes over a watched descriptor, on its loop, and runs the first step. It never throws. */
    public final void open(int fd) {
        loop.route(fd, this);
        entry.attach(this);
        run();
    }

    /**
     * From any thread: takes on an exchange that has a slot here and, unless it throws, must end the lease.
     *
     * @param fromCaller whether this is the exchange's own thread, which may then do the first write itself
     */
    protected abstract void start(Lease lease, boolean fromCaller);

    /** As {@link #start}, but the first call of each kind that is not post-quantum waits to be in the inventory. */
    @SuppressWarnings("FutureReturnValueIgnored")
    final void startOnceOnFile(Lease lease, boolean fromCaller) {
        CompletableFuture<?> onFile = route.traffic().outcome() == Outcome.POST_QUANTUM
                ? null
                : Audit.holdUntilOnFile(traffic(lease.exchange()));
        if (onFile == null) {
            start(lease, fromCaller);
            return;
        }
        onFile.thenRun(() -> {
            try {
                start(lease, false);
            } catch (Throwable e) {
                lease.fail(e);
            }
        });
    }

    /** Tells the inventory that the exchange is being sent. */
    protected final void count(Exchange exchange) {
        Audit.count(traffic(exchange));
    }

    private Traffic traffic(Exchange exchange) {
        return Audit.ofRequest(route.traffic(), exchange.head().fields());
    }

    /** Whether it is past {@code connectionTimeToLive}. */
    protected final boolean isTooOld(long now) {
        return now >= lifeEnd;
    }

    /** The server has said how long it keeps an idle connection. */
    protected final void limitIdleTime(long nanos) {
        maxIdle = Math.min(maxIdle, nanos);
    }

    protected final void restartIdleTime(long now) {
        idleEnd = Clock.after(now, maxIdle);
    }

    /** For a connection that has no exchange: returns whether it is to close now, and otherwise sets the timer. */
    protected final boolean expiresWhileIdle(long now) {
        if (isTooOld(now) || (now >= idleEnd && entry.retireIfSpare())) {
            return true;
        }
        if (now >= idleEnd) {
            restartIdleTime(now);
        }
        setIdleTimer();
        return false;
    }

    protected final void setIdleTimer() {
        timer.fireBy(Math.min(lifeEnd, idleEnd));
    }
}
