package io.pqhttp.internal.crt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.PROTOCOL;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.TLS_KEY_MANAGERS_PROVIDER;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.TLS_TRUST_MANAGERS_PROVIDER;

import io.pqhttp.Http3Mode;
import io.pqhttp.TcpKeepAliveConfiguration;
import io.pqhttp.TlsCipherPreference;
import io.pqhttp.child.Get;
import io.pqhttp.internal.config.Options;
import io.pqhttp.internal.config.ResolvedOptions;
import io.pqhttp.internal.config.Setting;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.testing.LocalServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.utils.AttributeMap;

/** What the hand-over refuses and passes on. LoadingIT has it chosen by the platform, and test-sdks on older SDKs. */
class CrtHandOverTest extends ClientTest {
    /** The CRT keeps its event loops, whose descriptors would otherwise count as the first test's leak. */
    @BeforeAll
    static void startTheCrt() {
        build(new Options(), AttributeMap.empty());
    }

    private static void build(Options options, AttributeMap serviceDefaults) {
        CrtHandOver.async(ResolvedOptions.forAsync(options, serviceDefaults)).close();
    }

    private static void assertRefused(Options options, AttributeMap serviceDefaults, String ending) {
        assertThatThrownBy(() -> build(options, serviceDefaults))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageEndingWith(ending);
    }

    @Test
    void contradictionIsRefusedAsOnTheNativePath() {
        assertRefused(
                new Options()
                        .set(Setting.POST_QUANTUM_TLS_ENABLED, true)
                        .set(Setting.TLS_CIPHER_PREFERENCE, TlsCipherPreference.TLS_CIPHER_NON_PQ_DEFAULT),
                AttributeMap.empty(),
                "postQuantumTlsEnabled(true) contradicts tlsCipherPreference(TLS_CIPHER_NON_PQ_DEFAULT)");
    }

    @Test
    void preferenceFromThePropertyIsNotDropped() {
        setProperty("pqhttp.tlsCipherPreference", "tls_cipher_pref_cnsa_2");

        assertRefused(
                new Options().set(Setting.POST_QUANTUM_TLS_ENABLED, true),
                AttributeMap.empty(),
                "cannot honour tlsCipherPreference(TLS_CIPHER_PREF_CNSA_2)");
    }

    @Test
    void managersAmongTheDefaultsAreNotDropped() {
        assertRefused(
                new Options(),
                AttributeMap.builder()
                        .put(TLS_TRUST_MANAGERS_PROVIDER, () -> null)
                        .put(TLS_KEY_MANAGERS_PROVIDER, () -> null)
                        .build(),
                "cannot honour tlsTrustManagersProvider, tlsKeyManagersProvider");
    }

    @Test
    void valueThatAsksForNothingIsTakenAndAnyOtherIsNamed() {
        Options options = new Options()
                .set(Setting.HTTP3, Http3Mode.PREFERRED)
                .set(Setting.MIN_CONNECTIONS, 0)
                .set(Setting.TCP_KEEP_ALIVE, true)
                .set(
                        Setting.TCP_KEEP_ALIVE_CONFIGURATION,
                        TcpKeepAliveConfiguration.builder()
                                .keepAliveInterval(Duration.ofSeconds(9))
                                .keepAliveTimeout(Duration.ofSeconds(3))
                                .build());
        build(options, AttributeMap.empty());

        assertRefused(
                options.set(Setting.HTTP3, Http3Mode.REQUIRED)
                        .set(Setting.MIN_CONNECTIONS, 1)
                        .set(Setting.TCP_KEEP_ALIVE_CONFIGURATION, null),
                AttributeMap.empty(),
                "cannot honour http3(REQUIRED), minConnections, tcpKeepAlive");
    }

    @Test
    void keyStoreOfTheJvmIsWarnedOf() {
        setProperty("javax.net.ssl.keyStore", "for-another-client.p12");
        build(new Options(), AttributeMap.empty());

        assertThat(logs.all()).contains("sends no client certificate from javax.net.ssl.keyStore");
    }

    @Test
    void syncClientTakesTheProxyOfThePropertiesAndPassesOverAServicesHttp2() {
        List<String> seen = new CopyOnWriteArrayList<>();
        LocalServer origin = server(Flavor.SYNC, ClientTest::ok);
        LocalServer proxy = server(Flavor.ASYNC_PLAIN, call -> {
            seen.add(call.method() + " " + call.target());
            call.respond(403, 0);
        });
        setProperty("http.proxyHost", "127.0.0.1");
        setProperty("http.proxyPort", proxy.port());
        AttributeMap http2 =
                AttributeMap.builder().put(PROTOCOL, Protocol.HTTP2).build();

        try (SdkHttpClient client = CrtHandOver.sync(ResolvedOptions.forSync(new Options(), http2))) {
            assertThatThrownBy(() -> Get.text(client, origin.uri().toString())).hasStackTraceContaining("CONNECT");
        }
        assertThat(seen).containsOnly("CONNECT " + origin.uri().getAuthority());
        assertThat(origin.accepted()).isZero();
    }
}
