package io.pqhttp.examples;

import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqClientBuilder;
import io.pqhttp.PqHttpClient;
import java.time.Duration;
import java.util.function.Consumer;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.services.acm.AcmAsyncClient;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;

/** One call to each service. The only line that is about pqhttp is {@code httpClientBuilder}. */
final class Services {
    /** Sets the endpoint, the region and the credentials. */
    private final Consumer<AwsClientBuilder<?, ?>> target;

    /** Sets the options that both of pqhttp's builders have. */
    private final Consumer<PqClientBuilder<?>> tls;

    Services(Consumer<AwsClientBuilder<?, ?>> target, Consumer<PqClientBuilder<?>> tls) {
        this.target = target;
        this.tls = tls;
    }

    Object listKeys() {
        try (KmsAsyncClient kms = KmsAsyncClient.builder()
                .httpClientBuilder(PqAsyncHttpClient.builder()
                        .maxConcurrency(10)
                        .connectionMaxIdleTime(Duration.ofSeconds(10))
                        .applyMutation(tls::accept))
                .applyMutation(target::accept)
                .build()) {
            return kms.listKeys().join();
        }
    }

    Object listCertificates() {
        try (AcmAsyncClient acm = AcmAsyncClient.builder()
                .httpClientBuilder(PqAsyncHttpClient.builder().applyMutation(tls::accept))
                .applyMutation(target::accept)
                .build()) {
            return acm.listCertificates().join();
        }
    }

    /** With the sync client. */
    Object listSecrets() {
        try (SecretsManagerClient secrets = SecretsManagerClient.builder()
                .httpClientBuilder(PqHttpClient.builder().applyMutation(tls::accept))
                .applyMutation(target::accept)
                .build()) {
            return secrets.listSecrets();
        }
    }
}
