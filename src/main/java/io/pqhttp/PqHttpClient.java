package io.pqhttp;

import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.client.Client;
import io.pqhttp.internal.config.Setting;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.policy.Traffic;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.sync.SyncCall;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.utils.AttributeMap;

/**
 * A blocking HTTP/1.1 client with post-quantum TLS.
 *
 * <pre>{@code
 * KmsClient kms = KmsClient.builder()
 *         .httpClientBuilder(PqHttpClient.builder().requirePostQuantum(true))
 *         .build();
 * }</pre>
 *
 * <p>It is safe for any thread, virtual ones included. The calling thread writes the request and reads the response. An
 * interrupt fails the call with {@link InterruptedIOException} and leaves the thread's flag set.
 */
public final class PqHttpClient implements SdkHttpClient {
    private final Client client;
    private final boolean expectContinue;

    private PqHttpClient(Client client, boolean expectContinue) {
        this.client = client;
        this.expectContinue = expectContinue;
    }

    /** A builder with every default. */
    public static Builder builder() {
        return new Builder();
    }

    /** A client with every default. */
    public static PqHttpClient create() {
        return builder().build();
    }

    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
        return new SyncCall(client, request, expectContinue);
    }

    /**
     * As {@link PqAsyncHttpClient#warmUp}, and waits until the connections are open.
     *
     * @throws IOException the failure of one that could not be opened
     */
    public void warmUp(URI endpoint, int connections) throws IOException {
        try {
            client.warmUp(Origin.of(endpoint), connections).get();
        } catch (ExecutionException e) {
            throw Failures.toThrow(Failures.causeOf(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The warm-up was interrupted");
        }
    }

    @Override
    public String clientName() {
        return Traffic.OUR_CLIENT;
    }

    /** Fails the requests in flight, closes every connection and ends the threads. Safe to repeat. */
    @Override
    public void close() {
        client.close();
    }

    /** Most settings are in {@link PqClientBuilder}. */
    public static final class Builder extends PqClientBuilder<Builder> implements SdkHttpClient.Builder<Builder> {
        private Builder() {}

        @Override
        Builder self() {
            return this;
        }

        /** The Apache client's name for {@link #maxConcurrency}. */
        public Builder maxConnections(@Nullable Integer value) {
            return maxConcurrency(value);
        }

        /** The Apache client's name for {@link #readTimeout}. */
        public Builder socketTimeout(@Nullable Duration value) {
            return readTimeout(value);
        }

        /**
         * True adds {@code Expect: 100-continue} to each PUT with a body. Default: false, which sends what it is given.
         */
        public Builder expectContinueEnabled(@Nullable Boolean value) {
            return set(Setting.EXPECT_CONTINUE_ENABLED, value);
        }

        @Override
        public PqHttpClient build() {
            return buildWithDefaults(AttributeMap.empty());
        }

        /**
         * A service's default of HTTP/2, which Kinesis and Bedrock have, is passed over for HTTP/1.1.
         *
         * @throws UnsupportedOperationException if this builder's own protocol is HTTP/2
         */
        @Override
        public PqHttpClient buildWithDefaults(AttributeMap serviceDefaults) {
            if (options.given(Setting.PROTOCOL) == Protocol.HTTP2) {
                throw new UnsupportedOperationException(
                        "protocol HTTP2 is not supported by PqHttpClient, the sync client. Use PqAsyncHttpClient");
            }
            Settings settings = resolve(options.over(serviceDefaults).set(Setting.PROTOCOL, Protocol.HTTP1_1));
            return new PqHttpClient(new Client(settings), options.get(Setting.EXPECT_CONTINUE_ENABLED, false));
        }
    }
}
