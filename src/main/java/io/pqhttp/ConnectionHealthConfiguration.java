package io.pqhttp;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fails a request whose transfer is too slow. Time spent waiting for the application does not count. Immutable. */
public final class ConnectionHealthConfiguration {
    private final long minimumThroughputInBps;
    private final Duration minimumThroughputTimeout;

    private ConnectionHealthConfiguration(Builder builder) {
        minimumThroughputInBps =
                Objects.requireNonNull(builder.minimumThroughputInBps, "minimumThroughputInBps must be set");
        minimumThroughputTimeout =
                Objects.requireNonNull(builder.minimumThroughputTimeout, "minimumThroughputTimeout must be set");
    }

    /** A builder with nothing set. */
    public static Builder builder() {
        return new Builder();
    }

    /** See {@link Builder#minimumThroughputInBps}. */
    public long minimumThroughputInBps() {
        return minimumThroughputInBps;
    }

    /** See {@link Builder#minimumThroughputTimeout}. */
    public Duration minimumThroughputTimeout() {
        return minimumThroughputTimeout;
    }

    /** A builder with these values. */
    public Builder toBuilder() {
        return builder()
                .minimumThroughputInBps(minimumThroughputInBps)
                .minimumThroughputTimeout(minimumThroughputTimeout);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ConnectionHealthConfiguration that
                && minimumThroughputInBps == that.minimumThroughputInBps
                && Objects.equals(minimumThroughputTimeout, that.minimumThroughputTimeout);
    }

    @Override
    public int hashCode() {
        return Objects.hash(minimumThroughputInBps, minimumThroughputTimeout);
    }

    /** The values are checked when a client is built. */
    public static final class Builder {
        private @Nullable Long minimumThroughputInBps;
        private @Nullable Duration minimumThroughputTimeout;

        private Builder() {}

        /** The least throughput, in bytes a second, both ways together. Required. */
        public Builder minimumThroughputInBps(@Nullable Long value) {
            minimumThroughputInBps = value;
            return this;
        }

        /** The time over which throughput is averaged. Required. */
        public Builder minimumThroughputTimeout(@Nullable Duration value) {
            minimumThroughputTimeout = value;
            return this;
        }

        /** The configuration. */
        public ConnectionHealthConfiguration build() {
            return new ConnectionHealthConfiguration(this);
        }
    }
}
