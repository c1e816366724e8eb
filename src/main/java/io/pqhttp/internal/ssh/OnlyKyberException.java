package io.pqhttp.internal.ssh;

import java.io.IOException;

/** The server has none of the key exchanges that were offered, but it has one of Kyber's. */
public final class OnlyKyberException extends IOException {
    static final String ADVICE = ". Kyber is offered only when keyExchanges names it";

    private static final long serialVersionUID = 1L;

    private final String reason;

    OnlyKyberException(String reason, Exception cause) {
        super(reason + ADVICE, cause);
        this.reason = reason;
    }

    /** The message without its advice. */
    public String reason() {
        return reason;
    }
}
