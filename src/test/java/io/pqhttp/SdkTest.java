package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.Await;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EveryClient;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Pending;
import io.pqhttp.support.Sdk;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.FakeAws;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.eventstream.HeaderValue;
import software.amazon.awssdk.eventstream.Message;
import software.amazon.awssdk.http.Http2Metric;
import software.amazon.awssdk.http.HttpMetric;
import software.amazon.awssdk.metrics.MetricCollection;
import software.amazon.awssdk.metrics.MetricPublisher;
import software.amazon.awssdk.metrics.SdkMetric;
import software.amazon.awssdk.services.kinesis.KinesisAsyncClient;
import software.amazon.awssdk.services.kinesis.model.SubscribeToShardEvent;
import software.amazon.awssdk.services.kinesis.model.SubscribeToShardEventStream;
import software.amazon.awssdk.services.kinesis.model.SubscribeToShardResponseHandler;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.model.ListKeysResponse;

/** Through the SDK's real service clients. */
class SdkTest extends ClientTest {
    private final List<MetricCollection> attempts = new CopyOnWriteArrayList<>();

    /** Returns a call of listKeys. */
    private Supplier<ListKeysResponse> kms(Flavor flavor, URI endpoint, Duration attemptTimeout) {
        TestClient http = client(flavor, b -> b.maxConcurrency(1));
        MetricPublisher publisher = new MetricPublisher() {
            @Override
            public void publish(MetricCollection call) {
                call.children().forEach(attempt -> attempts.addAll(attempt.children()));
            }

            @Override
            public void close() {}
        };
        var overrides = ClientOverrideConfiguration.builder()
                .addMetricPublisher(publisher)
                .apiCallAttemptTimeout(attemptTimeout)
                .build();
        if (flavor.isSync()) {
            return closing(Sdk.local(KmsClient.builder(), endpoint)
                    .httpClient(http.sync())
                    .overrideConfiguration(overrides)
                    .build())::listKeys;
        }
        KmsAsyncClient kms = closing(Sdk.local(KmsAsyncClient.builder(), endpoint)
                .httpClient(http.async())
                .overrideConfiguration(overrides)
                .build());
        return () -> kms.listKeys().join();
    }

    private <T> List<T> values(SdkMetric<T> metric) {
        return attempts.stream()
                .flatMap(attempt -> attempt.metricValues(metric).stream())
                .toList();
    }

    @EveryClient
    void callSucceedsAndItsMetricsProveItWasPostQuantum(Flavor flavor) {
        List<String> agents = new CopyOnWriteArrayList<>();
        LocalServer server = server(flavor, call -> {
            agents.add(call.header("User-Agent"));
            FakeAws.handle(call);
        });
        Supplier<ListKeysResponse> listKeys = kms(flavor, server.uri(), null);
        for (int i = 1; i <= 2; i++) {
            int calls = i;
            assertThat(listKeys.get().keys().get(0).keyId()).isEqualTo(FakeAws.KEY_ID);
            Await.until(() -> attempts.size() == calls);
        }
        assertThat(agents).allMatch(agent -> agent.contains("PqHttp"));
        assertThat(values(HttpMetric.HTTP_CLIENT_NAME)).containsExactly("PqHttp", "PqHttp");
        assertThat(values(HttpMetric.MAX_CONCURRENCY)).containsExactly(1, 1);
        assertThat(values(HttpMetric.LEASED_CONCURRENCY)).containsExactly(0, 1);
        assertThat(values(HttpMetric.PENDING_CONCURRENCY_ACQUIRES)).containsExactly(1, 0);
        assertThat(values(HttpMetric.AVAILABLE_CONCURRENCY)).containsExactly(0, 0);
        assertThat(values(HttpMetric.CONCURRENCY_ACQUIRE_DURATION)).hasSize(2);
        assertThat(values(PqHttpMetric.POST_QUANTUM)).containsExactly(true, true);
        assertThat(values(PqHttpMetric.KEY_EXCHANGE)).containsExactly("X25519MLKEM768", "X25519MLKEM768");
        assertThat(values(PqHttpMetric.RESUMED)).containsExactly(false, false);
        assertThat(values(PqHttpMetric.CONNECTION_REUSED)).containsExactly(false, true);
        assertThat(values(PqHttpMetric.HANDSHAKE_DURATION))
                .containsExactly(values(PqHttpMetric.TLS_INFO).get(1).duration());
        assertThat(values(Http2Metric.REMOTE_STREAM_WINDOW_SIZE_IN_BYTES))
                .isEqualTo(flavor == Flavor.HTTP2 ? List.of(65_535, 65_535) : List.of());
        assertThat(logs.all()).contains("Connected to 127.0.0.1").doesNotContain("AWS4-HMAC");
    }

    @EveryClient
    void sdkRetriesABrokenReplyAndAnAttemptThatTimedOut(Flavor flavor) {
        AtomicInteger tries = new AtomicInteger();
        LocalServer server = server(flavor, call -> {
            switch (tries.incrementAndGet()) {
                case 1 -> {
                    call.respond(200, 1000);
                    call.write("{\"Keys\":[".getBytes(StandardCharsets.UTF_8));
                    throw new IOException("cut short");
                }
                case 2 -> call.awaitCancel();
                default -> FakeAws.handle(call);
            }
        });
        assertThat(kms(flavor, server.uri(), Duration.ofSeconds(2)).get().keys())
                .hasSize(1);
        assertThat(tries).hasValue(3);
        Await.asserted(() -> assertThat(values(HttpMetric.LEASED_CONCURRENCY)).hasSize(3));
    }

    @EveryClient
    void refusalAndPoolTimeoutReportThePoolToo(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, Call::awaitCancel);
        TestClient client = client(flavor, b -> b.maxConcurrency(1).connectionAcquisitionTimeout(SHORT));
        client.get(server.uri());
        Await.until(() -> client.handshakes().size() == 1 && server.received() > 0);

        for (Pending failed :
                List.of(client.get(server.uri()), client.get(URI.create("https://127.0.0.1:" + freePort())))) {
            assertThatThrownBy(failed::head).isInstanceOf(IOException.class);
            assertThat(failed.metrics())
                    .extracting(record -> record.metric().name())
                    .containsExactlyInAnyOrder(
                            "HttpClientName",
                            "MaxConcurrency",
                            "AvailableConcurrency",
                            "LeasedConcurrency",
                            "PendingConcurrencyAcquires",
                            "ConcurrencyAcquireDuration",
                            "PostQuantumRefused");
        }
    }

    @Test
    void plainHttpIsReportedAsNotPostQuantum() throws Exception {
        Pending pending = client(Flavor.ASYNC)
                .get(server(Flavor.ASYNC_PLAIN, ClientTest::ok).uri());
        pending.bytes();

        assertThat(pending.metrics().metricValues(PqHttpMetric.POST_QUANTUM)).containsExactly(false);
    }

    @ParameterizedTest
    @EnumSource(
            value = Flavor.class,
            names = {"HTTP2", "HTTP2_PLAIN"})
    void kinesisAsksForHttp2AndGetsItsEventsAsTheyCome(Flavor flavor) throws Exception {
        Semaphore delivered = new Semaphore(0);
        LocalServer server = server(flavor, call -> {
            call.body().readAllBytes();
            call.respond(200, -1, "Content-Type", "application/vnd.amazon.eventstream");
            call.write(event("initial-response", "{}"));
            for (int i = 0; i < 5; i++) {
                call.write(event("SubscribeToShardEvent", "{\"ContinuationSequenceNumber\":\"n" + i + "\"}"));
                delivered.acquire();
            }
        });
        KinesisAsyncClient kinesis = closing(Sdk.local(KinesisAsyncClient.builder(), server.uri())
                .httpClientBuilder(PqAsyncHttpClient.builder()
                        .trustedCertificates(Pki.ROOT_PEM)
                        .requirePostQuantum(!flavor.isPlain()))
                .build());
        List<String> numbers = new CopyOnWriteArrayList<>();

        kinesis.subscribeToShard(
                        request -> request.consumerARN("arn:aws:kinesis:us-east-1:111122223333:stream/s/consumer/c:1")
                                .shardId("shard"),
                        SubscribeToShardResponseHandler.builder()
                                .subscriber((SubscribeToShardEventStream event) -> {
                                    numbers.add(((SubscribeToShardEvent) event).continuationSequenceNumber());
                                    delivered.release();
                                })
                                .build())
                .join();
        assertThat(numbers).containsExactly("n0", "n1", "n2", "n3", "n4");
    }

    private static byte[] event(String type, String json) {
        var headers = Map.of(
                ":message-type", HeaderValue.fromString("event"),
                ":event-type", HeaderValue.fromString(type));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new Message(headers, json.getBytes(StandardCharsets.UTF_8)).encode(out);
        return out.toByteArray();
    }
}
