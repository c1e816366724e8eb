package io.pqhttp.examples;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.pqhttp.KeyExchange;
import io.pqhttp.PqHttpClient;
import io.pqhttp.testing.FakeAws;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.net.URI;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.metrics.MetricPublisher;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsClient;

/** examples/run micrometer. */
@Command(
        name = "micrometer",
        description = "Calls a post-quantum and a classical local server, and prints Micrometer's meters.")
final class MicrometerExample implements Callable<Integer> {
    @Override
    public Integer call() throws InterruptedException {
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        MetricPublisher publisher = new MicrometerPublisher(registry);
        try (LocalServer postQuantum = LocalServer.builder().serve(FakeAws::handle);
                LocalServer classical =
                        LocalServer.builder().only(KeyExchange.X25519).serve(FakeAws::handle);
                KmsClient accepted = kms(postQuantum.uri(), publisher);
                KmsClient refused = kms(classical.uri(), publisher)) {
            accepted.listKeys();
            accepted.listKeys();
            try {
                refused.listKeys();
            } catch (SdkClientException e) {
                System.out.println("The classical server: " + e.getMessage());
            }
        }
        System.out.println(registry.getMetersAsString());
        return 0;
    }

    private static KmsClient kms(URI endpoint, MetricPublisher publisher) {
        return KmsClient.builder()
                .overrideConfiguration(
                        c -> c.addMetricPublisher(publisher).retryStrategy(AwsRetryStrategy.doNotRetry()))
                .httpClientBuilder(PqHttpClient.builder()
                        .requirePostQuantum(true)
                        .trustedCertificates(Pki.ROOT_PEM)
                        .proxyConfiguration(proxy -> proxy.addNonProxyHost("127.0.0.1")))
                .endpointOverride(endpoint)
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("local", "local")))
                .build();
    }
}
