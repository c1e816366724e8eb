package io.pqhttp;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Settings for HTTP/2 and HTTP/3 connections. Immutable. */
public final class Http2Configuration {
    private final @Nullable Long maxStreams;
    private final @Nullable Integer initialWindowSize;
    private final @Nullable Duration healthCheckPingPeriod;

    private Http2Configuration(Builder builder) {
        maxStreams = builder.maxStreams;
        initialWindowSize = builder.initialWindowSize;
        healthCheckPingPeriod = builder.healthCheckPingPeriod;
    }

    /** A builder with nothing set. */
    public static Builder builder() {
        return new Builder();
    }

    /** See {@link Builder#maxStreams}. */
    public @Nullable Long maxStreams() {
        return maxStreams;
    }

    /** See {@link Builder#initialWindowSize}. */
    public @Nullable Integer initialWindowSize() {
        return initialWindowSize;
    }

    /** See {@link Builder#healthCheckPingPeriod}. */
    public @Nullable Duration healthCheckPingPeriod() {
        return healthCheckPingPeriod;
    }

    /** A builder with these values. */
    public Builder toBuilder() {
        return builder()
                .maxStreams(maxStreams)
                .initialWindowSize(initialWindowSize)
                .healthCheckPingPeriod(healthCheckPingPeriod);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Http2Configuration that
                && Objects.equals(maxStreams, that.maxStreams)
                && Objects.equals(initialWindowSize, that.initialWindowSize)
                && Objects.equals(healthCheckPingPeriod, that.healthCheckPingPeriod);
    }

    @Override
    public int hashCode() {
        return Objects.hash(maxStreams, initialWindowSize, healthCheckPingPeriod);
    }

    /** The values are checked when a client is built. */
    public static final class Builder {
        private @Nullable Long maxStreams;
        private @Nullable Integer initialWindowSize;
        private @Nullable Duration healthCheckPingPeriod;

        private Builder() {}

        /** The most streams on one connection. Default: the server's limit. */
        public Builder maxStreams(@Nullable Long value) {
            maxStreams = value;
            return this;
        }

        /** The most bytes held for one stream ahead of its subscriber. Default: {@code readBufferSizeInBytes}. */
        public Builder initialWindowSize(@Nullable Integer value) {
            initialWindowSize = value;
            return this;
        }

        /**
         * A connection in use is pinged after this much silence, and given up after as much again. Default: 5 s. Zero
         * turns pings off.
         */
        public Builder healthCheckPingPeriod(@Nullable Duration value) {
            healthCheckPingPeriod = value;
            return this;
        }

        /** The configuration. */
        public Http2Configuration build() {
            return new Http2Configuration(this);
        }
    }
}
