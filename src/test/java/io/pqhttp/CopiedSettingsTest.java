package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.child.ProxyVariables;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EngineIndependent;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.Sdk;
import io.pqhttp.testing.FakeAws;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kms.KmsAsyncClient;

/** Settings that we copy from the SDK's clients, each run on that client too. docs/migrating.md has the differences. */
@EngineIndependent("The settings are resolved above the engine")
class CopiedSettingsTest extends ClientTest {
    private URI replying(String text) {
        return server(Flavor.ASYNC_PLAIN, call -> call.reply(text)).uri();
    }

    private KmsAsyncClient kms(URI uri, SdkAsyncHttpClient.Builder<?> http) {
        return closing(Sdk.local(KmsAsyncClient.builder(), uri)
                .httpClientBuilder(http)
                .overrideConfiguration(c -> c.retryStrategy(AwsRetryStrategy.doNotRetry()))
                .build());
    }

    @Test
    void syncClientSpeaksHttp1WhereTheServiceDefaultsToHttp2() {
        LocalServer http1 = server(Flavor.SYNC, call -> call.reply(200, new byte[0]));

        for (SdkHttpClient.Builder<?> http : List.of(
                Apache5HttpClient.builder().tlsTrustManagersProvider(() -> JsseServer.trustManagers(Pki.ROOT)),
                PqHttpClient.builder().trustedCertificates(Pki.ROOT_PEM))) {
            try (KinesisClient kinesis = Sdk.local(KinesisClient.builder(), http1.uri())
                    .httpClientBuilder(http)
                    .build()) {
                assertThat(kinesis.listStreams().sdkHttpResponse().statusCode()).isEqualTo(200);
            }
        }
    }

    @Test
    void proxyVariableInLowerCaseWins() throws Exception {
        assertThat(new ChildJvm()
                        .env("http_proxy", replying("lower").toString())
                        .env("HTTP_PROXY", replying("upper").toString())
                        .env("HTTPS_PROXY", replying("secure").toString())
                        .run(ProxyVariables.class, replying("direct")))
                .contains("Apache: lower", "ours: lower")
                .doesNotContain("no proxy is used");
    }

    @Test
    void httpsProxyAloneIsNotUsedAndIsWarnedOfOnce() throws Exception {
        URI proxy = replying("secure");
        URI origin = replying("direct");

        for (ChildJvm child : List.of(
                new ChildJvm().env("HTTPS_PROXY", "http://me:hunter2@" + proxy.getAuthority()),
                new ChildJvm().env("https_proxy", "socks5://" + proxy.getAuthority()),
                new ChildJvm().with("-Dhttps.proxyHost=127.0.0.1", "-Dhttps.proxyPort=" + proxy.getPort()))) {
            assertThat(child.run(ProxyVariables.class, origin))
                    .contains("Apache: direct", "ours: direct")
                    .containsOnlyOnce("no proxy is used")
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void maxHttp2StreamsWinsInNettyAndHttp2ConfigurationHere() {
        assertThat(connectionsForTwoCallsAtOnce(NettyNioAsyncHttpClient.builder()
                        .protocol(Protocol.HTTP2)
                        .maxHttp2Streams(100)
                        .http2Configuration(h -> h.maxStreams(1L))))
                .isOne();
        assertThat(connectionsForTwoCallsAtOnce(PqAsyncHttpClient.builder()
                        .protocol(Protocol.HTTP2)
                        .maxHttp2Streams(100)
                        .http2Configuration(h -> h.maxStreams(1L))))
                .isEqualTo(2);
    }

    private int connectionsForTwoCallsAtOnce(SdkAsyncHttpClient.Builder<?> http) {
        CompletableFuture<Void> firstArrived = new CompletableFuture<>();
        CountDownLatch both = new CountDownLatch(2);
        LocalServer server = server(Flavor.HTTP2_PLAIN, call -> {
            firstArrived.complete(null);
            both.countDown();
            both.await();
            FakeAws.handle(call);
        });
        KmsAsyncClient kms = kms(server.uri(), http);
        CompletableFuture<?> first = kms.listKeys();
        CompletableFuture.anyOf(firstArrived, first).join();
        kms.listKeys().join();
        first.join();
        return server.accepted();
    }

    @Test
    void connectionTimeoutBoundsTheHandshakeInNettyAndNotHere() throws Exception {
        URI silent = silentServer();
        Duration minute = Duration.ofMinutes(1);
        CompletableFuture<?> netty = kms(
                        silent,
                        NettyNioAsyncHttpClient.builder()
                                .connectionTimeout(minute)
                                .connectionAcquisitionTimeout(minute))
                .listKeys();
        CompletableFuture<?> nettyByDefault =
                kms(silent, NettyNioAsyncHttpClient.builder()).listKeys();
        CompletableFuture<?> ours = kms(silent, PqAsyncHttpClient.builder().connectionTimeout(minute))
                .listKeys();

        assertThatThrownBy(ours::join).hasMessageContainingAll("(tlsNegotiationTimeout)", "5000 ms");
        assertThatThrownBy(nettyByDefault::join).hasCauseInstanceOf(SdkClientException.class);
        assertThat(netty).isNotDone();
    }
}
