package io.pqhttp.internal.jni;

/** The codes of crt-native's status.h. */
public final class Status {
    public static final int OK = 0;
    public static final int BLOCKED = -1;
    /** The peer ended the stream: close_notify, or FIN without TLS. */
    public static final int END = -2;
    /** FIN without close_notify. */
    public static final int CUT = -3;

    public static final int NEED_TRUST = -4;
    public static final int NEED_SIGN = -5;

    /** This and all below it are failures. */
    public static final int SYSTEM = -10;

    public static final int PROTOCOL = -13;
    public static final int ALERT = -14;
    public static final int MISMATCH = -15;

    private Status() {}
}
