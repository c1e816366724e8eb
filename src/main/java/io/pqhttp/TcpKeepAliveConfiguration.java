package io.pqhttp;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns TCP keep-alive on, with its timing. Immutable. */
public final class TcpKeepAliveConfiguration {
    private final Duration keepAliveInterval;
    private final Duration keepAliveTimeout;
    private final @Nullable Integer keepAliveProbes;

    private TcpKeepAliveConfiguration(Builder builder) {
        keepAliveInterval = Objects.requireNonNull(builder.keepAliveInterval, "keepAliveInterval must be set");
        keepAliveTimeout = Objects.requireNonNull(builder.keepAliveTimeout, "keepAliveTimeout must be set");
        keepAliveProbes = builder.keepAliveProbes;
    }

    /** A builder with nothing set. */
    public static Builder builder() {
        return new Builder();
    }

    /** See {@link Builder#keepAliveInterval}. */
    public Duration keepAliveInterval() {
        return keepAliveInterval;
    }

    /** See {@link Builder#keepAliveTimeout}. */
    public Duration keepAliveTimeout() {
        return keepAliveTimeout;
    }

    /** See {@link Builder#keepAliveProbes}. */
    public @Nullable Integer keepAliveProbes() {
        return keepAliveProbes;
    }

    /** A builder with these values. */
    public Builder toBuilder() {
        return builder()
                .keepAliveInterval(keepAliveInterval)
                .keepAliveTimeout(keepAliveTimeout)
                .keepAliveProbes(keepAliveProbes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TcpKeepAliveConfiguration that
                && Objects.equals(keepAliveInterval, that.keepAliveInterval)
                && Objects.equals(keepAliveTimeout, that.keepAliveTimeout)
                && Objects.equals(keepAliveProbes, that.keepAliveProbes);
    }

    @Override
    public int hashCode() {
        return Objects.hash(keepAliveInterval, keepAliveTimeout, keepAliveProbes);
    }

    /** The values are checked when a client is built. */
    public static final class Builder {
        private @Nullable Duration keepAliveInterval;
        private @Nullable Duration keepAliveTimeout;
        private @Nullable Integer keepAliveProbes;

        private Builder() {}

        /** The idle time before the first probe, in whole seconds. Required. */
        public Builder keepAliveInterval(@Nullable Duration value) {
            keepAliveInterval = value;
            return this;
        }

        /** The wait for an answer before the next probe, in whole seconds. Required. */
        public Builder keepAliveTimeout(@Nullable Duration value) {
            keepAliveTimeout = value;
            return this;
        }

        /** How many unanswered probes end the connection. Default: the system's. */
        public Builder keepAliveProbes(@Nullable Integer value) {
            keepAliveProbes = value;
            return this;
        }

        /** The configuration. */
        public TcpKeepAliveConfiguration build() {
            return new TcpKeepAliveConfiguration(this);
        }
    }
}
