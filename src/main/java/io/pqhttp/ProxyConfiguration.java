package io.pqhttp;

import io.pqhttp.internal.net.AmbientProxy;
import java.net.URI;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.ProxyAuthScheme;

/**
 * An HTTP proxy. Each value comes from the builder, or else from the system properties, or if none of those is set,
 * from the environment. Immutable.
 */
public final class ProxyConfiguration {
    private final Builder given;
    private final @Nullable String scheme;
    private final @Nullable String host;
    private final int port;
    private final @Nullable String username;
    private final @Nullable String password;
    private final Set<String> nonProxyHosts;

    private ProxyConfiguration(Builder builder) {
        given = builder.copy();
        AmbientProxy ambient = AmbientProxy.find(
                builder.scheme,
                new AmbientProxy.Given(builder.host != null, builder.port != 0),
                builder.useSystemPropertyValues ? System::getProperty : null,
                builder.useEnvironmentVariableValues ? System::getenv : null);
        scheme = builder.host == null && ambient.scheme() != null ? ambient.scheme() : builder.scheme;
        host = builder.host != null ? builder.host : ambient.host();
        port = builder.port != 0 ? builder.port : ambient.port();
        username = builder.username != null ? builder.username : ambient.username();
        password = builder.password != null ? builder.password : ambient.password();
        nonProxyHosts = builder.nonProxyHosts != null ? Set.copyOf(builder.nonProxyHosts) : ambient.nonProxyHosts();
    }

    /** A builder with nothing set. */
    public static Builder builder() {
        return new Builder();
    }

    /** How the proxy is reached; null is {@code http}. */
    public @Nullable String scheme() {
        return scheme;
    }

    /** Null if there is no proxy. */
    public @Nullable String host() {
        return host;
    }

    /** Zero is the scheme's own. */
    public int port() {
        return port;
    }

    /** Null if there is no login. */
    public @Nullable String username() {
        return username;
    }

    /** Null if there is none. */
    public @Nullable String password() {
        return password;
    }

    /** The hosts that are reached directly. */
    public Set<String> nonProxyHosts() {
        return nonProxyHosts;
    }

    /** A builder with the values that this one was given. */
    public Builder toBuilder() {
        return given.copy();
    }

    private List<@Nullable Object> values() {
        return Arrays.asList(scheme, host, port, username, password, nonProxyHosts);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ProxyConfiguration that && values().equals(that.values());
    }

    @Override
    public int hashCode() {
        return values().hashCode();
    }

    /** Leaves the login out. */
    @Override
    public String toString() {
        return "ProxyConfiguration(" + host + ":" + port + ")";
    }

    /** Has the setters of the CRT's and Netty's builders, and Apache's {@code endpoint}. */
    public static final class Builder {
        private @Nullable String scheme;
        private @Nullable String host;
        private int port;
        private @Nullable String username;
        private @Nullable String password;
        private @Nullable Set<String> nonProxyHosts;
        private boolean useSystemPropertyValues = true;
        private boolean useEnvironmentVariableValues = true;

        private Builder() {}

        private Builder copy() {
            return new Builder()
                    .scheme(scheme)
                    .host(host)
                    .port(port)
                    .username(username)
                    .password(password)
                    .nonProxyHosts(nonProxyHosts)
                    .useSystemPropertyValues(useSystemPropertyValues)
                    .useEnvironmentVariableValues(useEnvironmentVariableValues);
        }

        /**
         * {@code https} speaks TLS to the proxy, and reads {@code https.proxyHost} and {@code HTTPS_PROXY} in place of
         * their {@code http} twins. Default: {@code http}.
         */
        public Builder scheme(@Nullable String value) {
            scheme = value;
            return this;
        }

        /** The proxy's host name or address. */
        public Builder host(@Nullable String value) {
            host = value;
            return this;
        }

        /** The proxy's port. */
        public Builder port(int value) {
            port = value;
            return this;
        }

        /** Sets the scheme, host and port at once. */
        public Builder endpoint(URI value) {
            if (value.getHost() == null || value.getRawUserInfo() != null) {
                throw new IllegalArgumentException("The proxy's endpoint must be scheme://host[:port], with no login");
            }
            return scheme(value.getScheme()).host(value.getHost()).port(Math.max(value.getPort(), 0));
        }

        /** For a Basic login, which is sent to the proxy alone and without waiting to be asked. */
        public Builder username(@Nullable String value) {
            username = value;
            return this;
        }

        /** For the Basic login. */
        public Builder password(@Nullable String value) {
            password = value;
            return this;
        }

        /**
         * Only {@code BASIC} is supported.
         *
         * @throws IllegalArgumentException for any other
         */
        public Builder proxyAuthScheme(@Nullable ProxyAuthScheme value) {
            if (value != null && value != ProxyAuthScheme.BASIC) {
                throw new IllegalArgumentException("proxyAuthScheme " + value + " is not supported; only BASIC is");
            }
            return this;
        }

        /** Hosts to reach directly: names with their subdomains, wildcards, addresses, CIDR ranges or expressions. */
        public Builder nonProxyHosts(@Nullable Set<String> value) {
            nonProxyHosts = value == null ? null : new HashSet<>(value);
            return this;
        }

        /** Adds to {@link #nonProxyHosts}. */
        public Builder addNonProxyHost(String value) {
            if (nonProxyHosts == null) {
                nonProxyHosts = new HashSet<>();
            }
            nonProxyHosts.add(value);
            return this;
        }

        /** Whether to read {@code http.proxyHost} and its kin. Default: true. */
        public Builder useSystemPropertyValues(@Nullable Boolean value) {
            useSystemPropertyValues = !Boolean.FALSE.equals(value);
            return this;
        }

        /** Whether to read {@code HTTP_PROXY} and {@code NO_PROXY}, in either case. Default: true. */
        public Builder useEnvironmentVariableValues(@Nullable Boolean value) {
            useEnvironmentVariableValues = !Boolean.FALSE.equals(value);
            return this;
        }

        /** Reads the properties and the environment now. */
        public ProxyConfiguration build() {
            return new ProxyConfiguration(this);
        }
    }
}
