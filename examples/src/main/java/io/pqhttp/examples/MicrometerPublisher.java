package io.pqhttp.examples;

import io.micrometer.core.instrument.MeterRegistry;
import io.pqhttp.PqHttpMetric;
import io.pqhttp.TlsInfo;
import java.time.Duration;
import software.amazon.awssdk.core.metrics.CoreMetric;
import software.amazon.awssdk.metrics.MetricCollection;
import software.amazon.awssdk.metrics.MetricPublisher;

/** Passes pqhttp's metrics on to Micrometer. Give it to an SDK client with {@code addMetricPublisher}. */
final class MicrometerPublisher implements MetricPublisher {
    private final MeterRegistry registry;

    MicrometerPublisher(MeterRegistry registry) {
        this.registry = registry;
    }

    @Override
    public void publish(MetricCollection call) {
        String service =
                call.metricValues(CoreMetric.SERVICE_ID).stream().findFirst().orElse("unknown");
        call.children().stream().flatMap(attempt -> attempt.children().stream()).forEach(http -> record(service, http));
    }

    private void record(String service, MetricCollection http) {
        for (TlsInfo tls : http.metricValues(PqHttpMetric.TLS_INFO)) {
            String[] tags = {
                "service", service, "key.exchange", tls.keyExchange(), "post.quantum", String.valueOf(tls.postQuantum())
            };
            registry.counter("pqhttp.requests", tags).increment();
            for (Duration handshake : http.metricValues(PqHttpMetric.HANDSHAKE_DURATION)) {
                registry.timer("pqhttp.handshakes", tags).record(handshake);
            }
        }
        if (http.metricValues(PqHttpMetric.REFUSED).contains(true)) {
            registry.counter("pqhttp.refusals", "service", service).increment();
        }
    }

    @Override
    public void close() {}
}
