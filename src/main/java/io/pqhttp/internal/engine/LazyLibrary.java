package io.pqhttp.internal.engine;

import java.io.IOException;
import java.util.Objects;

/**
 * Loads a native library on first use, and remembers that it has. It does not remember a failure, whose cause may pass,
 * as a lack of descriptors or of disk space does: the next use tries again. Safe for any thread.
 */
public final class LazyLibrary {
    /** Throws if the library cannot be had. */
    public interface Loader {
        void load() throws IOException;
    }

    private final String feature;
    private final Loader loader;
    private volatile boolean loaded;

    /** {@code feature} names, in an error message, what is not available without the library. */
    public LazyLibrary(String feature, Loader loader) {
        this.feature = feature;
        this.loader = loader;
    }

    /** Does not load it. */
    public boolean isLoaded() {
        return loaded;
    }

    /** Loads it if need be, or throws {@link IllegalStateException} with the reason. */
    public void require() {
        if (!loaded) {
            load();
        }
    }

    private synchronized void load() {
        try {
            if (!loaded) {
                loader.load();
                loaded = true;
            }
        } catch (IOException | RuntimeException | LinkageError e) {
            String reason = Objects.requireNonNullElse(e.getMessage(), e.toString());
            throw new IllegalStateException(feature + " is not available: " + reason, e);
        }
    }
}
