package io.pqhttp.internal.engine.jni;

/** The codes of crt-native's status.h. StatusTest holds the two together. */
public final class Status {
    public static final int OK = 0;
    public static final int BLOCKED = -1;
    /** The peer ended the stream: close_notify, or FIN without TLS. */
    public static final int END = -2;
    /** FIN without close_notify. */
    public static final int CUT = -3;

    /** The handshake waits for a verdict on the peer's chain. */
    public static final int NEED_TRUST = -4;
    /** The handshake waits for a signature by the client's key. */
    public static final int NEED_SIGN = -5;
    /** The peer reset a QUIC stream, or stopped reading it. */
    public static final int RESET = -6;

    /** This and all below it are failures. */
    public static final int SYSTEM = -10;

    public static final int PROTOCOL = -13;
    public static final int ALERT = -14;
    public static final int MISMATCH = -15;
    public static final int PEER_KEY = -17;

    private Status() {}
}
