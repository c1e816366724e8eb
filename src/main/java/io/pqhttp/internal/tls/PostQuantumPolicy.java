package io.pqhttp.internal.tls;

import io.pqhttp.NotPostQuantumException;
import io.pqhttp.internal.audit.Audit;
import io.pqhttp.internal.audit.Outcome;
import io.pqhttp.internal.audit.Traffic;
import io.pqhttp.internal.base.KeyExchanges;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.net.HostPatterns;
import io.pqhttp.internal.net.Origin;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What to do about a TLS, QUIC or SSH connection that is not post-quantum. Safe for any thread. */
public final class PostQuantumPolicy {
    private static final AtomicBoolean WARNED_OF_SIKE = new AtomicBoolean();

    public enum Mode {
        ALLOW,
        WARN,
        REQUIRE
    }

    private final String engine;
    private final Mode mode;
    private final HostPatterns exempt;
    private final Map<Origin, Boolean> warned = Collections.synchronizedMap(new LruMap<>(4096));

    /** {@code engine} is what the inventory calls the implementation whose connections this judges. */
    public PostQuantumPolicy(String engine, Mode mode, HostPatterns exempt) {
        this.engine = engine;
        this.mode = mode;
        this.exempt = exempt;
    }

    /** Whether a connection to this origin is refused unless it is post-quantum. */
    public boolean requires(Origin origin) {
        return mode == Mode.REQUIRE && !exempt.matches(origin);
    }

    /** For an HTTP origin, before any connection is made. */
    public void checkScheme(Origin origin) throws NotPostQuantumException {
        if (!origin.secure()) {
            refuseOrWarn(origin, null, null, "it is plain http");
        }
    }

    /** For what was negotiated, before any request byte. {@code protocol} is such as {@code TLSv1.3}. */
    public void checkKeyExchange(Origin origin, String keyExchange, String protocol, boolean postQuantum)
            throws NotPostQuantumException {
        if (postQuantum) {
            return;
        }
        boolean sike = KeyExchanges.isSike(keyExchange);
        refuseOrWarn(
                origin,
                protocol,
                keyExchange,
                "it negotiated " + keyExchange + " in " + protocol + (sike ? ", and SIKE is broken" : ""));
        if (sike && WARNED_OF_SIKE.compareAndSet(false, true)) {
            Log.warn(origin + " negotiated " + keyExchange + ". SIKE was broken in 2022, so such a connection"
                    + " is only as safe as its classical half, and does not count as post-quantum");
        }
    }

    /** How the inventory counts the calls on a connection that has passed. */
    public Traffic admitted(
            Origin origin, @Nullable String protocol, @Nullable String keyExchange, boolean postQuantum) {
        Outcome otherwise = exempt.matches(origin) ? Outcome.EXEMPT : Outcome.CLASSICAL;
        return traffic(origin, protocol, keyExchange, postQuantum ? Outcome.POST_QUANTUM : otherwise);
    }

    private Traffic traffic(Origin origin, @Nullable String protocol, @Nullable String keyExchange, Outcome outcome) {
        String client = origin.scheme().equals("sftp") ? "PqSftp" : Traffic.OUR_CLIENT;
        return new Traffic(origin.toString(), client, engine, protocol, keyExchange, outcome);
    }

    /** Records a refusal, and logs it once for each origin. */
    public NotPostQuantumException refuse(
            Origin origin, @Nullable String protocol, @Nullable String keyExchange, String reason) {
        String message = "requirePostQuantum is set and " + origin + " is not post-quantum: " + reason
                + ". No request was sent. To allow this host, add it to postQuantumExemptHosts";
        Audit.refused(traffic(origin, protocol, keyExchange, Outcome.REFUSED));
        if (warned.put(origin, true) == null) {
            Log.warn(message);
        }
        return new NotPostQuantumException(message, origin.toString(), protocol, keyExchange);
    }

    private void refuseOrWarn(Origin origin, @Nullable String protocol, @Nullable String keyExchange, String reason)
            throws NotPostQuantumException {
        if (requires(origin)) {
            throw refuse(origin, protocol, keyExchange, reason);
        }
        if (mode == Mode.WARN && !exempt.matches(origin) && warned.put(origin, true) == null) {
            Log.warn(origin + " is not post-quantum: " + reason);
        }
    }
}
