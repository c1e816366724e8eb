package io.pqhttp.internal.engine.jni;

import java.nio.ByteBuffer;

/**
 * The entry points of crt-native/quic. Every buffer is direct, and is filled or read from its start. A call returns a
 * count, an id or a {@link Status}; after a failure {@link #error} has the reason.
 */
final class QuicNative {
    private QuicNative() {}

    /** Once, before the others. */
    static native boolean start(boolean plainC);

    static native long liveBytes();

    /** A handle with no connection yet. */
    static native long create();

    /** Takes a {@link Bytes} list, and returns the socket's descriptor. */
    static native long connect(long session, ByteBuffer settings, int size);

    static native void free(long session, long code);

    static native long error(long session, ByteBuffer text, int size);

    static native long resetCode(long session);

    static native long receive(long session, ByteBuffer workspace);

    static native long transmit(long session, ByteBuffer workspace);

    /** Gives a {@link Bytes} list once the handshake is over. */
    static native long handshake(long session, ByteBuffer outcome, int size);

    /** Gives lines of a key log. */
    static native long takeSecrets(long session, ByteBuffer lines, int size);

    static native long packetsReceived(long session);

    static native long ping(long session);

    static native long open(long session, boolean bothWays);

    static native long accept(long session);

    static native long nextWoken(long session);

    static native long read(long session, long stream, ByteBuffer data, int size);

    static native long write(long session, long stream, ByteBuffer data, int size, boolean last);

    static native long backlog(long session, long stream);

    static native long isAcknowledged(long session, long stream);

    static native long remove(long session, long stream, long code);
}
