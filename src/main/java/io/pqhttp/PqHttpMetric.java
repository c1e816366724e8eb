package io.pqhttp;

import java.time.Duration;
import software.amazon.awssdk.metrics.SdkMetric;

/** Reported beside the SDK's {@code HttpMetric} values, for each attempt that got a connection. */
public final class PqHttpMetric {
    /** Whether the connection was post-quantum. False on plain http. Its average is the share of such calls. */
    public static final SdkMetric<Boolean> POST_QUANTUM = new Metric<>("PostQuantum", Boolean.class);
    /** {@link TlsInfo#keyExchange()}. */
    public static final SdkMetric<String> KEY_EXCHANGE = new Metric<>("TlsKeyExchange", String.class);
    /** {@link TlsInfo#resumed()}. */
    public static final SdkMetric<Boolean> RESUMED = new Metric<>("TlsResumed", Boolean.class);
    /** False for the first request on a connection. */
    public static final SdkMetric<Boolean> CONNECTION_REUSED = new Metric<>("ConnectionReused", Boolean.class);
    /** {@link TlsInfo#duration()}, for the first request on a connection only. */
    public static final SdkMetric<Duration> HANDSHAKE_DURATION = new Metric<>("TlsHandshakeDuration", Duration.class);
    /** All of the connection's {@link TlsInfo}. */
    public static final SdkMetric<TlsInfo> TLS_INFO = new Metric<>("TlsInfo", TlsInfo.class);

    /** Whether the attempt failed with {@link NotPostQuantumException}. Reported with or without a connection. */
    public static final SdkMetric<Boolean> REFUSED = new Metric<>("PostQuantumRefused", Boolean.class);

    private PqHttpMetric() {}
}
