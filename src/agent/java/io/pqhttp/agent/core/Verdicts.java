package io.pqhttp.agent.core;

import io.pqhttp.NotPostQuantumException;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.policy.Audit;
import io.pqhttp.internal.policy.Fact;
import io.pqhttp.internal.policy.KeyExchanges;
import io.pqhttp.internal.policy.OtherClients;
import io.pqhttp.internal.policy.Outcome;
import io.pqhttp.internal.policy.Property;
import io.pqhttp.internal.policy.Requirement;
import io.pqhttp.internal.policy.Requirement.Mode;
import io.pqhttp.internal.policy.Traffic;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JVM's policy, as it stands now, for one connection that is not pqhttp's. */
final class Verdicts {
    private static final Map<String, Boolean> TOLD = Collections.synchronizedMap(new LruMap<>(4096));

    private final Connection connection;
    private final Requirement jvm = Requirement.ofJvm();
    private final OtherClients others = new OtherClients();

    Verdicts(Connection connection) {
        this.connection = connection;
        Audit.watching(Fact.AGENT);
    }

    /** Whether there is anything to refuse, to warn of or to count. */
    static boolean areWanted() {
        return Requirement.ofJvm().mode() != Mode.ALLOW || new OtherClients().watchesEveryCall();
    }

    private boolean isExempt() {
        Origin origin = connection.origin();
        return (origin != null && jvm.exemptHosts().matches(origin))
                || others.exempts(connection.client())
                || others.exempts(connection.stack());
    }

    /** Records and returns the refusal of a handshake of JSSE's, or returns null if it may go on. */
    @Nullable
    NotPostQuantumException refusalOf(String protocol, String keyExchange) {
        if (jvm.mode() != Mode.REQUIRE || KeyExchanges.isPostQuantum(keyExchange) || isExempt()) {
            return null;
        }
        String message = Property.REQUIRE_POST_QUANTUM + "=true, and " + classical(protocol, keyExchange)
                + ". No data was sent. Both the JDK and the server need X25519MLKEM768. " + wayOut();
        Audit.refused(traffic(protocol, keyExchange, Outcome.REFUSED));
        warnOnce(message);
        return new NotPostQuantumException(message, connection.peer(), protocol, keyExchange);
    }

    /** For a handshake of JSSE's that has succeeded. */
    void count(String protocol, String keyExchange, String cipher, @Nullable String signature) {
        Outcome otherwise = isExempt() ? Outcome.EXEMPT : Outcome.CLASSICAL;
        Outcome outcome = KeyExchanges.isPostQuantum(keyExchange) ? Outcome.POST_QUANTUM : otherwise;
        Audit.countBeforeSending(traffic(protocol, keyExchange, outcome).withHandshake(cipher, signature));
        if (outcome == Outcome.CLASSICAL && jvm.mode() == Mode.WARN) {
            warnOnce(classical(protocol, keyExchange));
        }
    }

    /** Counts a handshake that the agent cannot read. Returns why it must not be made, or null if it may. */
    @Nullable
    String judgeUnseen() {
        if (isExempt()) {
            Audit.countBeforeSending(traffic(null, null, Outcome.EXEMPT));
            return null;
        }
        String uncovered = others.setting() + ": a connection to " + peer() + " is not covered by pqhttp, since its TLS"
                + " is done by " + connection.stack() + ". ";
        String cure = "Have it use the JDK's TLS. " + wayOut();
        if (others.refuses()) {
            String message = uncovered + "No data was sent. " + cure;
            Audit.refused(traffic(null, null, Outcome.REFUSED));
            warnOnce(message);
            return message;
        }
        Audit.countBeforeSending(traffic(null, null, Outcome.NOT_COVERED));
        if (others.warns()) {
            warnOnce(uncovered + cure);
        }
        return null;
    }

    private String peer() {
        return connection.origin() == null ? "a host that is not known" : connection.peer();
    }

    private String classical(String protocol, String keyExchange) {
        return peer() + " is not post-quantum: " + connection.client() + " negotiated " + keyExchange + " in "
                + protocol;
    }

    private String wayOut() {
        return "To allow it as it is, add "
                + (connection.origin() == null ? "" : "the host to " + Property.EXEMPT_HOSTS + ", or ")
                + connection.client() + " to " + Property.EXEMPT_CLIENTS;
    }

    private Traffic traffic(@Nullable String protocol, @Nullable String keyExchange, Outcome outcome) {
        return new Traffic(connection.peer(), connection.client(), null, null, protocol, keyExchange, outcome);
    }

    private static void warnOnce(String message) {
        if (TOLD.put(message, true) == null) {
            Log.warn(message);
        }
    }
}
