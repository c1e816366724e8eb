package io.pqhttp.internal.config;

import io.pqhttp.TlsCipherPreference;
import io.pqhttp.internal.audit.Audit;
import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.net.HostPatterns;
import io.pqhttp.internal.tls.PostQuantumPolicy.Mode;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The system properties that set a policy for every client. A builder's own setting, if not null, wins. */
public final class PolicyProperties {
    public static final String OTHER_CLIENTS = "pqhttp.otherClients";

    static final String PREFERENCE = "pqhttp.tlsCipherPreference";
    static final String REQUIRE = "pqhttp.requirePostQuantum";

    private static final String RELOAD = "pqhttp.reloadCertificates";
    private static final String EXEMPT = "pqhttp.postQuantumExemptHosts";

    /** What to do about an SDK call that goes by another HTTP client. */
    public enum Action {
        IGNORE,
        WARN,
        REFUSE
    }

    private PolicyProperties() {}

    public static Mode mode(@Nullable Boolean require, @Nullable Boolean warn) {
        Mode byProperty = mode();
        if (require != null ? require : byProperty == Mode.REQUIRE) {
            return Mode.REQUIRE;
        }
        return (warn != null ? warn : byProperty != Mode.ALLOW) ? Mode.WARN : Mode.ALLOW;
    }

    /** A value that is mistyped must not pass for "false". */
    private static Mode mode() {
        String value = System.getProperty(REQUIRE, "false");
        return switch (value.trim().toLowerCase(Locale.ROOT)) {
            case "true" -> Mode.REQUIRE;
            case "warn" -> Mode.WARN;
            case "false" -> Mode.ALLOW;
            default ->
                throw new IllegalArgumentException(
                        "-D" + REQUIRE + " must be true, warn or false, not " + Text.quote(value));
        };
    }

    /** A value that is mistyped must not pass for "ignore". */
    public static Action otherClients() {
        String value = System.getProperty(OTHER_CLIENTS);
        if (value == null) {
            return mode() == Mode.ALLOW ? Action.IGNORE : Action.WARN;
        }
        for (Action action : Action.values()) {
            if (action.name().equalsIgnoreCase(value.trim())) {
                return action;
            }
        }
        throw new IllegalArgumentException(
                "-D" + OTHER_CLIENTS + " must be ignore, warn or refuse, not " + Text.quote(value));
    }

    /** Whether the interceptor has anything to do. */
    public static boolean watchesOtherClients() {
        return otherClients() != Action.IGNORE || Audit.hasInventory();
    }

    public static HostPatterns exemptHosts(@Nullable List<String> own) {
        if (own != null) {
            return new HostPatterns(own, false);
        }
        String listed = property(EXEMPT);
        return new HostPatterns(listed == null ? List.of() : Arrays.asList(listed.split(",", -1)), false);
    }

    static boolean reloadCertificates() {
        String value = property(RELOAD);
        if (value != null && !value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException("-D" + RELOAD + " must be true or false, not " + Text.quote(value));
        }
        return Boolean.parseBoolean(value);
    }

    /** Null if the property is not set. */
    static @Nullable TlsCipherPreference preference() {
        String name = property(PREFERENCE);
        if (name == null) {
            return null;
        }
        for (TlsCipherPreference preference : TlsCipherPreference.values()) {
            if (preference.name().equalsIgnoreCase(name)) {
                return preference;
            }
        }
        throw new IllegalArgumentException("-D" + PREFERENCE + " must be one of "
                + Arrays.toString(TlsCipherPreference.values()) + ", not " + Text.quote(name));
    }

    private static @Nullable String property(String name) {
        String value = System.getProperty(name, "").trim();
        return value.isEmpty() ? null : value;
    }
}
