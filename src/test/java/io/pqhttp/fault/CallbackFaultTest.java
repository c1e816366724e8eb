package io.pqhttp.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.support.EngineIndependent;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.Peers;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.GoServer;
import io.pqhttp.testing.Pki;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509KeyManager;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each piece of the user's code throws each kind of Throwable, at its first visit and at one drawn from the seed. */
@Tag("interop")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
@EngineIndependent("It is slow, and callbacks are made above the engine")
class CallbackFaultTest {
    private static final List<Supplier<Throwable>> KINDS =
            List.of(StackOverflowError::new, IllegalStateException::new, TimeoutException::new);

    @ParameterizedTest
    @EnumSource(names = {"ASYNC", "SYNC", "HTTP2", "HTTP3"})
    void everyCallEndsOnceAndEverySlotIsBack(Flavor flavor) throws Exception {
        TrustManager trust = new Callbacks.Trust((X509TrustManager) JsseServer.trustManagers(Pki.ROOT)[0]);
        KeyManager keys = new Callbacks.Keys(
                (X509KeyManager) JsseServer.keyManagers(Cert.named("client").selfSigned())[0]);
        Callbacks.Logging logging = new Callbacks.Logging();
        GoServer server = new GoServer(Peers.path("go-server"), "-http2", "-http3", "-ask-certificate");
        try {
            Sweep sweep = new Sweep(() -> new Workload(
                    flavor,
                    server.uri(),
                    builder -> builder.tlsTrustManagersProvider(() -> new TrustManager[] {trust})
                            .tlsKeyManagersProvider(flavor == Flavor.HTTP3 ? null : () -> new KeyManager[] {keys})));
            Random random = new Random(Sweep.SEED);
            sweep.sites().forEach((site, visits) -> {
                for (Supplier<Throwable> kind : KINDS) {
                    IntStream.of(1, 1 + random.nextInt(visits))
                            .distinct()
                            .forEach(visit -> sweep.run(new Faults.Fault(site, visit, kind)));
                }
            });

            assertThat(sweep.findings()).isEmpty();
            assertThat(sweep.thrownAt()).containsAll(sitesOf(flavor));
        } finally {
            logging.close();
            server.close();
        }
    }

    private static List<String> sitesOf(Flavor flavor) {
        String sites = "ConnectionListener DnsResolver Logger MetricCollector.reportMetric"
                + " TrustManager.checkServerTrusted"
                + (flavor == Flavor.HTTP3 ? "" : " KeyManager.chooseClientAlias KeyManager.getPrivateKey")
                + (flavor.isSync()
                        ? " ContentStreamProvider.newStream InputStream.read"
                        : " ResponseHandler.onHeaders ResponseHandler.onStream ResponseHandler.onError"
                                + " Subscriber.onSubscribe Subscriber.onNext Subscriber.onComplete Subscriber.onError"
                                + " Publisher.contentLength Publisher.subscribe Subscription.request Subscription.cancel");
        return List.of(sites.split(" "));
    }
}
