package io.pqhttp.internal.base;

import java.util.function.Supplier;
import software.amazon.awssdk.utils.Logger;

/** The slf4j logger {@code io.pqhttp}. Nothing given to it may hold a header, a body, a password or key material. */
public final class Log {
    private static final Logger LOG = Logger.loggerFor("io.pqhttp");

    private Log() {}

    public static boolean isDebugEnabled() {
        return LOG.isLoggingLevelEnabled("debug");
    }

    public static void debug(Supplier<String> message) {
        LOG.debug(message);
    }

    public static void warn(String message) {
        LOG.warn(() -> message);
    }

    public static void error(String message, Throwable cause) {
        LOG.error(() -> message, cause);
    }
}
