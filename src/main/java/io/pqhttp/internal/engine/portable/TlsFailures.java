package io.pqhttp.internal.engine.portable;

import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.engine.TransportException.Kind;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.SSLHandshakeException;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.TlsFatalAlert;
import org.bouncycastle.tls.TlsFatalAlertReceived;

/** bctls's exceptions, with a kind and in words that a user can act on. */
final class TlsFailures {
    private static final String REFUSED = "it refused the client certificate";
    private static final Map<Short, String> MEANINGS = Map.ofEntries(
            Map.entry(
                    AlertDescription.handshake_failure,
                    "no shared key exchange, cipher or signature, or a client certificate is needed."
                            + " The server's key must be RSA, ECDSA on P-256 or P-384, or in TLS 1.3 P-521 or ML-DSA."
                            + " Ed25519, Ed448 and signatures with SHA-1 are not supported"),
            Map.entry(AlertDescription.bad_certificate, REFUSED + ", or needs one"),
            Map.entry(AlertDescription.unsupported_certificate, REFUSED),
            Map.entry(AlertDescription.certificate_revoked, REFUSED),
            Map.entry(AlertDescription.certificate_expired, REFUSED),
            Map.entry(AlertDescription.certificate_unknown, REFUSED),
            Map.entry(AlertDescription.unknown_ca, "it does not trust the issuer of the client certificate"),
            Map.entry(
                    AlertDescription.protocol_version, "no shared protocol version; those older than TLS 1.2 are off"),
            Map.entry(AlertDescription.insufficient_security, "no shared key exchange or cipher"),
            Map.entry(AlertDescription.unrecognized_name, "it does not serve this host name"),
            Map.entry(AlertDescription.certificate_required, "it needs a client certificate"),
            Map.entry(AlertDescription.no_application_protocol, "it does not support HTTP/2"));
    private static final Set<Short> MISMATCHES = Set.of(
            AlertDescription.handshake_failure,
            AlertDescription.protocol_version,
            AlertDescription.insufficient_security);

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
            String meaning = MEANINGS.containsKey(alert) ? " (" + MEANINGS.get(alert) + ")" : "";
            return new TransportException(
                    MISMATCHES.contains(alert) ? Kind.MISMATCH : Kind.ALERT,
                    "the server sent the alert " + AlertDescription.getName(alert) + meaning);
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
