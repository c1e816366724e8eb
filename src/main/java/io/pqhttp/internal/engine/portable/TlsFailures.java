package io.pqhttp.internal.engine.portable;

import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.engine.Alerts;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.engine.TransportException.Kind;
import java.io.IOException;
import javax.net.ssl.SSLHandshakeException;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.TlsFatalAlert;
import org.bouncycastle.tls.TlsFatalAlertReceived;

/** bctls's exceptions, with a kind and in words that a user can act on. */
final class TlsFailures {
    private TlsFailures() {}

    /** A refusal by our own checks comes out as it went in. */
    static IOException inHandshake(IOException thrown) {
        return thrown.getCause() instanceof SSLHandshakeException refusal ? refusal : of(thrown);
    }

    static TransportException of(IOException thrown) {
        if (thrown instanceof TransportException own) {
            return own;
        }
        if (thrown.getCause() instanceof TransportException own) {
            return own;
        }
        if (thrown instanceof TlsFatalAlertReceived received) {
            short alert = received.getAlertDescription();
            return new TransportException(Alerts.kind(alert), Alerts.describe(alert));
        }
        if (thrown instanceof TlsFatalAlert raised
                && raised.getAlertDescription() == AlertDescription.protocol_version) {
            return new TransportException(Kind.MISMATCH, "the server chose an old protocol version, which is off");
        }
        TransportException broken = new TransportException(
                Kind.PROTOCOL,
                "what the server sent is refused as TLS: " + Text.escape(String.valueOf(thrown.getMessage())));
        broken.initCause(thrown);
        return broken;
    }
}
