package io.pqhttp;

import java.util.Optional;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * {@code requirePostQuantum} refused an origin, and no request was sent. An SDK client reports it as the cause of its
 * {@code SdkClientException}.
 */
public final class NotPostQuantumException extends SSLHandshakeException {
    private static final long serialVersionUID = 1L;

    private final String origin;
    private final @Nullable String protocol;
    private final @Nullable String keyExchange;

    /** {@code protocol} and {@code keyExchange} are null if none was negotiated. */
    public NotPostQuantumException(
            String message, String origin, @Nullable String protocol, @Nullable String keyExchange) {
        super(message);
        this.origin = origin;
        this.protocol = protocol;
        this.keyExchange = keyExchange;
    }

    /** Such as {@code https://example.com:8443}, with no port if it is the scheme's own. */
    public String origin() {
        return origin;
    }

    /** As {@link TlsInfo#protocol()}. Empty for plain http. */
    public Optional<String> protocol() {
        return Optional.ofNullable(protocol);
    }

    /** As {@link TlsInfo#keyExchange()}. Empty for plain http. */
    public Optional<String> keyExchange() {
        return Optional.ofNullable(keyExchange);
    }
}
