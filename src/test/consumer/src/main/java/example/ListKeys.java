package example;

import io.pqhttp.PqAsyncHttpClient;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.CompletionException;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsAsyncClientBuilder;

/**
 * Lists the keys at the URL in the first argument, with the authority in the second. It fails unless the SDK has found
 * both pqhttp's interceptor and this project's.
 */
public final class ListKeys {
    private ListKeys() {}

    public static void main(String[] arguments) {
        System.setProperty("pqhttp.otherClients", "refuse");
        try (KmsAsyncClient kms = at(arguments[0])
                .httpClientBuilder(PqAsyncHttpClient.builder()
                        .requirePostQuantum(true)
                        .trustedCertificates(Path.of(arguments[1]))
                        .proxyConfiguration(proxy -> proxy.addNonProxyHost("127.0.0.1")))
                .build()) {
            System.out.println(kms.listKeys().join().keys().get(0).keyId());
        }
        if (!OwnInterceptor.called) {
            throw new IllegalStateException("This project's interceptor is lost");
        }
        try (KmsAsyncClient onNetty = at(arguments[0]).build()) {
            onNetty.listKeys().join();
            throw new IllegalStateException("A call went by the SDK's default client");
        } catch (CompletionException e) {
            if (!e.getMessage().contains("-Dpqhttp.otherClients=refuse")) {
                throw e;
            }
        }
    }

    private static KmsAsyncClientBuilder at(String url) {
        return KmsAsyncClient.builder()
                .endpointOverride(URI.create(url))
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("local", "local")));
    }
}
