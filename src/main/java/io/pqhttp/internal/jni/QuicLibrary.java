package io.pqhttp.internal.jni;

import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Loads the QUIC library on first use, once, and remembers a failure to load. Safe for any thread. */
public final class QuicLibrary {
    private static boolean loaded;
    private static @Nullable String failure;

    private QuicLibrary() {}

    /** Loads it, or throws {@link IllegalStateException} with the reason. */
    public static synchronized void require() {
        if (!loaded && failure == null) {
            try {
                Unpacker.loadNatives("libpqhttp-quic.so", QuicNative.class);
                if (!QuicNative.start(Engine.portable())) {
                    throw new IOException("s2n-tls did not start");
                }
                loaded = true;
            } catch (IOException | RuntimeException | LinkageError e) {
                failure = Objects.requireNonNullElse(e.getMessage(), e.toString());
            }
        }
        if (failure != null) {
            throw new IllegalStateException("HTTP/3 is not available: " + failure);
        }
    }

    /** Native bytes that the library holds, not counting AWS-LC's. Does not load it. */
    public static synchronized long liveBytes() {
        return loaded ? QuicNative.liveBytes() : 0;
    }
}
