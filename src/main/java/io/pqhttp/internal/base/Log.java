package io.pqhttp.internal.base;

import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.utils.Logger;

/**
 * The slf4j logger {@code io.pqhttp}. Nothing given to it may hold a header, a body, a password or key material. It
 * never throws, since a broken appender must not fail a request.
 */
public final class Log {
    private static final Logger LOG = Logger.loggerFor("io.pqhttp");

    private static final int DEBUG = 0;
    private static final int WARN = 1;
    private static final int ERROR = 2;

    private Log() {}

    public static boolean isDebugEnabled() {
        try {
            return LOG.isLoggingLevelEnabled("debug");
        } catch (Throwable brokenLogger) {
            return false;
        }
    }

    public static void debug(String message) {
        log(DEBUG, message, null);
    }

    public static void warn(String message) {
        log(WARN, message, null);
    }

    public static void error(String message, Throwable cause) {
        log(ERROR, message, cause);
    }

    private static void log(int level, String message, @Nullable Throwable cause) {
        try {
            if (level == DEBUG) {
                LOG.debug(() -> message);
            } else if (level == WARN) {
                LOG.warn(() -> message);
            } else {
                LOG.error(() -> message, cause);
            }
        } catch (Throwable brokenLogger) {
            // There is nowhere left to report it.
        }
    }
}
