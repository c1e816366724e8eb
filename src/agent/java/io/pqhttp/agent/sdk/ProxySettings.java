package io.pqhttp.agent.sdk;

import io.pqhttp.ProxyConfiguration;
import io.pqhttp.agent.core.SdkClient;
import java.lang.reflect.Method;
import java.net.ProxySelector;
import java.net.URI;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The proxy of one of the SDK's clients. Their configurations have the same getters and no common type. Each has
 * already read the properties and the environment by its own rules, so ours reads neither.
 */
final class ProxySettings {
    private ProxySettings() {}

    static ProxyConfiguration take(Given given, SdkClient client) throws ReflectiveOperationException {
        return convert(given.take("proxyConfiguration", Object.class), client);
    }

    /** Where it is given no proxy, the S3 CRT client's native code reads the variable for the endpoint's scheme. */
    static ProxyConfiguration takeS3Crts(Given given, @Nullable URI endpoint) throws ReflectiveOperationException {
        Object theirs = given.take("proxyConfiguration", Object.class);
        if (theirs != null
                && (get(theirs, "host") != null
                        || Boolean.FALSE.equals(get(theirs, "isUseEnvironmentVariableValues")))) {
            return convert(theirs, SdkClient.S3_CRT);
        }
        return ProxyConfiguration.builder()
                .useSystemPropertyValues(false)
                .scheme(endpoint == null ? "https" : endpoint.getScheme())
                .build();
    }

    private static ProxyConfiguration convert(@Nullable Object theirs, SdkClient client)
            throws ReflectiveOperationException {
        ProxyConfiguration.Builder ours =
                ProxyConfiguration.builder().useSystemPropertyValues(false).useEnvironmentVariableValues(false);
        String host = theirs == null ? null : (String) get(theirs, "host");
        int port = theirs != null && get(theirs, "port") instanceof Integer number ? number : 0;
        boolean apache = client == SdkClient.APACHE || client == SdkClient.APACHE5;
        if (client == SdkClient.URL_CONNECTION && host == null) {
            refuseProxyOfTheJvm();
        }
        // Apache uses no proxy that has no port.
        if (theirs == null || host == null || (apache && port <= 0)) {
            return ours.build();
        }
        if (get(theirs, "ntlmDomain") instanceof String domain && !domain.isEmpty()) {
            throw Given.cannotHonour("proxyConfiguration's ntlmDomain");
        }
        Object login = get(theirs, "proxyAuthScheme");
        if (login != null && !login.toString().equalsIgnoreCase("BASIC")) {
            throw Given.cannotHonour("proxyConfiguration's proxyAuthScheme");
        }
        if (get(theirs, "nonProxyHosts") instanceof Set<?> direct) {
            direct.forEach(pattern -> ours.addNonProxyHost(pattern.toString()));
        }
        // URLConnection speaks no TLS to a proxy, whatever the scheme.
        return ours.scheme(client == SdkClient.URL_CONNECTION ? null : (String) get(theirs, "scheme"))
                .host(host)
                .port(Math.max(port, 0))
                .username((String) get(theirs, "username"))
                .password((String) get(theirs, "password"))
                .build();
    }

    /** HttpURLConnection follows these by itself, and pqhttp would go around the proxy. */
    private static void refuseProxyOfTheJvm() {
        for (String property : List.of("https.proxyHost", "http.proxyHost")) {
            if (!System.getProperty(property, "").isEmpty()) {
                throw Given.cannotHonour("use of -D" + property);
            }
        }
        ProxySelector selector = ProxySelector.getDefault();
        if (Boolean.getBoolean("java.net.useSystemProxies")
                || (selector != null && selector.getClass().getClassLoader() != null)) {
            throw Given.cannotHonour("use of the JVM's ProxySelector");
        }
    }

    /** Null also if this kind of configuration has no such getter. */
    private static @Nullable Object get(Object configuration, String name) throws ReflectiveOperationException {
        for (Method getter : configuration.getClass().getMethods()) {
            if (getter.getName().equals(name) && getter.getParameterCount() == 0) {
                return getter.invoke(configuration);
            }
        }
        return null;
    }
}
