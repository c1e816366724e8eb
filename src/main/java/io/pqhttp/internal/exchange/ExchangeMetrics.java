package io.pqhttp.internal.exchange;

import io.pqhttp.NotPostQuantumException;
import io.pqhttp.PqHttpMetric;
import io.pqhttp.TlsInfo;
import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.policy.Traffic;
import io.pqhttp.internal.transport.Route;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.Http2Metric;
import software.amazon.awssdk.http.HttpMetric;
import software.amazon.awssdk.metrics.MetricCollector;
import software.amazon.awssdk.metrics.NoOpMetricCollector;

/**
 * Reports one attempt to the SDK's collector, each value once. Safe for any thread. It never throws: a metric is not
 * worth a request.
 */
public final class ExchangeMetrics {
    private static final ExchangeMetrics OFF = new ExchangeMetrics(null);
    private static final String FAILED = "A MetricCollector threw an exception";

    private final @Nullable MetricCollector collector;
    private final long startedAt = Clock.SYSTEM.now();
    /** The rest is written under this object's lock. */
    private long acquiredAt = Clock.NEVER;

    private @Nullable Route route;
    private boolean reused;
    private int localWindow;
    private int remoteWindow;
    private boolean refused;
    private boolean finished;

    private ExchangeMetrics(@Nullable MetricCollector collector) {
        this.collector = collector;
    }

    public static ExchangeMetrics of(@Nullable MetricCollector collector) {
        return collector == null || collector instanceof NoOpMetricCollector ? OFF : new ExchangeMetrics(collector);
    }

    /** Whether a collector listens. */
    public boolean isOn() {
        return collector != null;
    }

    /** The pool as the request found it, with the request counted. */
    public void pool(int max, int available, int leased, int pending) {
        if (collector == null) {
            return;
        }
        try {
            collector.reportMetric(HttpMetric.HTTP_CLIENT_NAME, Traffic.OUR_CLIENT);
            collector.reportMetric(HttpMetric.MAX_CONCURRENCY, max);
            collector.reportMetric(HttpMetric.AVAILABLE_CONCURRENCY, available);
            collector.reportMetric(HttpMetric.LEASED_CONCURRENCY, leased);
            collector.reportMetric(HttpMetric.PENDING_CONCURRENCY_ACQUIRES, pending);
        } catch (Throwable e) {
            Log.error(FAILED, e);
        }
    }

    /** The request has a connection, perhaps not its first. The windows are HTTP/2's, or -1. */
    public void connected(Route used, boolean isReused, int local, int remote) {
        if (collector == null) {
            return;
        }
        synchronized (this) {
            if (!finished) {
                acquiredAt = Math.min(acquiredAt, Clock.SYSTEM.now());
                route = used;
                reused = isReused;
                localWindow = local;
                remoteWindow = remote;
            }
        }
    }

    /** The attempt is about to fail for this cause. */
    public void failing(Throwable cause) {
        if (collector != null) {
            synchronized (this) {
                refused = cause instanceof NotPostQuantumException;
            }
        }
    }

    /** Comes before the user hears of a response or a failure, when it is settled which connection was used. */
    public void finish() {
        if (collector == null) {
            return;
        }
        synchronized (this) {
            if (finished) {
                return;
            }
            finished = true;
        }
        try {
            long waited = Math.min(acquiredAt, Clock.SYSTEM.now()) - startedAt;
            collector.reportMetric(HttpMetric.CONCURRENCY_ACQUIRE_DURATION, Duration.ofNanos(waited));
            collector.reportMetric(PqHttpMetric.REFUSED, refused);
            if (route != null) {
                reportConnection(collector, route.tls());
            }
        } catch (Throwable e) {
            Log.error(FAILED, e);
        }
    }

    private void reportConnection(MetricCollector to, @Nullable TlsInfo tls) {
        to.reportMetric(PqHttpMetric.CONNECTION_REUSED, reused);
        to.reportMetric(PqHttpMetric.POST_QUANTUM, tls != null && tls.postQuantum());
        if (tls != null) {
            to.reportMetric(PqHttpMetric.TLS_INFO, tls);
            to.reportMetric(PqHttpMetric.KEY_EXCHANGE, tls.keyExchange());
            to.reportMetric(PqHttpMetric.RESUMED, tls.resumed());
            if (!reused) {
                to.reportMetric(PqHttpMetric.HANDSHAKE_DURATION, tls.duration());
            }
        }
        if (localWindow >= 0) {
            to.reportMetric(Http2Metric.LOCAL_STREAM_WINDOW_SIZE_IN_BYTES, localWindow);
            to.reportMetric(Http2Metric.REMOTE_STREAM_WINDOW_SIZE_IN_BYTES, remoteWindow);
        }
    }
}
