package io.pqhttp.internal.net;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The proxy that system properties or the environment name. As in the SDK, the configured scheme picks the {@code http}
 * or the {@code https} settings, and the environment counts only when no property is set.
 *
 * @param scheme how to reach the proxy, if its URL says so
 * @param port 0 if it is not given
 */
public record AmbientProxy(
        @Nullable String scheme,
        @Nullable String host,
        int port,
        @Nullable String username,
        @Nullable String password,
        Set<String> nonProxyHosts) {

    private static final AmbientProxy NONE = new AmbientProxy(null, null, 0, null, null, Set.of());

    /** What a builder has set itself. A value that it overrides is no error, however it is written. */
    public record Given(boolean host, boolean port) {
        public static final Given NOTHING = new Given(false, false);
    }

    /** A null source is switched off. */
    public static AmbientProxy find(
            @Nullable String scheme,
            @Nullable UnaryOperator<@Nullable String> properties,
            @Nullable UnaryOperator<@Nullable String> environment) {
        return find(scheme, Given.NOTHING, properties, environment);
    }

    public static AmbientProxy find(
            @Nullable String scheme,
            Given given,
            @Nullable UnaryOperator<@Nullable String> properties,
            @Nullable UnaryOperator<@Nullable String> environment) {
        String prefix = "https".equalsIgnoreCase(scheme) ? "https" : "http";
        AmbientProxy found = properties == null ? null : fromProperties(prefix, given, properties);
        if (found == null && environment != null) {
            found = fromEnvironment(prefix, given, environment);
        }
        return found == null ? NONE : found;
    }

    private static @Nullable AmbientProxy fromProperties(
            String prefix, Given given, UnaryOperator<@Nullable String> properties) {
        String host = nonBlank(properties.apply(prefix + ".proxyHost"));
        String port = nonBlank(properties.apply(prefix + ".proxyPort"));
        String user = nonBlank(properties.apply(prefix + ".proxyUser"));
        String password = properties.apply(prefix + ".proxyPassword");
        String bypass = nonBlank(properties.apply("http.nonProxyHosts"));
        if (host == null && port == null && user == null && password == null && bypass == null) {
            return null;
        }
        boolean portIsUsed = (host != null || given.host()) && !given.port();
        return new AmbientProxy(
                null, host, portIsUsed ? port(port, prefix + ".proxyPort") : 0, user, password, split(bypass));
    }

    private static AmbientProxy fromEnvironment(
            String prefix, Given given, UnaryOperator<@Nullable String> environment) {
        String name = prefix + "_proxy";
        String url = variable(environment, name);
        Set<String> bypass = split(variable(environment, "no_proxy"));
        if (url == null) {
            return new AmbientProxy(null, null, 0, null, null, bypass);
        }
        Matcher parts = Pattern.compile("(?:(?i)(https?)://)?(?:([^:]*)(?::(.*))?@)?(\\[[^]]+]|[^:/@]+)(?::(\\d+))?/?")
                .matcher(url);
        if (!parts.matches() || (parts.group(1) == null && url.contains("://"))) {
            if (given.host()) {
                return new AmbientProxy(null, null, 0, null, null, bypass);
            }
            // The value is left out, since it may hold a password.
            throw new IllegalArgumentException(
                    "The variable " + name + " is not of the form [http[s]://][user[:password]@]host[:port]");
        }
        String urlScheme = parts.group(1) == null ? "http" : parts.group(1).toLowerCase(Locale.ROOT);
        return new AmbientProxy(
                urlScheme,
                parts.group(4),
                given.port() ? 0 : port(parts.group(5), name),
                decode(parts.group(2)),
                decode(parts.group(3)),
                bypass);
    }

    /** As in the SDK and in curl, the name in lower case wins. */
    private static @Nullable String variable(UnaryOperator<@Nullable String> environment, String name) {
        String lower = nonBlank(environment.apply(name));
        return lower != null ? lower : nonBlank(environment.apply(name.toUpperCase(Locale.ROOT)));
    }

    private static @Nullable String nonBlank(@Nullable String text) {
        return text == null || text.isBlank() ? null : text.trim();
    }

    private static Set<String> split(@Nullable String list) {
        return list == null ? Set.of() : Set.copyOf(Arrays.asList(list.trim().split("\\s*[,|]\\s*", -1)));
    }

    private static int port(@Nullable String text, String setting) {
        try {
            return text == null ? 0 : Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("The port in " + setting + " is not a number", e);
        }
    }

    /** A stray percent sign is taken as it stands, as the SDK takes it. */
    private static @Nullable String decode(@Nullable String text) {
        try {
            return text == null ? null : URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            return text;
        }
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
