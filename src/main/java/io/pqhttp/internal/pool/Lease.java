package io.pqhttp.internal.pool;

import io.pqhttp.internal.base.IntrusiveList;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.exchange.Transfer;
import io.pqhttp.internal.loop.Signalable;
import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An exchange's claim on a slot: first its place in the queue, then the slot itself. Every exchange that the pool has
 * taken ends here, once. The slot goes back before the user hears of the end, unless the user cancelled. None of the
 * methods throws. The pool's lock guards the fields.
 */
public final class Lease extends IntrusiveList.Node<Lease> implements Signalable, Runnable {
    static {
        // A lease may have to fail while the heap is full, when no class can be loaded.
        Objects.requireNonNull(Resend.NEVER);
        Objects.requireNonNull(Ending.FAILED);
    }

    /** What an exchange's end says of the address that it was sent to. */
    enum Ending {
        SERVED,
        /** By a 5xx, a lost connection or a timeout. */
        FAILED,
        /** By the user, which says nothing. */
        GIVEN_UP
    }

    /** Where its slot is, or null while it has none. */
    @Nullable
    PoolEntry entry;
    /** Why the pool will give it no slot. */
    @Nullable
    Throwable rejection;
    /** For getting a slot. */
    long deadline;

    /** How many requests its address had once it got its slot. */
    int busyAtStart;

    boolean ended;

    private final Exchange exchange;
    private final OriginPool pool;
    private @Nullable Map<Resend, Integer> resends;

    Lease(Exchange exchange, OriginPool pool) {
        this.exchange = exchange;
        this.pool = pool;
    }

    public Exchange exchange() {
        return exchange;
    }

    /** The exchange has its whole response. The caller then has it {@linkplain Exchange#deliver deliver} the end. */
    public void complete(int status, @Nullable Transfer transfer) {
        boolean unread = exchange.holdsResponse();
        if (pool.release(this, unread, status < 500 ? Ending.SERVED : Ending.FAILED, transfer)) {
            if (unread) {
                exchange.keepPlace(this);
            }
            exchange.onEnd();
        }
    }

    /** For {@link Exchange#keepPlace}. */
    @Override
    public void run() {
        pool.freePlace();
    }

    public void fail(Throwable cause) {
        boolean byPeer = cause instanceof IOException && exchange.cancellation() == null;
        if (pool.release(this, false, byPeer ? Ending.FAILED : Ending.GIVEN_UP, null)) {
            exchange.metrics().failing(cause);
            exchange.fail(cause);
        }
    }

    /** Puts the exchange at the front of the queue if {@link Resend} allows that and its body has been kept. */
    public void resendOrFail(Resend why, Throwable cause) {
        Throwable failure = exchange.cancellation();
        try {
            resends = resends == null ? new EnumMap<>(Resend.class) : resends;
            if (failure == null
                    && resends.merge(why, 1, Integer::sum) <= why.limit(exchange.head(), pool.limits())
                    && exchange.body().rewind()) {
                pool.requeue(this);
                return;
            }
        } catch (Throwable e) {
            failure = e;
        }
        fail(failure != null ? failure : cause);
    }

    /** While it is in the queue, a signal can only mean that the exchange is cancelled. */
    @Override
    public void signal() {
        pool.dropIfCancelled(this);
    }
}
