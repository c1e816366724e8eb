package io.pqhttp.internal.transport;

import io.pqhttp.TlsInfo;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.engine.TransportException.Kind;
import io.pqhttp.internal.net.Proxy;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.policy.Traffic;
import java.io.IOException;
import java.net.ProtocolException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Where an admitted connection leads, and how. Only {@code connect.Admission} makes one, and no connection carries a
 * request without one.
 *
 * @param tls the handshake with the origin, or null on plain http
 * @param forwardingProxy the peer, if that is a proxy which takes requests by absolute URL
 * @param traffic how the inventory counts its requests
 * @param identityHint a sentence on why no client certificate was sent, or nothing
 */
public record Route(
        Origin origin, @Nullable TlsInfo tls, @Nullable Proxy forwardingProxy, Traffic traffic, String identityHint) {
    /** The user's view of a failure under HTTP. {@code answered} tells whether the server has sent any HTTP on it. */
    public IOException explain(TransportException e, boolean answered) {
        if (e.kind() == Kind.ALERT && !answered) {
            // In TLS 1.3 the server judges the client's certificate after the client's handshake is over.
            return Failures.handshake(origin, e.getMessage() + identityHint, e);
        }
        String message = "The connection to " + origin + " failed: " + e.getMessage()
                + (answered && e.kind() != Kind.ALERT ? "" : identityHint);
        return tls != null && e.kind() != Kind.SOCKET && e.kind() != Kind.LOCAL
                ? new SSLException(message, e)
                : new IOException(message, e);
    }

    public IOException brokenResponse(ProtocolException e) {
        return new IOException("The response from " + origin + " is broken: " + e.getMessage(), e);
    }

    public ProtocolException lacksHttp2(@Nullable String evidence) {
        return new ProtocolException(origin + " does not support HTTP/2: " + evidence
                + ". Use protocol(Protocol.HTTP1_1) for this endpoint");
    }
}
