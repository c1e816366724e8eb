package sdks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.core.client.config.SdkAdvancedClientOption.USER_AGENT_PREFIX;
import static software.amazon.awssdk.core.client.config.SdkAdvancedClientOption.USER_AGENT_SUFFIX;

import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqHttpClient;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.crt.AwsCrtAsyncHttpClient;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;

/** The interceptor tells our clients from others on this version. */
class OtherClientsTest extends LocalKms {
    private static final boolean OLDEST = System.getProperty("sdk.version").startsWith("2.20.");
    private static final String LIKE_OURS = "app/1 io/async http/PqHttp md/io#async md/http#PqHttp";

    private LocalServer kms;

    @BeforeEach
    void refuse() {
        kms = kms(LocalServer.builder());
        System.setProperty("pqhttp.otherClients", "refuse");
    }

    private static PqAsyncHttpClient.Builder ours() {
        return PqAsyncHttpClient.builder()
                .trustedCertificates(Pki.ROOT_PEM)
                .tlsNegotiationTimeout(Duration.ofSeconds(30));
    }

    private void call(SdkAsyncHttpClient.Builder<?> http, ClientOverrideConfiguration.Builder overrides) {
        listKeys(KmsAsyncClient.builder().httpClientBuilder(http).overrideConfiguration(overrides.build()), kms);
    }

    private void assertRefused(
            SdkAsyncHttpClient.Builder<?> http, ClientOverrideConfiguration.Builder overrides, String name) {
        assertThatThrownBy(() -> call(http, overrides))
                .hasMessageContainingAll("-Dpqhttp.otherClients=refuse", "Kms", "its HTTP client is " + name + ".");
        assertThat(kms.accepted()).isZero();
    }

    private static ClientOverrideConfiguration.Builder overrides() {
        return ClientOverrideConfiguration.builder();
    }

    @Test
    void oursPassWhetherTheSdkOrTheProgramOwnsThem() {
        call(ours(), overrides().putAdvancedOption(USER_AGENT_SUFFIX, "framework/1 http/2"));
        try (SdkAsyncHttpClient async = ours().build();
                SdkHttpClient sync =
                        PqHttpClient.builder().trustedCertificates(Pki.ROOT_PEM).build()) {
            listKeys(KmsAsyncClient.builder().httpClient(async), kms);
            listKeys(KmsClient.builder().httpClient(sync), kms);
        }
        assertThat(userAgents).hasSize(3);
    }

    @Test
    void nettyAndTheCrtClientAreRefused() {
        assertRefused(NettyNioAsyncHttpClient.builder(), overrides(), "NettyNio");
        assertRefused(AwsCrtAsyncHttpClient.builder(), overrides(), "AwsCommonRuntime");
    }

    @Test
    void userAgentThatLooksLikeOursLetsNothingThrough() {
        String name = OLDEST ? "UNKNOWN" : "NettyNio";
        assertRefused(
                NettyNioAsyncHttpClient.builder(), overrides().putAdvancedOption(USER_AGENT_PREFIX, LIKE_OURS), name);
        assertRefused(
                NettyNioAsyncHttpClient.builder(), overrides().putAdvancedOption(USER_AGENT_SUFFIX, LIKE_OURS), name);
        assertRefused(NettyNioAsyncHttpClient.builder(), overrides().putHeader("User-Agent", "app/1"), name);
    }

    @Test
    void replacedUserAgentHidesOursOnlyOnTheOldest() {
        if (OLDEST) {
            assertRefused(ours(), overrides().putHeader("User-Agent", "app/1"), "UNKNOWN");
        } else {
            call(ours(), overrides().putHeader("User-Agent", "app/1"));
        }
    }
}
