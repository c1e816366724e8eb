package io.pqhttp.internal.transport;

import io.pqhttp.TlsInfo;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.jni.Status;
import io.pqhttp.internal.net.Origin;
import java.io.IOException;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * Where an open connection leads, and how.
 *
 * @param tls the handshake with the origin, or null on plain http
 * @param forwarded whether the peer is a proxy that takes requests by absolute URL
 * @param proxyAuthorization for each forwarded request
 */
public record Route(
        Origin origin,
        @Nullable TlsInfo tls,
        boolean forwarded,
        @Nullable String proxyAuthorization) {

    /** The user's view of a native failure. {@code answered} tells whether the server has sent any HTTP on it. */
    public IOException explain(NativeException e, boolean answered) {
        if (e.status() == Status.ALERT && !answered) {
            // In TLS 1.3 the server judges the client's certificate after the client's handshake is over.
            return handshakeFailure(origin, e.getMessage(), e);
        }
        String message = "The connection to " + origin + " failed: " + e.getMessage();
        return e.status() <= Status.PROTOCOL && tls != null
                ? new SSLException(message, e)
                : new IOException(message, e);
    }

    public static SSLHandshakeException handshakeFailure(Origin peer, @Nullable String reason, Throwable cause) {
        SSLHandshakeException failure =
                new SSLHandshakeException("The TLS handshake with " + peer + " failed: " + reason);
        failure.initCause(cause);
        return failure;
    }

    @Override
    public String toString() {
        return origin.toString();
    }
}
