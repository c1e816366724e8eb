package io.pqhttp.internal.probe;

import io.pqhttp.ProxyConfiguration;
import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.config.Engines;
import io.pqhttp.internal.engine.Feature;
import io.pqhttp.internal.net.AmbientProxy;
import io.pqhttp.internal.trust.TrustStores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/** The rules that the command line shares with the library, and that need no server. */
public final class Probes {
    private Probes() {}

    /** Leaves only printable ASCII. */
    public static String escape(String text) {
        return Text.escape(text);
    }

    /** As {@link Engine#require}. */
    public static void requireHttp3() {
        Engines.load().require(Feature.QUIC, "--http3");
    }

    /** Throws the bare reason why a client would not take this PEM bundle. */
    public static void checkBundle(Path file) throws IOException {
        try {
            TrustStores.ofPemFile(file);
        } catch (IllegalArgumentException e) {
            throw new IOException(Objects.requireNonNullElse(e.getCause(), e).getMessage(), e);
        }
    }

    /** Reads a URL as it would be read from {@code HTTP_PROXY}. Throws {@link IllegalArgumentException}. */
    public static ProxyConfiguration proxy(String url) {
        AmbientProxy named = AmbientProxy.find(null, null, Map.of("http_proxy", url)::get);
        if (named.host() == null) {
            throw new IllegalArgumentException("The proxy's URL is blank");
        }
        return ProxyConfiguration.builder()
                .useSystemPropertyValues(false)
                .useEnvironmentVariableValues(false)
                .scheme(named.scheme())
                .host(named.host())
                .port(named.port())
                .username(named.username())
                .password(named.password())
                .build();
    }
}
