package io.pqhttp.child;

import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqHttpClient;
import io.pqhttp.PqRuntime;
import io.pqhttp.sftp.PqSftpClient;
import io.pqhttp.sftp.PqSftpSession;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;

/**
 * A program that requires post-quantum, and knows nothing of engines or platforms. Its arguments are the URLs of a KMS,
 * one that speaks only HTTP/2 and a classical one, and then an SSH port and a key. It sends the file {@code up} in its
 * home there, and fetches it as {@code down}.
 */
public final class Everywhere {
    /** Wine on a busy machine is slow. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private Everywhere() {}

    public static void main(String[] arguments) throws IOException {
        System.out.println("platform: " + PqRuntime.platform());
        System.out.println("libraries: " + PqRuntime.libraryVersions().keySet());
        System.out.println("async: " + firstKey(arguments[0], Protocol.HTTP1_1));
        try (KmsClient kms = at(arguments[0], KmsClient.builder())
                .httpClientBuilder(
                        PqHttpClient.builder().tlsNegotiationTimeout(PATIENCE).requirePostQuantum(true))
                .build()) {
            System.out.println("sync: " + kms.listKeys().keys().get(0).keyId());
        }
        System.out.println("HTTP/2: " + firstKey(arguments[1], Protocol.HTTP2));
        try {
            System.out.println("classical: " + firstKey(arguments[2], Protocol.HTTP1_1));
        } catch (CompletionException e) {
            System.out.println("refused: " + e.getMessage());
        }

        Path home = Path.of(System.getProperty("user.home"));
        try (PqSftpClient client = PqSftpClient.builder()
                        .identity(Path.of(arguments[4]))
                        .timeout(PATIENCE)
                        .requirePostQuantum(true)
                        .build();
                PqSftpSession session = client.connect("tester", "127.0.0.1", Integer.parseInt(arguments[3]))) {
            session.upload(home.resolve("up"), "file");
            session.download("file", home.resolve("down"));
            System.out.println("SFTP: " + session.keyExchange());
        }
    }

    /** The README's snippet. */
    private static String firstKey(String url, Protocol protocol) {
        try (KmsAsyncClient kms = at(url, KmsAsyncClient.builder())
                .httpClientBuilder(PqAsyncHttpClient.builder()
                        .maxConcurrency(100)
                        .protocol(protocol)
                        .connectionAcquisitionTimeout(PATIENCE)
                        .tlsNegotiationTimeout(PATIENCE)
                        .requirePostQuantum(true))
                .build()) {
            return kms.listKeys().join().keys().get(0).keyId();
        }
    }

    private static <B extends AwsClientBuilder<B, ?>> B at(String url, B builder) {
        return builder.endpointOverride(URI.create(url))
                .region(Region.US_EAST_1)
                .overrideConfiguration(overrides -> overrides.retryStrategy(AwsRetryStrategy.doNotRetry()))
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("local", "local")));
    }
}
