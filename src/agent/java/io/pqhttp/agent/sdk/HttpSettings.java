package io.pqhttp.agent.sdk;

import static software.amazon.awssdk.http.SdkHttpConfigurationOption.CONNECTION_TIMEOUT;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.TLS_NEGOTIATION_TIMEOUT;

import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqHttpClient;
import io.pqhttp.agent.core.SdkClient;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.utils.AttributeMap;

/** Builds a client of ours from the builder of one of the SDK's. */
final class HttpSettings {
    /** For a timeout that the SDK's client does not have, and that ours cannot turn off. */
    static final Duration NO_LIMIT = Duration.ofDays(365);

    private HttpSettings() {}

    static Object build(SdkClient client, Object builder, @Nullable Object serviceDefaults)
            throws ReflectiveOperationException {
        Given given = new Given(builder);
        // Every builder keeps here what all clients have: the pool, the timeouts, trust and identity.
        AttributeMap own =
                given.require("standardOptions", AttributeMap.Builder.class).build();
        AttributeMap options = serviceDefaults == null ? own : own.merge((AttributeMap) serviceDefaults);
        if (builder instanceof SdkAsyncHttpClient.Builder<?>) {
            PqAsyncHttpClient.Builder ours = PqAsyncHttpClient.builder();
            ours.proxyConfiguration(ProxySettings.take(given, client));
            if (client == SdkClient.CRT) {
                CrtSettings.take(given, ours, options);
            } else {
                NettySettings.take(given, ours);
                // As Netty's builder does.
                ours.tlsNegotiationTimeout(
                        own.get(TLS_NEGOTIATION_TIMEOUT) == null ? own.get(CONNECTION_TIMEOUT) : null);
            }
            given.finish();
            return ours.buildWithDefaults(options);
        }
        PqHttpClient.Builder ours = PqHttpClient.builder();
        ours.proxyConfiguration(ProxySettings.take(given, client));
        if (client == SdkClient.CRT) {
            CrtSettings.take(given, ours, options);
        } else {
            BlockingSettings.take(client, given, ours, options);
        }
        given.finish();
        return ours.buildWithDefaults(options);
    }
}
