package io.pqhttp.internal.jni;

import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Loads a native library on first use, and remembers that it has. It does not remember a failure, whose cause may pass,
 * as a lack of descriptors or of disk space does: the next use tries again. Safe for any thread.
 */
final class LazyLibrary {
    interface Loader {
        void load() throws IOException;
    }

    private final String feature;
    private final Loader loader;
    private volatile boolean loaded;

    /** {@code feature} names, in an error message, what is not available without the library. */
    LazyLibrary(String feature, Loader loader) {
        this.feature = feature;
        this.loader = loader;
    }

    /** Does not load it. */
    boolean isLoaded() {
        return loaded;
    }

    /** Loads it if need be, and returns null, or else why it could not. */
    synchronized @Nullable Throwable tryLoad() {
        if (!loaded) {
            try {
                loader.load();
                loaded = true;
            } catch (IOException | RuntimeException | LinkageError e) {
                return e;
            }
        }
        return null;
    }

    /** Loads it if need be, or throws {@link IllegalStateException} with the reason. */
    void require() {
        Throwable cause = loaded ? null : tryLoad();
        if (cause != null) {
            String reason = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
            throw new IllegalStateException(feature + " is not available: " + reason, cause);
        }
    }
}
