package io.pqhttp.internal.base;

import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The slf4j logger {@code io.pqhttp}, or the JDK's of that name where there is no slf4j. Nothing given to it may hold a
 * header, a body, a password or key material. It never throws, since a broken appender must not fail a request.
 */
public final class Log {
    private static final String NAME = "io.pqhttp";
    private static final org.slf4j.@Nullable Logger SLF4J = findSlf4j();

    private Log() {}

    private static org.slf4j.@Nullable Logger findSlf4j() {
        try {
            Log.class.getModule().addReads(Class.forName("org.slf4j.Logger").getModule());
            return LoggerFactory.getLogger(NAME);
        } catch (ClassNotFoundException e) {
            return null;
        }
    }

    public static boolean isDebugEnabled() {
        try {
            return SLF4J == null ? System.getLogger(NAME).isLoggable(Level.DEBUG) : SLF4J.isDebugEnabled();
        } catch (Throwable brokenLogger) {
            return false;
        }
    }

    public static void debug(String message) {
        log(Level.DEBUG, message, null);
    }

    public static void warn(String message) {
        log(Level.WARNING, message, null);
    }

    public static void error(String message, Throwable cause) {
        log(Level.ERROR, message, cause);
    }

    private static void log(Level level, String message, @Nullable Throwable cause) {
        try {
            if (SLF4J == null) {
                System.getLogger(NAME).log(level, message, cause);
            } else if (level == Level.DEBUG) {
                SLF4J.debug(message);
            } else if (level == Level.WARNING) {
                SLF4J.warn(message);
            } else {
                SLF4J.error(message, cause);
            }
        } catch (Throwable brokenLogger) {
            // There is nowhere left to report it.
        }
    }
}
