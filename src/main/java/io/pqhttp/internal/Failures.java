package io.pqhttp.internal;

import java.io.IOException;

/** Throws a stored failure again. */
public final class Failures {
    private Failures() {}

    /** An unchecked cause is thrown from here, as it is, since the SDK's retries go by the type. */
    public static IOException toThrow(Throwable cause) {
        if (cause instanceof RuntimeException runtime) {
            throw runtime;
        }
        if (cause instanceof Error fatal) {
            throw fatal;
        }
        return cause instanceof IOException io ? io : new IOException(cause);
    }
}
