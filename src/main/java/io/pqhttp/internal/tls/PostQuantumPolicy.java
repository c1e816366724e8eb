package io.pqhttp.internal.tls;

import io.pqhttp.internal.base.KeyExchanges;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.net.HostPatterns;
import io.pqhttp.internal.net.Origin;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLException;

/** What to do about a TLS, QUIC or SSH connection that is not post-quantum. Safe for any thread. */
public final class PostQuantumPolicy {
    private static final AtomicBoolean WARNED_OF_SIKE = new AtomicBoolean();

    public enum Mode {
        ALLOW,
        WARN,
        REQUIRE
    }

    private final Mode mode;
    private final HostPatterns exempt;
    private final Map<Origin, Boolean> warned = Collections.synchronizedMap(new LruMap<>(4096));

    public PostQuantumPolicy(Mode mode, HostPatterns exempt) {
        this.mode = mode;
        this.exempt = exempt;
    }

    /** Whether a connection to this origin is refused unless it is post-quantum. */
    public boolean requires(Origin origin) {
        return mode == Mode.REQUIRE && !exempt.matches(origin);
    }

    /** For an HTTP origin, before any connection is made. */
    public void checkScheme(Origin origin) throws SSLException {
        if (!origin.secure()) {
            refuseOrWarn(origin, "it is plain http");
        }
    }

    /** For what was negotiated, before any request byte. {@code protocol} is such as {@code TLSv1.3}. */
    public void checkKeyExchange(Origin origin, String keyExchange, String protocol, boolean postQuantum)
            throws SSLException {
        if (postQuantum) {
            return;
        }
        boolean sike = KeyExchanges.isSike(keyExchange);
        refuseOrWarn(origin, "it negotiated " + keyExchange + " in " + protocol + (sike ? ", and SIKE is broken" : ""));
        if (sike && WARNED_OF_SIKE.compareAndSet(false, true)) {
            Log.warn(origin + " negotiated " + keyExchange + ". SIKE was broken in 2022, so such a connection"
                    + " is only as safe as its classical half, and does not count as post-quantum");
        }
    }

    private void refuseOrWarn(Origin origin, String reason) throws SSLException {
        if (requires(origin)) {
            throw new SSLException("requirePostQuantum is set and " + origin + " is not post-quantum: " + reason
                    + ". No request was sent. To allow this host, add it to postQuantumExemptHosts");
        }
        if (mode == Mode.WARN && !exempt.matches(origin) && warned.put(origin, true) == null) {
            Log.warn(origin + " is not post-quantum: " + reason);
        }
    }
}
