package io.pqhttp.child;

import io.pqhttp.KeyExchange;
import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqClientBuilder;
import io.pqhttp.PqHttpClient;
import io.pqhttp.TlsVersion;
import io.pqhttp.support.Sdk;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;

/** Calls KMS through both clients with the settings that the CRT has, and then tries some that it lacks. */
public final class OnAnotherPlatform {
    private OnAnotherPlatform() {}

    private static <B extends PqClientBuilder<B>> B tuned(B builder) {
        return builder.maxConcurrency(3)
                .connectionMaxIdleTime(Duration.ofSeconds(10))
                .requirePostQuantum(false)
                .warnIfNotPostQuantum(false)
                .tcpKeepAliveConfiguration(
                        c -> c.keepAliveInterval(Duration.ofSeconds(9)).keepAliveTimeout(Duration.ofSeconds(3)))
                .connectionHealthConfiguration(
                        c -> c.minimumThroughputInBps(1L).minimumThroughputTimeout(Duration.ofSeconds(9)))
                .proxyConfiguration(proxy -> proxy.useEnvironmentVariableValues(false));
    }

    public static void main(String[] arguments) {
        URI uri = URI.create(arguments[0]);
        try (KmsClient sync = Sdk.local(KmsClient.builder(), uri)
                        .httpClientBuilder(tuned(PqHttpClient.builder()).minTlsVersion(TlsVersion.TLS_1_3))
                        .build();
                KmsAsyncClient async = Sdk.local(KmsAsyncClient.builder(), uri)
                        .httpClientBuilder(tuned(PqAsyncHttpClient.builder()).postQuantumTlsEnabled(false))
                        .build()) {
            System.out.println(sync.listKeys());
            System.out.println(async.listKeys().join());
        }
        for (Runnable attempt : List.<Runnable>of(
                PqHttpClient.builder().requirePostQuantum(true)::build,
                PqAsyncHttpClient.builder().requirePostQuantum(true).readTimeout(Duration.ofSeconds(1))::build,
                PqAsyncHttpClient.builder().requirePostQuantum(false).keyExchange(KeyExchange.X25519)::build,
                PqAsyncHttpClient::create,
                () -> tuned(PqAsyncHttpClient.builder()).build().warmUp(uri, 1))) {
            try {
                attempt.run();
                System.out.println("accepted");
            } catch (IllegalArgumentException | UnsupportedOperationException e) {
                System.out.println("refused: " + e.getMessage());
            }
        }
    }
}
