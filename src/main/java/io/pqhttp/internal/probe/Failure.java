package io.pqhttp.internal.probe;

import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.ssh.OnlyKyberException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.PKIXReason;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLHandshakeException;

/**
 * Where and why a connection failed, told from the types in an exception's chain of causes.
 *
 * @param detail the library's words. For a failed handshake they are the bare reason, without its advice.
 */
public record Failure(Phase phase, Cause cause, String detail) {
    public enum Phase {
        LOOKUP,
        CONNECT,
        TLS_HANDSHAKE,
        OTHER
    }

    public enum Cause {
        /** The detail names a builder's setting, which means nothing to the probe's user. */
        TIMEOUT,
        /** The chain leads to no trusted authority. */
        UNKNOWN_ISSUER,
        /** The chain or the host name was refused for another reason. */
        CERTIFICATE,
        /** The TLS engine gave up, as it does on an alert. */
        TLS_ERROR,
        /** An SSH server has none of the key exchanges that were offered, but one of Kyber's. */
        KYBER_NOT_OFFERED,
        OTHER
    }

    public static Failure of(Throwable thrown) {
        Phase phase = phaseOf(thrown);
        if (thrown instanceof OnlyKyberException none) {
            return new Failure(phase, causeOf(thrown), none.reason());
        }
        Throwable speaker = phase == Phase.TLS_HANDSHAKE && thrown.getCause() != null ? thrown.getCause() : thrown;
        return new Failure(phase, causeOf(thrown), Objects.requireNonNullElse(speaker.getMessage(), thrown.toString()));
    }

    private static Phase phaseOf(Throwable thrown) {
        if (thrown instanceof UnknownHostException) {
            return Phase.LOOKUP;
        }
        if (thrown instanceof ConnectException) {
            return Phase.CONNECT;
        }
        return thrown instanceof SSLHandshakeException ? Phase.TLS_HANDSHAKE : Phase.OTHER;
    }

    private static Cause causeOf(Throwable thrown) {
        Cause found = Cause.OTHER;
        for (Throwable each = thrown; each != null; each = each.getCause()) {
            if (each instanceof CertPathBuilderException
                    || (each instanceof CertPathValidatorException invalid
                            && invalid.getReason() == PKIXReason.NO_TRUST_ANCHOR)) {
                return Cause.UNKNOWN_ISSUER;
            }
            if (found == Cause.OTHER) {
                found = ownCause(each);
            }
        }
        return found;
    }

    private static Cause ownCause(Throwable thrown) {
        if (thrown instanceof OnlyKyberException) {
            return Cause.KYBER_NOT_OFFERED;
        }
        if (thrown instanceof SocketTimeoutException || thrown instanceof TimeoutException) {
            return Cause.TIMEOUT;
        }
        if (thrown instanceof CertificateException) {
            return Cause.CERTIFICATE;
        }
        return thrown instanceof TransportException ? Cause.TLS_ERROR : Cause.OTHER;
    }
}
