package io.pqhttp.internal.engine;

import java.io.IOException;

/** A failure under HTTP. Callers wrap it in an exception that names the host and the phase. */
public class TransportException extends IOException {
    private static final long serialVersionUID = 1L;

    public enum Kind {
        /** A system call failed, as one does on a connection that the peer has reset. */
        SOCKET,
        /** We are short of memory, or misused a library. */
        LOCAL,
        /** The peer broke the protocol. */
        PROTOCOL,
        /** The peer sent a fatal TLS alert. */
        ALERT,
        /** The peer shares no version, cipher or group with us. */
        MISMATCH
    }

    private final Kind kind;

    public TransportException(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public final Kind kind() {
        return kind;
    }

    /** Spark and Flink send a failure to another JVM, where no class loader may have this class. */
    protected final Object writeReplace() {
        IOException plain = new IOException(getMessage(), getCause());
        plain.setStackTrace(getStackTrace());
        return plain;
    }
}
