package io.pqhttp;

import io.pqhttp.internal.jni.Engine;
import io.pqhttp.internal.jni.Platform;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Facts about the native runtime. The first call loads it, and after a failure the next tries again. */
public final class PqRuntime {
    private PqRuntime() {}

    /** Whether the runtime loaded. Never throws. */
    public static boolean isAvailable() {
        return Engine.CURRENT.failure() == null;
    }

    /** Why the runtime did not load. */
    public static Optional<Throwable> unavailabilityCause() {
        return Optional.ofNullable(Engine.CURRENT.failure());
    }

    /** Such as {@code linux-x86_64-glibc}. */
    public static String platform() {
        return Platform.name();
    }

    /**
     * The version of each C library, by name. s2n-tls is given by the version of the crate that it came in.
     *
     * @throws IllegalStateException if the runtime did not load, as do the methods below
     */
    public static Map<String, String> libraryVersions() {
        return ofEveryEngine("library");
    }

    /** The processor's features that the cryptography can use, such as {@code avx2} and {@code adx}. */
    public static Set<String> cpuFeatures() {
        return Collections.unmodifiableSet(Engine.CURRENT.describe("cpu").keySet());
    }

    /**
     * The code that each KEM runs here, such as {@code avx2} or {@code portable}, by the KEM's name.
     * {@code -Dpqhttp.cpu=portable} forces the latter. Like {@link #libraryVersions}, this loads the legacy engine too.
     */
    public static Map<String, String> kemCodePaths() {
        return ofEveryEngine("kem");
    }

    private static Map<String, String> ofEveryEngine(String group) {
        Map<String, String> facts = new TreeMap<>(Engine.CURRENT.describe(group));
        if (Engine.LEGACY.failure() == null) {
            facts.putAll(Engine.LEGACY.describe(group));
        }
        return Collections.unmodifiableMap(facts);
    }
}
