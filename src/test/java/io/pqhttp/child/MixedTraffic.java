package io.pqhttp.child;

import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqHttpClient;
import io.pqhttp.sftp.PqSftpClient;
import io.pqhttp.support.Sdk;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.apache.sshd.client.keyverifier.AcceptAllServerKeyVerifier;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.utils.AttributeMap;

/**
 * Takes a bundle, a known_hosts file, a password, and pairs of a client and a URL. It makes one call for each pair. The
 * client "halt" waits until the inventory is written, and ends the JVM with no shutdown hook; "drop" does not wait.
 */
public final class MixedTraffic {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private MixedTraffic() {}

    public static void main(String[] arguments) throws InterruptedException {
        for (int i = 3; i < arguments.length; i += 2) {
            try {
                call(arguments[i], URI.create(arguments[i + 1]), List.of(arguments));
            } catch (SdkException | CompletionException | IOException e) {
                System.out.println("failed: " + e);
            }
        }
    }

    private static void call(String client, URI uri, List<String> shared) throws IOException, InterruptedException {
        Path bundle = Path.of(shared.get(0));
        switch (client) {
            case "sync" -> {
                try (KmsClient kms = Sdk.local(KmsClient.builder(), uri)
                        .overrideConfiguration(c -> c.retryStrategy(r -> r.maxAttempts(1)))
                        .httpClientBuilder(PqHttpClient.builder()
                                .trustedCertificates(bundle)
                                .tlsNegotiationTimeout(PATIENCE))
                        .build()) {
                    kms.listKeys();
                }
            }
            case "http2" -> {
                try (KmsAsyncClient kms = Sdk.local(KmsAsyncClient.builder(), uri)
                        .httpClientBuilder(PqAsyncHttpClient.builder()
                                .protocol(Protocol.HTTP2)
                                .trustedCertificates(bundle)
                                .tlsNegotiationTimeout(PATIENCE))
                        .build()) {
                    kms.listKeys().join();
                    kms.listKeys().join();
                }
            }
            case "default" -> {
                try (KmsClient kms = Sdk.local(KmsClient.builder(), uri).build()) {
                    kms.listKeys();
                }
            }
            case "s3crt" -> {
                try (S3AsyncClient s3 = S3AsyncClient.crtBuilder()
                        .endpointOverride(uri)
                        .region(Region.US_EAST_1)
                        .credentialsProvider(AnonymousCredentialsProvider.create())
                        .build()) {
                    s3.listBuckets().join();
                }
            }
            case "sftp" -> {
                try (PqSftpClient sftp = PqSftpClient.builder()
                        .knownHosts(Path.of(shared.get(1)))
                        .password(shared.get(2))
                        .build()) {
                    sftp.connect("tester", uri.getHost(), uri.getPort()).close();
                }
            }
            case "trusting-sftp" -> {
                try (PqSftpClient sftp = PqSftpClient.builder()
                        .hostKeyVerifier(AcceptAllServerKeyVerifier.INSTANCE)
                        .password(shared.get(2))
                        .build()) {
                    sftp.connect("tester", uri.getHost(), uri.getPort()).close();
                }
            }
            case "trusting" -> {
                AttributeMap trustAll = AttributeMap.builder()
                        .put(SdkHttpConfigurationOption.TRUST_ALL_CERTIFICATES, true)
                        .build();
                try (SdkHttpClient http = PqHttpClient.builder()
                                .tlsNegotiationTimeout(PATIENCE)
                                .buildWithDefaults(trustAll);
                        KmsClient kms = Sdk.local(KmsClient.builder(), uri)
                                .httpClient(http)
                                .build()) {
                    kms.listKeys();
                }
            }
            case "drop" -> Runtime.getRuntime().halt(0);
            case "halt" -> {
                while (Path.of(uri).toFile().length() == 0
                        || !Files.readString(Path.of(uri)).matches("(?s).*\"calls\".*\n")) {
                    Thread.sleep(50);
                }
                Runtime.getRuntime().halt(0);
            }
            default -> throw new IllegalArgumentException(client);
        }
    }
}
