package io.pqhttp;

import io.pqhttp.internal.async.AsyncClient;
import io.pqhttp.internal.config.Setting;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.ProtocolNegotiation;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.utils.AttributeMap;

/**
 * An async HTTP/1.1, HTTP/2 and HTTP/3 client with post-quantum TLS.
 *
 * <pre>{@code
 * KmsAsyncClient kms = KmsAsyncClient.builder()
 *         .httpClientBuilder(PqAsyncHttpClient.builder().requirePostQuantum(true))
 *         .build();
 * }</pre>
 *
 * <p>It is safe for any thread. Handlers, subscribers and publishers are called on its event loops, and must not block.
 */
public final class PqAsyncHttpClient implements SdkAsyncHttpClient {
    private final AsyncClient client;

    private PqAsyncHttpClient(AsyncClient client) {
        this.client = client;
    }

    /** A builder with every default. */
    public static Builder builder() {
        return new Builder();
    }

    /** A client with every default. */
    public static PqAsyncHttpClient create() {
        return builder().build();
    }

    @Override
    public CompletableFuture<@Nullable Void> execute(AsyncExecuteRequest request) {
        return client.execute(request);
    }

    /**
     * Opens connections to an endpoint until the pool has that many, and sends no request. They close when idle like
     * any other, unless {@link Builder#minConnections} keeps them.
     *
     * @return completes when they are open, or with the failure of one that could not be
     * @throws IllegalArgumentException unless {@code connections} is from 1 to {@code maxConcurrency}
     */
    public CompletableFuture<@Nullable Void> warmUp(URI endpoint, int connections) {
        return client.warmUp(endpoint, connections);
    }

    @Override
    public String clientName() {
        return client.clientName();
    }

    /**
     * Fails the requests in flight, closes every connection and ends the threads. Safe to repeat, and in a callback.
     */
    @Override
    public void close() {
        client.close();
    }

    /** Most settings are in {@link PqClientBuilder}. */
    public static final class Builder extends PqClientBuilder<Builder> implements SdkAsyncHttpClient.Builder<Builder> {

        private Builder() {}

        @Override
        Builder self() {
            return this;
        }

        /**
         * How HTTP/2 starts over TLS: {@code ALPN} needs the server to choose h2, and {@code ASSUME_PROTOCOL} offers h2
         * and speaks it in any case. Plain http always assumes it. Default: the service's choice, or
         * {@code ASSUME_PROTOCOL}.
         */
        public Builder protocolNegotiation(@Nullable ProtocolNegotiation value) {
            return set(Setting.REQUIRE_ALPN, value == null ? null : value == ProtocolNegotiation.ALPN);
        }

        /**
         * The most streams on one connection, unless {@link Http2Configuration#maxStreams()} is set. Default: the
         * server's limit.
         */
        public Builder maxHttp2Streams(@Nullable Integer value) {
            return set(Setting.MAX_HTTP2_STREAMS, value);
        }

        /**
         * Whether to speak HTTP/3. Default: {@link Http3Mode#DISABLED}. With either other mode, {@code build()} refuses
         * a proxy, a client certificate, and a legacy or TLS 1.2 key exchange.
         */
        public Builder http3(@Nullable Http3Mode value) {
            return set(Setting.HTTP3, value);
        }

        /** Streams, windows and pings, in HTTP/2 and in HTTP/3. */
        public Builder http2Configuration(@Nullable Http2Configuration value) {
            return set(Setting.HTTP2_CONFIGURATION, value);
        }

        /** As {@link #http2Configuration(Http2Configuration)}, through its builder. */
        public Builder http2Configuration(Consumer<Http2Configuration.Builder> configure) {
            Http2Configuration.Builder builder = Http2Configuration.builder();
            configure.accept(builder);
            return http2Configuration(builder.build());
        }

        /** Has no effect, since a lookup never blocks an event loop here. It lets code for the Netty client compile. */
        public Builder useNonBlockingDnsResolver(@Nullable Boolean value) {
            return this;
        }

        @Override
        public PqAsyncHttpClient build() {
            return buildWithDefaults(AttributeMap.empty());
        }

        @Override
        public PqAsyncHttpClient buildWithDefaults(AttributeMap serviceDefaults) {
            return new PqAsyncHttpClient(new AsyncClient(resolve(options.over(serviceDefaults))));
        }
    }
}
