package io.pqhttp.internal.ssh;

import java.io.IOException;

/** The server answered, and has none of the key exchanges that were offered. */
public final class NoSharedKeyExchangeException extends IOException {
    private static final long serialVersionUID = 1L;

    private final String reason;
    private final boolean serverHasKyber;

    NoSharedKeyExchangeException(String reason, String advice, boolean serverHasKyber, Exception cause) {
        super(reason + advice, cause);
        this.reason = reason;
        this.serverHasKyber = serverHasKyber;
    }

    /** The message without its advice. */
    public String reason() {
        return reason;
    }

    public boolean serverHasKyber() {
        return serverHasKyber;
    }
}
