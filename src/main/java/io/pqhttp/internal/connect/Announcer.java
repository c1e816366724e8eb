package io.pqhttp.internal.connect;

import io.pqhttp.ConnectionListener;
import io.pqhttp.TlsInfo;
import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.loop.EventLoop;
import io.pqhttp.internal.loop.Timer;
import io.pqhttp.internal.loop.Workers;
import io.pqhttp.internal.loop.Workers.Task;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.policy.Audit;
import io.pqhttp.internal.policy.Traffic;
import io.pqhttp.internal.pool.PoolEntry;
import io.pqhttp.internal.transport.Route;
import java.io.IOException;
import java.net.InetAddress;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells the user's listener, the log and JFR of a client's connections. The listener runs on a worker, since it may
 * hang. Safe for any thread.
 */
public final class Announcer {
    /** For the probe: a listener that also hears which address each connection reached, plain ones included. */
    public interface AddressListener extends ConnectionListener {
        void onAddress(InetAddress peer);
    }

    private static final String LISTENER = "the ConnectionListener";

    private final @Nullable ConnectionListener listener;
    private final Workers workers;

    Announcer(@Nullable ConnectionListener listener, Workers workers) {
        this.listener = listener;
        this.workers = workers;
    }

    void admitted(TlsInfo info, Traffic traffic) {
        if (Log.isDebugEnabled()) {
            Log.debug("Connected to " + info + " in " + info.duration().toMillis() + " ms");
        }
        Audit.handshake(traffic, info.resumed(), info.duration());
    }

    /** For a connection that is admitted. Returns what its first request has to wait for, if anything. */
    @Nullable
    Task<?> opened(Opening opening, PoolEntry entry, Route route, InetAddress peer) {
        if (listener instanceof AddressListener probe) {
            probe.onAddress(peer);
        }
        if (listener == null) {
            return null;
        }
        Origin origin = route.origin();
        EventLoop loop = opening.loop();
        long timeout = opening.settings.timeouts().tlsNegotiation();
        // HTTP/2 is not open until the server's SETTINGS have come.
        entry.beforeOpeningFails(cause -> tellLater(
                "onFailure", origin, () -> failed(origin, cause), loop, timeout, () -> entry.onClosed(cause)));
        TlsInfo info = route.tls();
        if (info == null) {
            return null;
        }
        // onClose comes only after onHandshake has returned, however late that is.
        AtomicInteger untilClosed = new AtomicInteger(2);
        Runnable countDown = () -> {
            if (untilClosed.decrementAndGet() == 0) {
                tellLater("onClose", origin, () -> tell(user -> user.onClose(info)), loop, timeout, () -> {});
            }
        };
        entry.afterClose(countDown);
        return workers.submit(LISTENER, origin, Executors.callable(() -> {
            tell(user -> user.onHandshake(info));
            countDown.run();
        }));
    }

    /**
     * For an event that no opening waits for, so a timer gives it up. It has a limit of its own, and so holds up no
     * handshake. {@code then} runs whatever comes of it.
     */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void tellLater(String method, Origin origin, Runnable event, EventLoop loop, long timeout, Runnable then) {
        try {
            Task<?> task = workers.submit(LISTENER + "'s " + method, origin, Executors.callable(event));
            Timer timer = loop.newTimer(() -> task.cancel(false));
            timer.fireBy(Clock.after(loop.now(), timeout));
            task.whenComplete((result, failure) -> {
                timer.cancel();
                if (failure != null) {
                    Log.warn("No answer from " + task + ". The client goes on without it");
                }
                then.run();
            });
        } catch (Throwable e) {
            then.run();
            Log.error("The ConnectionListener could not be told of a close or a failure", e);
        }
    }

    /** A handshake has failed at one address, and the connection has been made at another. */
    void passedOver(Opening opening, Origin origin, IOException fault) {
        Log.warn("" + fault.getMessage());
        if (listener != null) {
            long timeout = opening.settings.timeouts().tlsNegotiation();
            tellLater("onFailure", origin, () -> failed(origin, fault), opening.loop(), timeout, () -> {});
        }
    }

    /** Returns what the requests have to wait for before they fail, if anything. */
    @Nullable
    Task<?> failedOpening(Origin origin, Throwable cause) {
        return listener == null
                ? null
                : workers.submit(LISTENER + "'s onFailure", origin, Executors.callable(() -> failed(origin, cause)));
    }

    /** On this thread, which must not be a loop. */
    void failed(Origin origin, Throwable cause) {
        tell(user -> user.onFailure(origin.toString(), cause));
    }

    private void tell(Consumer<ConnectionListener> event) {
        try {
            if (listener != null) {
                event.accept(listener);
            }
        } catch (Throwable e) {
            Log.error("The ConnectionListener threw an exception", e);
        }
    }
}
