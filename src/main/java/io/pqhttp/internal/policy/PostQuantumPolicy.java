package io.pqhttp.internal.policy;

import io.pqhttp.NotPostQuantumException;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.policy.Requirement.Mode;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * What one client does about a TLS, QUIC or SSH connection that is not post-quantum. The JVM's requirement is a floor:
 * for each origin, the stricter of it and the builder's applies. Safe for any thread.
 */
public final class PostQuantumPolicy {
    private static final AtomicBoolean WARNED_OF_SIKE = new AtomicBoolean();

    private final String engine;
    private final @Nullable String fipsModule;
    private final Requirement jvm;
    private final Requirement own;
    private final Map<Origin, Boolean> warned = Collections.synchronizedMap(new LruMap<>(4096));

    /**
     * {@code engine} and {@code fipsModule} are what the inventory says of these connections. {@code asked} and
     * {@code exemptHosts}, which is null if it is not set, are the builder's.
     */
    public PostQuantumPolicy(
            String engine,
            @Nullable String fipsModule,
            Requirement jvm,
            Mode asked,
            @Nullable List<String> exemptHosts) {
        this.engine = engine;
        this.fipsModule = fipsModule;
        this.jvm = jvm;
        own = jvm.withBuilder(asked, exemptHosts);
        if (asked == Mode.REQUIRE) {
            OtherClients.watchCredentials();
            Audit.note(Fact.BUILDER_REQUIRES, "true");
        }
        for (String host : exemptHosts == null ? List.<String>of() : exemptHosts) {
            Audit.note(Fact.BUILDER_EXEMPT_HOSTS, host);
        }
    }

    private Mode modeFor(Origin origin) {
        return jvm.modeFor(origin).orStricter(own.modeFor(origin));
    }

    /** Whether a connection to this origin is refused unless it is post-quantum. */
    public boolean requires(Origin origin) {
        return modeFor(origin) == Mode.REQUIRE;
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
        boolean exempt = own.exemptHosts().matches(origin) && jvm.modeFor(origin) == Mode.ALLOW;
        Outcome otherwise = exempt ? Outcome.EXEMPT : Outcome.CLASSICAL;
        return traffic(origin, protocol, keyExchange, postQuantum ? Outcome.POST_QUANTUM : otherwise);
    }

    private Traffic traffic(Origin origin, @Nullable String protocol, @Nullable String keyExchange, Outcome outcome) {
        String client = origin.scheme().equals("sftp") ? "PqSftp" : Traffic.OUR_CLIENT;
        return new Traffic(origin.toString(), client, engine, fipsModule, protocol, keyExchange, outcome);
    }

    /** Records a refusal, and logs it once for each origin. */
    public NotPostQuantumException refuse(
            Origin origin, @Nullable String protocol, @Nullable String keyExchange, String reason) {
        String list = jvm.modeFor(origin) == Mode.REQUIRE
                ? Property.EXEMPT_HOSTS + ". A builder cannot loosen " + Property.REQUIRE_POST_QUANTUM
                : "postQuantumExemptHosts";
        String message = "requirePostQuantum is set and " + origin + " is not post-quantum: " + reason
                + ". No request was sent. To allow this host, add it to " + list;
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
        if (modeFor(origin) == Mode.WARN && warned.put(origin, true) == null) {
            Log.warn(origin + " is not post-quantum: " + reason);
        }
    }
}
