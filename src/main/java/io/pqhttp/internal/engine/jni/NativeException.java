package io.pqhttp.internal.engine.jni;

import io.pqhttp.internal.engine.TransportException;
import java.nio.charset.StandardCharsets;

/** A failure in the native runtime. */
public final class NativeException extends TransportException {
    private static final long serialVersionUID = 1L;

    private final int status;

    private NativeException(int status, String message) {
        super(kindOf(status), message);
        this.status = status;
    }

    NativeException(int status, byte[] message) {
        this(status, new String(message, StandardCharsets.US_ASCII));
    }

    private static Kind kindOf(int status) {
        return switch (status) {
            case Status.SYSTEM -> Kind.SOCKET;
            case Status.ALERT -> Kind.ALERT;
            case Status.MISMATCH -> Kind.MISMATCH;
            default -> status > Status.PROTOCOL ? Kind.LOCAL : Kind.PROTOCOL;
        };
    }

    /** One of the failures in {@link Status}. */
    public int status() {
        return status;
    }

    /** Passes on the handle that a native constructor returned, unless it failed. */
    static long requireMade(long handle, String[] failure) throws NativeException {
        if (handle == 0) {
            throw new NativeException(Status.SYSTEM, failure[0]);
        }
        return handle;
    }
}
