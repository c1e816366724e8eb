package io.pqhttp.internal.exchange;

import io.pqhttp.PqHttpMetric;
import io.pqhttp.TlsInfo;
import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Log;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.Http2Metric;
import software.amazon.awssdk.http.HttpMetric;
import software.amazon.awssdk.metrics.MetricCollector;
import software.amazon.awssdk.metrics.NoOpMetricCollector;
import software.amazon.awssdk.metrics.SdkMetric;

/** Reports one attempt to the SDK's collector, each value once. Carriers and the end of the exchange share its lock. */
public final class ExchangeMetrics {
    public static final String CLIENT_NAME = "PqHttp";

    private static final ExchangeMetrics OFF = new ExchangeMetrics(null);

    private final @Nullable MetricCollector collector;
    private final long startedAt = Clock.SYSTEM.now();
    private boolean acquired;
    private @Nullable Lease lease;
    private boolean finished;

    private record Lease(@Nullable TlsInfo tls, boolean reused, int localWindow, int remoteWindow) {}

    private ExchangeMetrics(@Nullable MetricCollector collector) {
        this.collector = collector;
    }

    public static ExchangeMetrics of(@Nullable MetricCollector collector) {
        return collector == null || collector instanceof NoOpMetricCollector ? OFF : new ExchangeMetrics(collector);
    }

    public boolean isOn() {
        return collector != null;
    }

    /** The pool as the request found it, with the request counted. */
    public void pool(int max, int available, int leased, int pending) {
        report(HttpMetric.HTTP_CLIENT_NAME, CLIENT_NAME);
        report(HttpMetric.MAX_CONCURRENCY, max);
        report(HttpMetric.AVAILABLE_CONCURRENCY, available);
        report(HttpMetric.LEASED_CONCURRENCY, leased);
        report(HttpMetric.PENDING_CONCURRENCY_ACQUIRES, pending);
    }

    /** The request has a connection. The windows are HTTP/2's, or -1. */
    public void connected(@Nullable TlsInfo tls, boolean reused, int localWindow, int remoteWindow) {
        if (isOn()) {
            synchronized (this) {
                lease = new Lease(tls, reused, localWindow, remoteWindow);
            }
            reportWait();
        }
    }

    private void reportWait() {
        synchronized (this) {
            if (acquired) {
                return;
            }
            acquired = true;
        }
        report(HttpMetric.CONCURRENCY_ACQUIRE_DURATION, Duration.ofNanos(Clock.SYSTEM.now() - startedAt));
    }

    /** Comes before the user hears of a response or a failure, when it is settled which connection was used. */
    public void finish() {
        if (!isOn()) {
            return;
        }
        Lease used;
        synchronized (this) {
            used = finished ? null : lease;
            finished = true;
        }
        reportWait();
        if (used != null) {
            report(used);
        }
    }

    private void report(Lease used) {
        TlsInfo tls = used.tls();
        report(PqHttpMetric.CONNECTION_REUSED, used.reused());
        report(PqHttpMetric.POST_QUANTUM, tls != null && tls.postQuantum());
        if (tls != null) {
            report(PqHttpMetric.TLS_INFO, tls);
            report(PqHttpMetric.KEY_EXCHANGE, tls.keyExchange());
            report(PqHttpMetric.RESUMED, tls.resumed());
            if (!used.reused()) {
                report(PqHttpMetric.HANDSHAKE_DURATION, tls.duration());
            }
        }
        if (used.localWindow() >= 0) {
            report(Http2Metric.LOCAL_STREAM_WINDOW_SIZE_IN_BYTES, used.localWindow());
            report(Http2Metric.REMOTE_STREAM_WINDOW_SIZE_IN_BYTES, used.remoteWindow());
        }
    }

    private <T> void report(SdkMetric<T> metric, T value) {
        try {
            if (collector != null) {
                collector.reportMetric(metric, value);
            }
        } catch (RuntimeException e) {
            Log.error("A MetricCollector threw an exception", e);
        }
    }
}
