package sdks;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.testing.FakeAws;
import io.pqhttp.testing.LocalServer;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsAsyncClientBuilder;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.KmsClientBuilder;

/** Calls a KMS on loopback through the SDK. After each test it stops the servers and restores the properties. */
public abstract class LocalKms {
    protected final List<String> userAgents = new CopyOnWriteArrayList<>();

    private final List<LocalServer> servers = new ArrayList<>();
    private final Properties properties = (Properties) System.getProperties().clone();

    @AfterEach
    final void cleanUp() throws InterruptedException {
        System.setProperties(properties);
        for (LocalServer server : servers) {
            server.close();
        }
    }

    protected final LocalServer closing(LocalServer server) {
        servers.add(server);
        return server;
    }

    protected final LocalServer kms(LocalServer.Builder server) {
        return closing(server.serve(call -> {
            userAgents.add(call.header("User-Agent"));
            FakeAws.handle(call);
        }));
    }

    protected static void listKeys(KmsClientBuilder builder, LocalServer server) {
        try (KmsClient kms = local(builder, server.uri()).build()) {
            assertThat(kms.listKeys().keys().get(0).keyId()).isEqualTo(FakeAws.KEY_ID);
        }
    }

    protected static void listKeys(KmsAsyncClientBuilder builder, LocalServer server) {
        try (KmsAsyncClient kms = local(builder, server.uri()).build()) {
            assertThat(kms.listKeys().join().keys().get(0).keyId()).isEqualTo(FakeAws.KEY_ID);
        }
    }

    private static <B extends AwsClientBuilder<B, ?>> B local(B builder, URI endpoint) {
        return builder.endpointOverride(endpoint)
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")));
    }
}
