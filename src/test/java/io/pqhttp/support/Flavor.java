package io.pqhttp.support;

/** A client with a protocol. Behaviour that users rely on is tested in each. */
public enum Flavor {
    ASYNC,
    ASYNC_PLAIN,
    SYNC,
    SYNC_PLAIN,
    HTTP2,
    HTTP2_PLAIN,
    /** Its server is quic-go, so it is skipped without PQHTTP_PEERS. */
    HTTP3;

    public boolean isSync() {
        return this == SYNC || this == SYNC_PLAIN;
    }

    public boolean isMultiplexed() {
        return this == HTTP2 || this == HTTP2_PLAIN || this == HTTP3;
    }

    public boolean isPlain() {
        return name().endsWith("_PLAIN");
    }
}
