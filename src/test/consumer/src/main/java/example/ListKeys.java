package example;

import io.pqhttp.PqAsyncHttpClient;
import java.net.URI;
import java.nio.file.Path;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsAsyncClient;

/** The README's snippet, pointed at the URL in the first argument, with the authority in the second. */
public final class ListKeys {
    private ListKeys() {}

    public static void main(String[] arguments) {
        try (KmsAsyncClient kms = KmsAsyncClient.builder()
                .httpClientBuilder(PqAsyncHttpClient.builder()
                        .requirePostQuantum(true)
                        .trustedCertificates(Path.of(arguments[1]))
                        .proxyConfiguration(proxy -> proxy.addNonProxyHost("127.0.0.1")))
                .endpointOverride(URI.create(arguments[0]))
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("local", "local")))
                .build()) {
            System.out.println(kms.listKeys().join().keys().get(0).keyId());
        }
    }
}
