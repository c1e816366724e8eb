package io.pqhttp.internal.ssh;

import java.io.IOException;

/** The server answered, and has none of the key exchanges that were offered. */
public final class NoSharedKeyExchangeException extends IOException {
    private static final long serialVersionUID = 1L;

    NoSharedKeyExchangeException(String message, Exception cause) {
        super(message, cause);
    }
}
