package sdks;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqClientBuilder;
import io.pqhttp.PqHttpClient;
import io.pqhttp.PqHttpMetric;
import io.pqhttp.testing.FakeAws;
import io.pqhttp.testing.Http2Peer;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import io.pqhttp.testing.ServerConnection;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.metrics.MetricCollection;
import software.amazon.awssdk.metrics.MetricPublisher;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;

/** Real calls on the native path. */
class CallTest extends LocalKms {
    private static <B extends PqClientBuilder<B>> B strict(B builder) {
        return builder.requirePostQuantum(true)
                .trustedCertificates(Pki.ROOT_PEM)
                .tlsNegotiationTimeout(Duration.ofSeconds(30));
    }

    @Test
    void bothClientsCallOverMlKem() {
        LocalServer kms = kms(LocalServer.builder());
        listKeys(KmsClient.builder().httpClientBuilder(strict(PqHttpClient.builder())), kms);
        listKeys(KmsAsyncClient.builder().httpClientBuilder(strict(PqAsyncHttpClient.builder())), kms);

        assertThat(kms.handshakes()).extracting("keyExchange").containsExactly("X25519MLKEM768", "X25519MLKEM768");
    }

    @Test
    void http2CallReportsItsMetrics() throws InterruptedException {
        BlockingQueue<MetricCollection> published = new LinkedBlockingQueue<>();
        MetricPublisher publisher = new MetricPublisher() {
            @Override
            public void publish(MetricCollection metrics) {
                published.add(metrics);
            }

            @Override
            public void close() {}
        };
        listKeys(
                KmsAsyncClient.builder()
                        .overrideConfiguration(c -> c.addMetricPublisher(publisher))
                        .httpClientBuilder(strict(PqAsyncHttpClient.builder()).protocol(Protocol.HTTP2)),
                closing(LocalServer.builder().alpn("h2").start(Http2Peer.script(100, FakeAws::handle))));

        MetricCollection attempt =
                published.poll(30, TimeUnit.SECONDS).children().get(0);
        assertThat(attempt.children().get(0).metricValues(PqHttpMetric.KEY_EXCHANGE))
                .containsExactly("X25519MLKEM768");
    }

    @Test
    void proxyComesFromTheBuilderOrTheProperties() {
        LocalServer kms = kms(LocalServer.builder());
        List<String> heads = new CopyOnWriteArrayList<>();
        LocalServer proxy = closing(LocalServer.builder().plain().start(client -> {
            heads.add(client.readHead());
            try (Socket origin = new Socket(InetAddress.getLoopbackAddress(), kms.port())) {
                client.write("HTTP/1.1 200 OK\r\n\r\n");
                new Thread(() -> copy(origin, client)).start();
                client.in().transferTo(origin.getOutputStream());
            }
        }));

        listKeys(
                KmsClient.builder()
                        .httpClientBuilder(strict(PqHttpClient.builder())
                                .proxyConfiguration(p ->
                                        p.endpoint(proxy.uri()).username("me").password("pw"))),
                kms);
        System.setProperty("http.proxyHost", "127.0.0.1");
        System.setProperty("http.proxyPort", "" + proxy.port());
        listKeys(KmsAsyncClient.builder().httpClientBuilder(strict(PqAsyncHttpClient.builder())), kms);

        assertThat(heads)
                .hasSize(2)
                .allMatch(head -> head.startsWith("CONNECT " + kms.uri().getAuthority()));
        assertThat(heads.get(0)).contains("Basic bWU6cHc=");
    }

    private static void copy(Socket origin, ServerConnection client) {
        byte[] piece = new byte[16_384];
        try {
            for (int count; (count = origin.getInputStream().read(piece)) >= 0; ) {
                client.write(piece, 0, count);
            }
        } catch (IOException closed) {
            client.interrupt();
        }
    }
}
