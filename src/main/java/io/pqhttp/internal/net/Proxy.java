package io.pqhttp.internal.net;

import io.pqhttp.ProxyConfiguration;
import io.pqhttp.internal.origin.HostPatterns;
import io.pqhttp.internal.origin.Origin;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** A proxy, and which origins go through it. Immutable. */
public final class Proxy {
    /** Null if there is a {@link #problem}. */
    private final @Nullable Origin address;

    private final @Nullable String problem;
    private final @Nullable String authorization;
    private final HostPatterns bypass;

    private Proxy(ProxyConfiguration configuration, String host) {
        String scheme = configuration.scheme() == null ? "http" : configuration.scheme();
        try {
            address = Origin.of(scheme, host, configuration.port() == 0 ? -1 : configuration.port());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("proxyConfiguration: " + e.getMessage(), e);
        }
        String user = configuration.username();
        String login = user + ":" + (configuration.password() == null ? "" : configuration.password());
        authorization = user == null || user.isEmpty()
                ? null
                : "Basic " + Base64.getEncoder().encodeToString(login.getBytes(StandardCharsets.UTF_8));
        bypass = new HostPatterns(configuration.nonProxyHosts(), true);
        problem = null;
    }

    private Proxy(String problem) {
        this.problem = problem;
        address = null;
        authorization = null;
        AmbientProxy.Given all = new AmbientProxy.Given(true, true);
        bypass = new HostPatterns(
                AmbientProxy.find(null, all, System::getProperty, System::getenv)
                        .nonProxyHosts(),
                true);
    }

    /**
     * Stands for a proxy of the system properties or the environment that cannot be parsed. That may be meant for
     * another program, so only the origins that would go through it fail.
     */
    public static Proxy unusable(IllegalArgumentException cause) {
        return new Proxy("The proxy of the system properties or the environment cannot be used. " + cause.getMessage());
    }

    /** Null if the configuration names no proxy. */
    public static @Nullable Proxy of(ProxyConfiguration configuration) {
        String host = configuration.host();
        return host == null || host.isBlank() ? null : new Proxy(configuration, host.trim());
    }

    public boolean serves(Origin origin) {
        return !bypass.matches(origin);
    }

    /** Throws {@link IllegalArgumentException} if it is {@link #unusable}, which no retry would mend. */
    public Origin address() {
        if (address == null) {
            throw new IllegalArgumentException(problem);
        }
        return address;
    }

    /** The value for Proxy-Authorization, which is a secret. */
    public @Nullable String authorization() {
        return authorization;
    }
}
