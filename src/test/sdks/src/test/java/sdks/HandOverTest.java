package sdks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.TRUST_ALL_CERTIFICATES;

import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqClientBuilder;
import io.pqhttp.PqHttpClient;
import io.pqhttp.TlsVersion;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.crt.AwsCrtAsyncHttpClient;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.utils.AttributeMap;

/** The hand-over to this version's CRT client, with the platform forced. */
class HandOverTest extends LocalKms {
    private static final int MINOR =
            Integer.parseInt(System.getProperty("sdk.version").split("\\.")[1]);

    /** Older CRT clients can be given no authority. */
    private static final AttributeMap TRUST_ALL =
            AttributeMap.builder().put(TRUST_ALL_CERTIFICATES, true).build();

    private LocalServer kms;

    /** The server comes first, since it needs this platform's library. */
    @BeforeEach
    void leaveLinux() {
        kms = kms(LocalServer.builder());
        System.setProperty("pqhttp.platform", "macosx-aarch64");
    }

    private static <B extends PqClientBuilder<B>> B tuned(B builder) {
        return builder.maxConcurrency(3)
                .connectionTimeout(Duration.ofSeconds(10))
                .connectionMaxIdleTime(Duration.ofSeconds(10))
                .readBufferSizeInBytes(65_536L)
                .tcpKeepAliveConfiguration(
                        c -> c.keepAliveInterval(Duration.ofSeconds(9)).keepAliveTimeout(Duration.ofSeconds(3)))
                .connectionHealthConfiguration(
                        c -> c.minimumThroughputInBps(1L).minimumThroughputTimeout(Duration.ofSeconds(30)));
    }

    private static boolean crtHas(String setter) {
        return Stream.of(AwsCrtAsyncHttpClient.Builder.class.getMethods())
                .anyMatch(method -> method.getName().equals(setter));
    }

    private void call(SdkAsyncHttpClient http) {
        try (http) {
            listKeys(KmsAsyncClient.builder().httpClient(http), kms);
        }
    }

    @Test
    void asyncCallGetsTheKeyExchangeOfTheCrtWithPostQuantumOn() {
        call(tuned(PqAsyncHttpClient.builder()).buildWithDefaults(TRUST_ALL));
        call(AwsCrtAsyncHttpClient.builder().postQuantumTlsEnabled(true).buildWithDefaults(TRUST_ALL));

        assertThat(userAgents).hasSize(2).allMatch(agent -> agent.contains("AwsCommonRuntime"));
        String keyExchange = kms.handshakes().get(0).keyExchange();
        assertThat(keyExchange).isEqualTo(kms.handshakes().get(1).keyExchange());
        assertThat(keyExchange.equals("X25519MLKEM768")).as(keyExchange).isEqualTo(MINOR >= 31);
    }

    @Test
    void syncCallWorksOrNamesTheVersionThatItNeeds() {
        if (MINOR < 22) {
            assertThatThrownBy(PqHttpClient::create)
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("aws-crt-client, 2.22.0 or later");
            return;
        }
        try (SdkHttpClient http = tuned(PqHttpClient.builder()).buildWithDefaults(TRUST_ALL)) {
            listKeys(KmsClient.builder().httpClient(http), kms);
        }
        assertThat(userAgents).singleElement().asString().contains("AwsCommonRuntime");
    }

    @Test
    void settingThatThisCrtHasNoSetterForIsRefusedByName() {
        Map<String, Consumer<PqAsyncHttpClient.Builder>> newer = Map.of(
                "connectionAcquisitionTimeout", b -> b.connectionAcquisitionTimeout(Duration.ofSeconds(30)),
                "tlsNegotiationTimeout", b -> b.tlsNegotiationTimeout(Duration.ofSeconds(30)),
                "numEventLoopThreads", b -> b.numEventLoopThreads(2),
                "minTlsVersion", b -> b.minTlsVersion(TlsVersion.TLS_1_3));

        newer.forEach((name, configure) -> {
            PqAsyncHttpClient.Builder builder = PqAsyncHttpClient.builder().applyMutation(configure);
            if (crtHas(name)) {
                call(builder.buildWithDefaults(TRUST_ALL));
            } else {
                assertThatThrownBy(builder::build)
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining("cannot honour " + name + ".");
            }
        });
    }

    @Test
    void trustStorePropertyIsUsedOrRefusedByName(@TempDir Path directory) throws Exception {
        Path store = Cert.save(Cert.store("JKS", false, Pki.ROOT), directory.resolve("trust.jks"));
        System.setProperty("javax.net.ssl.trustStore", store.toString());
        System.setProperty("javax.net.ssl.trustStorePassword", Cert.PASSWORD);

        if (crtHas("useTrustStoreSystemProperties")) {
            call(PqAsyncHttpClient.create());
        } else {
            assertThatThrownBy(PqAsyncHttpClient::create)
                    .hasMessageContaining("cannot honour javax.net.ssl.trustStore");
            PqAsyncHttpClient.builder()
                    .useTrustStoreSystemProperties(false)
                    .build()
                    .close();
        }
    }

    @Test
    void proxyIsPassedOnWithItsLogin() {
        List<String> seen = new CopyOnWriteArrayList<>();
        LocalServer proxy = closing(LocalServer.builder().plain().serve(call -> {
            seen.add(call.method() + " " + call.header("Proxy-Authorization"));
            call.respond(403, 0);
        }));
        SdkAsyncHttpClient http = PqAsyncHttpClient.builder()
                .proxyConfiguration(p -> p.endpoint(proxy.uri()).username("me").password("pw"))
                .build();

        assertThatThrownBy(() -> call(http)).hasStackTraceContaining("CONNECT");
        assertThat(seen).containsOnly("CONNECT Basic bWU6cHc=");
        assertThat(kms.accepted()).isZero();
    }
}
