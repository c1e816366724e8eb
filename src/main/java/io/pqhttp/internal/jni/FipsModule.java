package io.pqhttp.internal.jni;

import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Whether the core library runs on AWS-LC's FIPS module. Both jars keep that library under one name, so the answer
 * comes from the one that was loaded. Safe for any thread.
 */
public final class FipsModule {
    private FipsModule() {}

    /** As the module gives it, such as {@code AWS-LC FIPS 3.6.0}, or null unless clients run on it in FIPS mode. */
    public static @Nullable String version() {
        Engine engine = Engine.selected();
        engine.require();
        return engine == Engine.CURRENT ? loadedVersion() : null;
    }

    /**
     * That of the core library, whichever engine is selected now. Null too if it is not loaded, and this does not load
     * it.
     */
    public static @Nullable String loadedVersion() {
        return Engine.CURRENT.isLoaded() ? Engine.CURRENT.describe("fips").get("module") : null;
    }

    /** Throws {@link IllegalStateException}, which starts with {@code setting}, unless the library has the module. */
    public static void require(String setting) {
        if (version() == null) {
            throw new IllegalStateException(setting + " needs AWS-LC's FIPS module, which "
                    + Objects.requireNonNull(Unpacker.find(Engine.CORE))
                    + " does not have. Use the jar with the classifier fips, and take the ordinary jar off the class"
                    + " path, where it would shadow that one");
        }
    }

    /** For s2n's name of a key exchange. The module approves X25519 only as the second half of a hybrid. */
    public static boolean refuses(@Nullable String keyExchange) {
        return "x25519".equals(keyExchange) && version() != null;
    }

    /** Keeps the FIPS jar from loading other cryptography out of an ordinary jar that stands behind it. */
    static void refuseOtherLibrary(String feature) throws IOException {
        if (version() != null) {
            throw new IOException("the FIPS jar leaves out " + feature + ", which would run outside the module");
        }
    }
}
