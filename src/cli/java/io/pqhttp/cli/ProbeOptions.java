package io.pqhttp.cli;

import io.pqhttp.ProxyConfiguration;
import io.pqhttp.internal.net.AmbientProxy;
import io.pqhttp.internal.probe.TlsHandshakes;
import io.pqhttp.internal.trust.TrustStores;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** How to probe. */
final class ProbeOptions {
    @Option(names = "--all", description = "Also try each key exchange in turn, the legacy ones too.")
    boolean all;

    @Option(names = "--http3", description = "Use HTTP/3, over QUIC, in place of TCP.")
    boolean http3;

    @Option(names = "--request", description = "Also send a HEAD request, and report its status.")
    boolean request;

    @Option(
            names = "--ca-file",
            paramLabel = "FILE",
            description = "Trust the certificates in this PEM file, in place of the JVM's.")
    @Nullable
    Path caFile;

    @Option(
            names = "--proxy",
            paramLabel = "URL",
            converter = ProxyConverter.class,
            description = "[http[s]://][user:password@]host:port. Default: the environment's.")
    @Nullable
    ProxyConfiguration proxy;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            converter = TimeoutConverter.class,
            description = "For each lookup, connection and handshake, such as 10, 0.5 or 500ms. Default: 5.")
    Duration timeout = Duration.ofSeconds(5);

    /** Throws if no target could be probed with these options. */
    void check() throws IOException {
        if (http3 && proxy != null) {
            throw new IllegalArgumentException("--http3 contradicts --proxy, since QUIC cannot use a proxy");
        }
        if (caFile != null) {
            try {
                TrustStores.ofPemFile(caFile);
            } catch (IllegalArgumentException e) {
                // The cause has the reason without the name of the builder's setting.
                String reason = Objects.requireNonNullElse(e.getCause(), e).getMessage();
                throw new IOException("--ca-file " + caFile + " cannot be used: " + reason, e);
            }
        }
        new TlsHandshakes(caFile, proxy, http3, timeout).check();
    }

    static final class TimeoutConverter implements CommandLine.ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            Matcher parts = Pattern.compile("([0-9]{1,6}(?:\\.[0-9]+)?)(s|ms)?").matcher(text);
            double millis =
                    parts.matches() ? Double.parseDouble(parts.group(1)) * ("ms".equals(parts.group(2)) ? 1 : 1000) : 0;
            if (millis < 1) {
                throw new CommandLine.TypeConversionException("it must be a positive number of seconds");
            }
            return Duration.ofMillis(Math.round(millis));
        }
    }

    static final class ProxyConverter implements CommandLine.ITypeConverter<ProxyConfiguration> {
        @Override
        public ProxyConfiguration convert(String text) {
            try {
                // It is read as it would be from HTTP_PROXY.
                AmbientProxy named = AmbientProxy.find(null, null, Map.of("http_proxy", text)::get);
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
            } catch (IllegalArgumentException e) {
                throw new CommandLine.TypeConversionException("it must be [http[s]://][user:password@]host:port");
            }
        }
    }
}
