package io.pqhttp.child;

import java.net.URI;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;

/** A program that knows nothing of pqhttp: lists the keys at a URL with the HTTP clients that the SDK chooses. */
public final class DefaultClients {
    private DefaultClients() {}

    public static void main(String[] arguments) {
        try (KmsClient sync = build(KmsClient.builder(), arguments[0]);
                KmsAsyncClient async = build(KmsAsyncClient.builder(), arguments[0])) {
            System.out.println(sync.listKeys());
            System.out.println(async.listKeys().join());
        }
    }

    private static <B extends AwsClientBuilder<B, C>, C> C build(B builder, String url) {
        return builder.endpointOverride(URI.create(url))
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("local", "local")))
                .build();
    }
}
