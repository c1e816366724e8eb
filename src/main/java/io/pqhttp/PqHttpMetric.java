package io.pqhttp;

import java.time.Duration;
import software.amazon.awssdk.metrics.MetricCategory;
import software.amazon.awssdk.metrics.MetricLevel;
import software.amazon.awssdk.metrics.SdkMetric;

/** Reported beside the SDK's {@code HttpMetric} values, for each attempt that got a connection. */
public final class PqHttpMetric {
    /** Whether the connection was post-quantum. False on plain http. Its average is the share of such calls. */
    public static final SdkMetric<Boolean> POST_QUANTUM = metric("PostQuantum", Boolean.class);
    /** {@link TlsInfo#keyExchange()}. */
    public static final SdkMetric<String> KEY_EXCHANGE = metric("TlsKeyExchange", String.class);
    /** {@link TlsInfo#resumed()}. */
    public static final SdkMetric<Boolean> RESUMED = metric("TlsResumed", Boolean.class);
    /** False for the first request on a connection. */
    public static final SdkMetric<Boolean> CONNECTION_REUSED = metric("ConnectionReused", Boolean.class);
    /** {@link TlsInfo#duration()}, for the first request on a connection only. */
    public static final SdkMetric<Duration> HANDSHAKE_DURATION = metric("TlsHandshakeDuration", Duration.class);
    /** All of the connection's {@link TlsInfo}. */
    public static final SdkMetric<TlsInfo> TLS_INFO = metric("TlsInfo", TlsInfo.class);

    private PqHttpMetric() {}

    private static <T> SdkMetric<T> metric(String name, Class<T> type) {
        return SdkMetric.create(name, type, MetricLevel.INFO, MetricCategory.CORE, MetricCategory.HTTP_CLIENT);
    }
}
