package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;

import io.pqhttp.internal.config.SettingsResolver;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.settings.PoolLimits;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.settings.Timeouts;
import io.pqhttp.internal.trust.SentChain;
import io.pqhttp.support.Await;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.NotOnPortable;
import io.pqhttp.support.Resources;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.ProtocolNegotiation;
import software.amazon.awssdk.http.ProxyAuthScheme;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.crt.AwsCrtAsyncHttpClient;
import software.amazon.awssdk.http.crt.AwsCrtHttpClient;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.utils.AttributeMap;

@NotOnFips("FIPS refuses several of these settings first, for another reason")
class BuilderTest extends ClientTest {
    /** Each setter as its name and the simple names of its parameters. */
    private static Set<String> setters(Class<?> builder) {
        return Stream.of(builder.getMethods())
                .filter(method ->
                        method.getParameterCount() == 1 || method.getName().startsWith("put"))
                .map(method -> method.getName()
                        + Stream.of(method.getParameterTypes())
                                .map(Class::getSimpleName)
                                .toList())
                .filter(setter -> !setter.startsWith("applyMutation"))
                .collect(Collectors.toSet());
    }

    private static void assertHasAllOf(Class<?> ours, Class<?> theirs, String... butFor) {
        Set<String> missing = setters(theirs);
        missing.removeAll(setters(ours));
        assertThat(missing).extracting(setter -> setter.replaceAll("\\[.*", "")).containsExactlyInAnyOrder(butFor);
    }

    @Test
    void everySetterOfTheOtherClientsIsHere() {
        assertHasAllOf(PqAsyncHttpClient.Builder.class, AwsCrtAsyncHttpClient.Builder.class);
        assertHasAllOf(
                PqAsyncHttpClient.Builder.class,
                NettyNioAsyncHttpClient.Builder.class,
                "eventLoopGroup",
                "eventLoopGroupBuilder",
                "sslProvider");
        assertHasAllOf(PqHttpClient.Builder.class, AwsCrtHttpClient.Builder.class);
        assertHasAllOf(
                PqHttpClient.Builder.class,
                Apache5HttpClient.Builder.class,
                "tlsSocketStrategy",
                "httpRoutePlanner",
                "credentialsProvider",
                "authSchemeRegistry");
        assertHasAllOf(
                ProxyConfiguration.Builder.class, software.amazon.awssdk.http.crt.ProxyConfiguration.Builder.class);
        assertHasAllOf(
                ProxyConfiguration.Builder.class,
                software.amazon.awssdk.http.nio.netty.ProxyConfiguration.Builder.class);
        assertHasAllOf(
                Http2Configuration.Builder.class,
                software.amazon.awssdk.http.nio.netty.Http2Configuration.Builder.class);
        assertHasAllOf(
                TcpKeepAliveConfiguration.Builder.class,
                software.amazon.awssdk.http.crt.TcpKeepAliveConfiguration.Builder.class);
        assertHasAllOf(
                ConnectionHealthConfiguration.Builder.class,
                software.amazon.awssdk.http.crt.ConnectionHealthConfiguration.Builder.class);
    }

    private static Settings resolve(PqClientBuilder<?> builder, AttributeMap serviceDefaults) {
        return SettingsResolver.resolve(builder.options.over(serviceDefaults));
    }

    @Test
    void defaultsAreTheSdks() {
        Settings settings =
                resolve(PqAsyncHttpClient.builder().maxConcurrency(7).maxConcurrency(null), AttributeMap.empty());
        long second = 1_000_000_000;

        assertThat(settings.limits())
                .isEqualTo(new PoolLimits(50, 10_000, 0, 10 * second, 60 * second, Long.MAX_VALUE));
        assertThat(settings.timeouts())
                .isEqualTo(new Timeouts(2 * second, 5 * second, 30 * second, 30 * second, Long.MAX_VALUE, 0));
        assertThat(settings.http2()).isNull();
    }

    @Test
    void serviceDefaultsFillWhatTheBuilderLeaves() throws Exception {
        AttributeMap service = AttributeMap.builder()
                .put(SdkHttpConfigurationOption.MAX_CONNECTIONS, 1)
                .put(SdkHttpConfigurationOption.MAX_PENDING_CONNECTION_ACQUIRES, 2)
                .put(SdkHttpConfigurationOption.CONNECTION_ACQUIRE_TIMEOUT, Duration.ofNanos(3))
                .put(SdkHttpConfigurationOption.CONNECTION_MAX_IDLE_TIMEOUT, Duration.ofNanos(4))
                .put(SdkHttpConfigurationOption.CONNECTION_TIME_TO_LIVE, Duration.ofNanos(5))
                .put(SdkHttpConfigurationOption.CONNECTION_TIMEOUT, Duration.ofNanos(6))
                .put(SdkHttpConfigurationOption.TLS_NEGOTIATION_TIMEOUT, Duration.ofNanos(7))
                .put(SdkHttpConfigurationOption.READ_TIMEOUT, Duration.ofNanos(8))
                .put(SdkHttpConfigurationOption.WRITE_TIMEOUT, Duration.ofNanos(9))
                .put(SdkHttpConfigurationOption.PROTOCOL, Protocol.HTTP2)
                .put(SdkHttpConfigurationOption.PROTOCOL_NEGOTIATION, ProtocolNegotiation.ALPN)
                .put(SdkHttpConfigurationOption.TLS_KEY_MANAGERS_PROVIDER, () -> JsseServer.keyManagers(Pki.SERVER))
                .put(SdkHttpConfigurationOption.TLS_TRUST_MANAGERS_PROVIDER, () -> JsseServer.trustManagers(Pki.ROOT))
                .build();

        Settings settings = resolve(PqAsyncHttpClient.builder(), service);
        assertThat(settings.limits()).isEqualTo(new PoolLimits(1, 2, 0, 3, 4, 5));
        assertThat(settings.timeouts()).isEqualTo(new Timeouts(6, 7, 8, 9, Long.MAX_VALUE, 0));
        assertThat(settings.http2().requireAlpn()).isTrue();
        assertThat(settings.tls().identities()).isNotNull();
        // Only the service's trust manager knows this chain's root.
        List<byte[]> chain = List.of(
                Pki.SERVER.certificate().getEncoded(),
                Pki.INTERMEDIATE.certificate().getEncoded());
        assertThatCode(() -> settings.tls()
                        .trust()
                        .verify(new SentChain(chain, Origin.of("https", "localhost", 443), "TLSv1.3", "")))
                .doesNotThrowAnyException();

        Settings overridden =
                resolve(PqAsyncHttpClient.builder().maxConcurrency(9).protocol(Protocol.HTTP1_1), service);
        assertThat(overridden.limits().maxConcurrency()).isEqualTo(9);
        assertThat(overridden.http2()).isNull();
    }

    @Test
    void apachesNamesSetTheSameThings() {
        Settings settings = resolve(
                PqHttpClient.builder().maxConnections(3).socketTimeout(Duration.ofNanos(4)), AttributeMap.empty());

        assertThat(settings.limits().maxConcurrency()).isEqualTo(3);
        assertThat(settings.timeouts().read()).isEqualTo(4);
    }

    @Test
    @NotOnPortable("It reads /proc/net/tcp, which does not list the JDK's dual-stack sockets")
    void keepAliveReachesTheKernel() throws Exception {
        LocalServer server = server(Flavor.ASYNC, ClientTest::ok);
        client(
                        Flavor.ASYNC,
                        b -> b.putChannelOption(ChannelOption.SO_RCVBUF, 65_536)
                                .putChannelOption(ChannelOption.IP_TOS, 16)
                                .tcpKeepAliveConfiguration(k -> k.keepAliveInterval(Duration.ofSeconds(100))
                                        .keepAliveTimeout(Duration.ofSeconds(5))
                                        .keepAliveProbes(3)))
                .get(server.uri())
                .bytes();

        // The socket's remote address, its state, its queues, and then its timer: 02 is keep-alive, in hundredths of a
        // second.
        Pattern row = Pattern.compile(String.format(" 0100007F:%04X 01 \\S+ 02:(\\S+)", server.port()));
        Await.asserted(() -> assertThat(
                        row.matcher(contentOf(new File("/proc/net/tcp"))).results())
                .singleElement()
                .matches(found -> Integer.parseInt(found.group(1), 16) / 100 > 60
                        && Integer.parseInt(found.group(1), 16) / 100 <= 100));
    }

    private static Arguments refused(String message, Consumer<PqAsyncHttpClient.Builder> configure) {
        return Arguments.of(message, configure);
    }

    static Stream<Arguments> impossible() {
        Duration negative = Duration.ofSeconds(-1);
        TlsCipherPreference classical = TlsCipherPreference.TLS_CIPHER_NON_PQ_DEFAULT;
        return Stream.of(
                refused("maxConcurrency must be at least 1, not 0", b -> b.maxConcurrency(0)),
                refused("maxPendingConnectionAcquires", b -> b.maxPendingConnectionAcquires(-1)),
                refused("minConnections(51) contradicts maxConcurrency(50)", b -> b.minConnections(51)),
                refused("readTimeout must not be negative", b -> b.readTimeout(negative)),
                refused("writeTimeout", b -> b.writeTimeout(negative)),
                refused("connectionTimeout", b -> b.connectionTimeout(negative)),
                refused("connectionMaxIdleTime", b -> b.connectionMaxIdleTime(negative)),
                refused("connectionTimeToLive", b -> b.connectionTimeToLive(negative)),
                refused(
                        "connectionAcquisitionTimeout must be positive",
                        b -> b.connectionAcquisitionTimeout(Duration.ZERO)),
                refused("tlsNegotiationTimeout", b -> b.tlsNegotiationTimeout(Duration.ZERO)),
                refused("numEventLoopThreads", b -> b.numEventLoopThreads(0)),
                refused("readBufferSizeInBytes", b -> b.readBufferSizeInBytes(0L)),
                refused("maxHttp2Streams", b -> b.maxHttp2Streams(0)),
                refused("initialWindowSize", b -> b.http2Configuration(h -> h.initialWindowSize(0))),
                refused("protocolNegotiation(ALPN) contradicts", b -> b.protocolNegotiation(ProtocolNegotiation.ALPN)),
                refused(
                        "putChannelOption(SO_RCVBUF) takes an Integer",
                        b -> b.putChannelOption(ChannelOption.SO_RCVBUF, "big")),
                refused(
                        "keepAliveInterval",
                        b -> b.tcpKeepAliveConfiguration(
                                k -> k.keepAliveInterval(SHORT).keepAliveTimeout(PATIENT))),
                refused(
                        "proxyConfiguration: The port",
                        b -> b.proxyConfiguration(p -> p.host("proxy").port(70_000))),
                refused(
                        "proxyConfiguration: The scheme",
                        b -> b.proxyConfiguration(p -> p.host("proxy").scheme("socks5"))),
                refused(
                        "proxyAuthScheme",
                        b -> b.proxyConfiguration(p -> p.proxyAuthScheme(ProxyAuthScheme.NEGOTIATE))),
                refused(
                        "keyExchange contradicts tlsCipherPreference",
                        b -> b.keyExchange(KeyExchange.X25519).tlsCipherPreference(classical)),
                refused(
                        "contradicts tlsCipherPreference(TLS_CIPHER_NON_PQ_DEFAULT)",
                        b -> b.requirePostQuantum(true).tlsCipherPreference(classical)),
                refused(
                        "contradicts postQuantumTlsEnabled(false)",
                        b -> b.requirePostQuantum(true).postQuantumTlsEnabled(false)),
                refused(
                        "contradicts keyExchange(X25519_SIKE_P434_R3)",
                        b -> b.requirePostQuantum(true).keyExchange(KeyExchange.X25519_SIKE_P434_R3)),
                refused(
                        "postQuantumTlsEnabled(true) contradicts",
                        b -> b.postQuantumTlsEnabled(true).tlsCipherPreference(classical)),
                refused(
                        "postQuantumTlsEnabled(false) contradicts",
                        b -> b.postQuantumTlsEnabled(false).keyExchange(KeyExchange.MLKEM1024)),
                refused(
                        "minTlsVersion(TLS_1_3) contradicts",
                        b -> b.minTlsVersion(TlsVersion.TLS_1_3).keyExchange(KeyExchange.TLS12_X25519)),
                refused(
                        "contradicts trustedCertificates",
                        b -> b.trustedCertificates(Pki.ROOT_PEM).tlsTrustManagersProvider(() -> null)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("impossible")
    void impossibleSettingFailsTheBuildByName(String message, Consumer<PqAsyncHttpClient.Builder> configure) {
        assertThatThrownBy(() ->
                        PqAsyncHttpClient.builder().applyMutation(configure).build())
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({"pqhttp.requirePostQuantum,yes", "pqhttp.requirePostQuantum,''", "pqhttp.tlsCipherPreference,PQ"})
    void mistypedPropertyFailsTheBuildByName(String name, String value) {
        setProperty(name, value);

        assertThatThrownBy(PqHttpClient::create)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(name);
    }

    @Test
    void syncClientRefusesHttp2ByName() {
        assertThatThrownBy(PqHttpClient.builder().protocol(Protocol.HTTP2)::build)
                .isInstanceOf(UnsupportedOperationException.class)
                .hasMessageContainingAll("HTTP2", "PqAsyncHttpClient");
    }

    @Test
    void buildThatFailsAtItsLastStepsLeavesNothingBehind() {
        PqHttpClient.create().close();
        Resources before = Resources.now();
        for (Consumer<PqHttpClient.Builder> configure : List.<Consumer<PqHttpClient.Builder>>of(
                b -> b.trustedCertificates(Path.of("pom.xml")),
                b -> b.tlsTrustManagersProvider(() -> new TrustManager[0]),
                b -> b.trustedCertificates(Pki.ROOT_PEM).tlsKeyManagersProvider(() -> new KeyManager[] {null}),
                b -> b.keyExchange(KeyExchange.TLS12_X25519).tlsTrustManagersProvider(() -> {
                    throw new IllegalArgumentException("The provider's own");
                }))) {
            assertThatThrownBy(PqHttpClient.builder().applyMutation(configure)::build)
                    .isInstanceOf(IllegalArgumentException.class);
        }
        Await.asserted(() -> assertThat(Resources.now()).isEqualTo(before));
    }

    @Test
    void thousandsOfClientsLeaveNothingBehind() throws Exception {
        URI uri = server(Flavor.ASYNC, ClientTest::ok).uri();
        Resources before = Resources.now();
        for (int i = 0; i < 5000; i++) {
            PqHttpClient.Builder builder = PqHttpClient.builder().trustedCertificates(Pki.ROOT_PEM);
            try (PqHttpClient client = builder.build()) {
                if (i % 25 == 0) {
                    client.warmUp(uri, 1);
                    assertThatThrownBy(builder.maxConcurrency(0)::build).isInstanceOf(IllegalArgumentException.class);
                }
            }
        }
        assertThat(Resources.now().nativeBytes()).isEqualTo(before.nativeBytes());
    }
}
