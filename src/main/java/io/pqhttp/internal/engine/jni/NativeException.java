package io.pqhttp.internal.engine.jni;

import io.pqhttp.internal.engine.Alerts;
import io.pqhttp.internal.engine.TransportException;
import java.nio.charset.StandardCharsets;

/** A failure in the native runtime. */
public final class NativeException extends TransportException {
    private static final long serialVersionUID = 1L;

    /** {@code status} is one of the failures in {@link Status}. */
    private NativeException(int status, String text) {
        super(kindOf(status, text), describe(status, text));
    }

    NativeException(int status, byte[] text) {
        this(status, new String(text, StandardCharsets.US_ASCII));
    }

    private static Kind kindOf(int status, String text) {
        return switch (status) {
            case Status.SYSTEM -> Kind.SOCKET;
            case Status.ALERT -> Alerts.kind(Integer.parseInt(text));
            case Status.MISMATCH -> Kind.MISMATCH;
            default -> status > Status.PROTOCOL ? Kind.LOCAL : Kind.PROTOCOL;
        };
    }

    private static String describe(int status, String text) {
        return switch (status) {
            case Status.ALERT -> describeAlert(Integer.parseInt(text));
            case Status.PEER_KEY -> text + ". " + Alerts.KINDS_OF_KEY;
            default -> text;
        };
    }

    private static String describeAlert(int code) {
        boolean narrowed = code == Alerts.HANDSHAKE_FAILURE && TlsLibrary.fipsModule() != null;
        return Alerts.describe(code) + (narrowed ? ". The FIPS jar has no plain X25519, ChaCha20, CBC or ML-DSA" : "");
    }

    /** Passes on the handle that a native constructor returned, unless it failed. */
    static long requireMade(long handle, String[] failure) throws NativeException {
        if (handle == 0) {
            throw new NativeException(Status.SYSTEM, failure[0]);
        }
        return handle;
    }
}
