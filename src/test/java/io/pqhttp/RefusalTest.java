package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.pqhttp.support.Await;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Sdk;
import io.pqhttp.testing.FakeAws;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.metrics.MetricCollection;
import software.amazon.awssdk.metrics.MetricPublisher;
import software.amazon.awssdk.services.kms.KmsClient;

/** What a refusal leaves behind: a type, a log line, a metric and a call to the listener. */
class RefusalTest extends ClientTest {
    private final List<String> heard = new CopyOnWriteArrayList<>();
    private final List<Boolean> refused = new CopyOnWriteArrayList<>();

    private final class Observer implements ConnectionListener, MetricPublisher {
        @Override
        public void onHandshake(TlsInfo info) {
            heard.add("handshake " + info.port());
        }

        @Override
        public void onFailure(String origin, Throwable cause) {
            heard.add(cause.getClass().getSimpleName() + " " + origin);
        }

        @Override
        public void onClose(TlsInfo info) {
            heard.add("close " + info.port());
        }

        @Override
        public void publish(MetricCollection metrics) {
            refused.addAll(metrics.metricValues(PqHttpMetric.REFUSED));
            metrics.children().forEach(this::publish);
        }

        @Override
        public void close() {}
    }

    private LocalServer kms(LocalServer.Builder builder) {
        return closing(builder.serve(FakeAws::handle));
    }

    private Throwable call(LocalServer server) {
        Observer observer = new Observer();
        try (KmsClient kms = Sdk.local(KmsClient.builder(), server.uri())
                .overrideConfiguration(c -> c.addMetricPublisher(observer).retryStrategy(r -> r.maxAttempts(2)))
                .httpClientBuilder(PqHttpClient.builder()
                        .requirePostQuantum(true)
                        .connectionListener(observer)
                        .tlsNegotiationTimeout(Duration.ofSeconds(30))
                        .trustedCertificates(Pki.ROOT_PEM))
                .build()) {
            return catchThrowable(kms::listKeys);
        }
    }

    @Test
    void classicalServer() {
        LocalServer server = kms(LocalServer.builder().only(KeyExchange.TLS12_SECP256R1));
        NotPostQuantumException refusal = (NotPostQuantumException) call(server).getCause();

        assertThat(refusal.origin()).isEqualTo(server.uri().toString());
        assertThat(refusal.protocol()).hasValue("TLSv1.2");
        assertThat(refusal.keyExchange().orElseThrow()).contains("secp256r1");
        assertThat(refused).containsExactly(true, true);
        assertThat(heard).hasSize(2).containsOnly("NotPostQuantumException " + server.uri());
        assertThat(logs.at(Level.WARNING)).singleElement().asString().contains("requirePostQuantum", "" + server.uri());
    }

    @Test
    void plainHttp() {
        LocalServer server = kms(LocalServer.builder().plain());

        assertThat(((NotPostQuantumException) call(server).getCause()).keyExchange())
                .isEmpty();
        assertThat(refused).containsExactly(true, true);
        assertThat(heard).containsOnly("NotPostQuantumException " + server.uri());
    }

    @Test
    void postQuantumServerIsHeardOfUntilItsClose() throws Exception {
        LocalServer server = kms(LocalServer.builder());

        assertThat(call(server)).isNull();
        assertThat(refused).containsExactly(false);
        Await.asserted(() -> assertThat(heard).containsExactly("handshake " + server.port(), "close " + server.port()));
    }
}
