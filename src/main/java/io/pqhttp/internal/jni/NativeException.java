package io.pqhttp.internal.jni;

import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** A failure in the native runtime. Callers wrap it in an exception that names the host and the phase. */
public final class NativeException extends IOException {
    private static final long serialVersionUID = 1L;

    private final int status;

    private NativeException(int status, String message) {
        super(message);
        this.status = status;
    }

    NativeException(int status, byte[] message) {
        this(status, new String(message, StandardCharsets.US_ASCII));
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
