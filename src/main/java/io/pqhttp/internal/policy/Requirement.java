package io.pqhttp.internal.policy;

import io.pqhttp.internal.origin.HostPatterns;
import io.pqhttp.internal.origin.Origin;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is asked of connections that are not post-quantum, by the JVM's properties or by one builder. Immutable. */
public record Requirement(Mode mode, HostPatterns exemptHosts) {
    public static final Requirement NONE = new Requirement(Mode.ALLOW, new HostPatterns(List.of(), false));

    /** From the loosest to the strictest. */
    public enum Mode {
        ALLOW,
        WARN,
        REQUIRE;

        Mode orStricter(Mode other) {
            return compareTo(other) < 0 ? other : this;
        }
    }

    public static Requirement ofJvm() {
        Property require = Property.REQUIRE_POST_QUANTUM;
        String hosts = Property.EXEMPT_HOSTS.value();
        return new Requirement(
                require.is("true") ? Mode.REQUIRE : require.is("warn") ? Mode.WARN : Mode.ALLOW,
                new HostPatterns(hosts == null ? List.of() : List.of(hosts.split(",", -1)), false));
    }

    /** That of a builder, which starts from this one. Null keeps these exempt hosts. */
    Requirement withBuilder(Mode asked, @Nullable List<String> exempt) {
        return new Requirement(mode.orStricter(asked), exempt == null ? exemptHosts : new HostPatterns(exempt, false));
    }

    /**
     * The setting that a client with no post-quantum key exchange would contradict, or null if it can be of use, as it
     * can for the hosts that the JVM exempts. {@code asked} is the builder's.
     */
    public @Nullable String ruleAgainstClassicalClient(Mode asked) {
        if (asked == Mode.REQUIRE) {
            return "requirePostQuantum(true)";
        }
        return mode == Mode.REQUIRE && exemptHosts.isEmpty() ? Property.REQUIRE_POST_QUANTUM + "=true" : null;
    }

    Mode modeFor(Origin origin) {
        return mode == Mode.ALLOW || exemptHosts.matches(origin) ? Mode.ALLOW : mode;
    }
}
