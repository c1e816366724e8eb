package sdks.fresh;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.testing.LocalServer;
import org.junit.jupiter.api.Test;
import sdks.LocalKms;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;

class UnusedJarTest extends LocalKms {
    @Test
    void programThatNamesNoClientKeepsTheSdksOwn() {
        LocalServer kms = kms(LocalServer.builder().plain());
        listKeys(KmsClient.builder(), kms);
        listKeys(KmsAsyncClient.builder(), kms);

        assertThat(userAgents)
                .satisfiesExactly(
                        sync -> assertThat(sync).contains("Apache"),
                        async -> assertThat(async).contains("NettyNio"));
    }
}
