package io.pqhttp.internal.connect;

import io.pqhttp.ConnectionListener;
import io.pqhttp.TlsInfo;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.policy.Audit;
import io.pqhttp.internal.policy.Traffic;
import io.pqhttp.internal.pool.PoolEntry;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** Tells the user's listener, the log and JFR of a client's connections. Safe for any thread. */
public final class Announcer {
    /** For the probe: a listener that also hears which address each connection reached, plain ones included. */
    public interface AddressListener extends ConnectionListener {
        void onAddress(InetAddress peer);
    }

    private static final String THREW = "The ConnectionListener threw an exception";

    private final @Nullable ConnectionListener listener;

    Announcer(@Nullable ConnectionListener listener) {
        this.listener = listener;
    }

    void admitted(TlsInfo info, Traffic traffic) {
        if (Log.isDebugEnabled()) {
            Log.debug("Connected to " + info + " in " + info.duration().toMillis() + " ms");
        }
        Audit.handshake(traffic, info.resumed(), info.duration());
        try {
            if (listener != null) {
                listener.onHandshake(info);
            }
        } catch (Throwable e) {
            Log.error(THREW, e);
        }
    }

    /** Comes after the connection is admitted, and before it can close. {@code info} is null on plain http. */
    void opened(PoolEntry entry, @Nullable TlsInfo info, InetAddress peer) {
        if (listener instanceof AddressListener probe) {
            probe.onAddress(peer);
        }
        if (listener != null && info != null) {
            entry.afterClose(() -> closed(info));
        }
    }

    private void closed(TlsInfo info) {
        try {
            if (listener != null) {
                listener.onClose(info);
            }
        } catch (Throwable e) {
            Log.error(THREW, e);
        }
    }

    void failed(Origin origin, Throwable cause) {
        try {
            if (listener != null) {
                listener.onFailure(origin.toString(), cause);
            }
        } catch (Throwable e) {
            Log.error(THREW, e);
        }
    }
}
