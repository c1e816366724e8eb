package io.pqhttp.internal.tls;

import io.pqhttp.TlsInfo;
import io.pqhttp.internal.Log;
import io.pqhttp.internal.Recent;
import io.pqhttp.internal.exchange.Origin;
import io.pqhttp.internal.proxy.HostPatterns;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLException;

/** What to do about a connection that is not post-quantum. It goes by what was negotiated. Safe for any thread. */
public final class PostQuantumPolicy {
    private static final AtomicBoolean WARNED_OF_SIKE = new AtomicBoolean();

    public enum Mode {
        ALLOW,
        WARN,
        REQUIRE
    }

    private final Mode mode;
    private final HostPatterns exempt;
    private final Map<Origin, Boolean> warned = new Recent<>(4096);

    public PostQuantumPolicy(Mode mode, HostPatterns exempt) {
        this.mode = mode;
        this.exempt = exempt;
    }

    /** Comes before any connection is made. */
    public void checkScheme(Origin origin) throws SSLException {
        if (!origin.secure() && mode != Mode.ALLOW) {
            check(origin, "it is plain http");
        }
    }

    /** Comes before any request byte. */
    public void checkHandshake(Origin origin, TlsInfo info) throws SSLException {
        if (info.postQuantum()) {
            return;
        }
        boolean sike = KeyExchanges.isSike(info.keyExchange());
        if (mode != Mode.ALLOW) {
            check(
                    origin,
                    "it negotiated " + info.keyExchange() + " in " + info.protocol()
                            + (sike ? ", and SIKE is broken" : ""));
        }
        if (sike && WARNED_OF_SIKE.compareAndSet(false, true)) {
            Log.warn(origin + " negotiated " + info.keyExchange() + ". SIKE was broken in 2022, so such a connection"
                    + " is only as safe as its classical half, and does not count as post-quantum");
        }
    }

    private void check(Origin origin, String reason) throws SSLException {
        if (exempt.matches(origin)) {
            return;
        }
        if (mode == Mode.REQUIRE) {
            throw new SSLException("requirePostQuantum is set and " + origin + " is not post-quantum: " + reason
                    + ". No request was sent. To allow this host, add it to postQuantumExemptHosts");
        }
        boolean first;
        synchronized (warned) {
            first = warned.put(origin, true) == null;
        }
        if (first) {
            Log.warn(origin + " is not post-quantum: " + reason);
        }
    }
}
