package example;

import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.concurrent.Callable;
import javax.net.ssl.TrustManagerFactory;
import software.amazon.awssdk.core.async.AsyncResponseTransformer;
import software.amazon.awssdk.http.FileStoreTlsKeyManagersProvider;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.TlsKeyManagersProvider;
import software.amazon.awssdk.http.TlsTrustManagersProvider;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.crt.AwsCrtHttpClient;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;

/** Gives the SDK's HTTP clients settings that each change what a call comes to, and prints what it came to. */
public class Settings {
    private static final GetObjectRequest GET =
            GetObjectRequest.builder().bucket("bucket").key("key").build();
    private static final Duration SHORT = Duration.ofMillis(300);

    private static URI server(String name) {
        return URI.create(System.getProperty(name));
    }

    public static void main(String[] arguments) throws Exception {
        trustAndIdentity(Path.of(arguments[0]), arguments[1]);
        proxies(server("proxy"));
        timeoutsAndPools();
        URI open = server("open");
        show("crt, the system's bundle", () -> get(open, AwsCrtHttpClient.builder()));
        show("apache, no trust", () -> get(open, ApacheHttpClient.builder()));
        URI elsewhere = URI.create("http://localhost:" + server("plain").getPort());
        show(
                "apache, dns",
                () -> get(elsewhere, ApacheHttpClient.builder().dnsResolver(host -> {
                    System.out.println("> asked about " + host);
                    return new InetAddress[] {InetAddress.getLoopbackAddress()};
                })));
        System.exit(0);
    }

    private static void trustAndIdentity(Path stores, String password) throws Exception {
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init(KeyStore.getInstance(stores.resolve("trust.jks").toFile(), password.toCharArray()));
        TlsTrustManagersProvider trust = factory::getTrustManagers;
        TlsKeyManagersProvider keys =
                FileStoreTlsKeyManagersProvider.create(stores.resolve("keys.jks"), "JKS", password);
        URI mutual = server("mutual");
        show(
                "apache, mutual",
                () -> get(
                        mutual,
                        ApacheHttpClient.builder()
                                .tlsTrustManagersProvider(trust)
                                .tlsKeyManagersProvider(keys)));
        show(
                "apache5, mutual",
                () -> get(
                        mutual,
                        Apache5HttpClient.builder()
                                .tlsTrustManagersProvider(trust)
                                .tlsKeyManagersProvider(keys)));
        show(
                "url, mutual",
                () -> get(
                        mutual,
                        UrlConnectionHttpClient.builder()
                                .tlsTrustManagersProvider(trust)
                                .tlsKeyManagersProvider(keys)));
        show(
                "netty, mutual",
                () -> get(
                        mutual,
                        NettyNioAsyncHttpClient.builder()
                                .tlsTrustManagersProvider(trust)
                                .tlsKeyManagersProvider(keys)));
    }

    /** The proxy opens no tunnel, so a call that succeeds has gone around it. */
    private static void proxies(URI proxy) {
        URI plain = server("plain");
        var apache = software.amazon.awssdk.http.apache.ProxyConfiguration.builder()
                .endpoint(proxy)
                .username("apache")
                .password("secret");
        show("apache, proxy", () -> get(plain, ApacheHttpClient.builder().proxyConfiguration(apache.build())));
        show(
                "apache, no proxy for it",
                () -> get(
                        plain,
                        ApacheHttpClient.builder()
                                .proxyConfiguration(
                                        apache.addNonProxyHost(plain.getHost()).build())));
        var apache5 = software.amazon.awssdk.http.apache5.ProxyConfiguration.builder()
                .endpoint(proxy)
                .username("apache5")
                .password("secret");
        show("apache5, proxy", () -> get(plain, Apache5HttpClient.builder().proxyConfiguration(apache5.build())));
        show(
                "url, proxy",
                () -> get(
                        plain,
                        UrlConnectionHttpClient.builder()
                                .proxyConfiguration(url ->
                                        url.endpoint(proxy).username("url").password("secret"))));
        var netty = software.amazon.awssdk.http.nio.netty.ProxyConfiguration.builder()
                .host(proxy.getHost())
                .port(proxy.getPort())
                .username("netty")
                .password("secret");
        show("netty, proxy", () -> get(plain, NettyNioAsyncHttpClient.builder().proxyConfiguration(netty.build())));
        show(
                "crt, proxy",
                () -> get(
                        plain,
                        AwsCrtHttpClient.builder()
                                .proxyConfiguration(crt -> crt.host(proxy.getHost())
                                        .port(proxy.getPort())
                                        .username("crt")
                                        .password("secret"))));
    }

    private static void timeoutsAndPools() {
        URI slow = server("slow");
        show("apache, slow", () -> get(slow, ApacheHttpClient.builder()));
        show("apache, timeout", () -> get(slow, ApacheHttpClient.builder().socketTimeout(SHORT)));
        show("url, timeout", () -> get(slow, UrlConnectionHttpClient.builder().socketTimeout(SHORT)));
        show("netty, timeout", () -> get(slow, NettyNioAsyncHttpClient.builder().readTimeout(SHORT)));
        show(
                "apache5, room for two",
                () -> twoAtOnce(Apache5HttpClient.builder().maxConnections(2)));
        show(
                "apache5, full pool",
                () -> twoAtOnce(Apache5HttpClient.builder().maxConnections(1).connectionAcquisitionTimeout(SHORT)));
        show(
                "crt, full pool",
                () -> twoAtOnce(AwsCrtHttpClient.builder().maxConcurrency(1).connectionAcquisitionTimeout(SHORT)));
    }

    private static String twoAtOnce(SdkHttpClient.Builder<?> http) throws Exception {
        try (S3Client s3 = client(server("endless"), http)) {
            var first = s3.getObject(GET);
            try {
                s3.getObject(GET).abort();
                return "both";
            } finally {
                first.abort();
            }
        }
    }

    private static S3Client client(URI server, SdkHttpClient.Builder<?> http) {
        return S3Client.builder()
                .endpointOverride(server)
                .forcePathStyle(true)
                .httpClientBuilder(http)
                .build();
    }

    private static String get(URI server, SdkHttpClient.Builder<?> http) {
        try (S3Client s3 = client(server, http)) {
            return s3.getObjectAsBytes(GET).asUtf8String();
        }
    }

    private static String get(URI server, SdkAsyncHttpClient.Builder<?> http) {
        try (S3AsyncClient s3 = S3AsyncClient.builder()
                .endpointOverride(server)
                .forcePathStyle(true)
                .httpClientBuilder(http)
                .build()) {
            return s3.getObject(GET, AsyncResponseTransformer.toBytes()).join().asUtf8String();
        }
    }

    private static void show(String name, Callable<String> call) {
        try {
            System.out.println("> " + name + ": " + call.call());
        } catch (Exception e) {
            System.out.println("> " + name + ": failed");
            System.out.println(e);
        }
    }
}
