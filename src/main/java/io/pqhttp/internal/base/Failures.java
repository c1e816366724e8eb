package io.pqhttp.internal.base;

import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Makes and rethrows the failures that many layers share. */
public final class Failures {
    private static final long MEMORY_WAIT = 10 * Clock.MILLISECOND;

    private Failures() {}

    public static IOException clientClosed() {
        return new IOException("The client is closed");
    }

    public static SSLHandshakeException handshake(Object peer, @Nullable String reason, Throwable cause) {
        SSLHandshakeException failure =
                new SSLHandshakeException("The TLS handshake with " + peer + " failed: " + reason);
        failure.initCause(cause);
        return failure;
    }

    /** An unchecked cause is thrown from here, as it is, since the SDK's retries go by the type. */
    public static IOException toThrow(Throwable cause) {
        if (cause instanceof RuntimeException runtime) {
            throw runtime;
        }
        if (cause instanceof Error fatal) {
            throw fatal;
        }
        return cause instanceof IOException io ? io : new IOException(cause);
    }

    /** What a task threw, from the exception in which its future reports that. */
    public static Throwable causeOf(Exception wrapper) {
        return Objects.requireNonNullElse(wrapper.getCause(), wrapper);
    }

    /**
     * For cleaning up that has itself thrown. If the heap was full, this pauses and returns true, and the caller tries
     * again, since giving up would leave a call hanging. Anything else is logged.
     */
    public static boolean isWorthRetrying(Throwable thrown) {
        if (thrown instanceof OutOfMemoryError) {
            LockSupport.parkNanos(MEMORY_WAIT);
            return true;
        }
        Log.error("Cleaning up failed", thrown);
        return false;
    }

    /** Loading a class needs memory, so those that {@link #isWorthRetrying} uses are loaded while there is some. */
    public static void prepareForAFullHeap() {
        Objects.requireNonNull(OutOfMemoryError.class);
        Objects.requireNonNull(System.Logger.Level.ERROR);
        LockSupport.parkNanos(0);
    }

    /** As {@link CompletableFuture#completeExceptionally}, which needs memory, but it never throws. */
    public static void fail(CompletableFuture<?> future, Throwable cause) {
        while (true) {
            try {
                future.completeExceptionally(cause);
                return;
            } catch (Throwable e) {
                if (!isWorthRetrying(e)) {
                    return;
                }
            }
        }
    }
}
