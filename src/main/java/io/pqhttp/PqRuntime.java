package io.pqhttp;

import io.pqhttp.internal.jni.Engine;
import io.pqhttp.internal.jni.FipsModule;
import io.pqhttp.internal.jni.Platform;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Facts about the runtime: the native one, or the portable engine. The first call loads it, and after a failure the
 * next tries again.
 */
public final class PqRuntime {
    private PqRuntime() {}

    /** Whether the runtime loaded. Never throws. */
    public static boolean isAvailable() {
        return Engine.selectedFailure() == null;
    }

    /** Why the runtime did not load. */
    public static Optional<Throwable> unavailabilityCause() {
        return Optional.ofNullable(Engine.selectedFailure());
    }

    /**
     * {@code native} or {@code portable}: what clients that are built now run on, if {@link #isAvailable}.
     *
     * @throws IllegalArgumentException if {@code -Dpqhttp.engine} has an unknown value
     */
    public static String engine() {
        return Engine.selected().kind();
    }

    /** Such as {@code linux-x86_64-glibc}. */
    public static String platform() {
        return Platform.name();
    }

    /**
     * The version of each library, by name. s2n-tls is given by the version of the crate that it came in.
     *
     * @throws IllegalStateException if the runtime did not load, as do the methods below
     */
    public static Map<String, String> libraryVersions() {
        return ofEveryEngine("library");
    }

    /**
     * The name and version of the FIPS module that the runtime runs on, as the module gives them, such as {@code AWS-LC
     * FIPS 3.6.0}. Empty unless it is in FIPS mode, which it is only in the jar with the classifier {@code fips}.
     *
     * @throws IllegalStateException if the runtime did not load
     */
    public static Optional<String> fipsModule() {
        return Optional.ofNullable(FipsModule.version());
    }

    /** The processor's features that the cryptography can use, such as {@code avx2} and {@code adx}. */
    public static Set<String> cpuFeatures() {
        return Collections.unmodifiableSet(Engine.selected().describe("cpu").keySet());
    }

    /**
     * The code that each KEM runs here, such as {@code avx2} or {@code portable}, or {@code java} on the portable
     * engine, by the KEM's name. {@code -Dpqhttp.cpu=portable} forces the second. Like {@link #libraryVersions}, this
     * loads the legacy engine too.
     */
    public static Map<String, String> kemCodePaths() {
        return ofEveryEngine("kem");
    }

    private static Map<String, String> ofEveryEngine(String group) {
        Map<String, String> facts = new TreeMap<>(Engine.selected().describe(group));
        if (Engine.supports(true)) {
            facts.putAll(Engine.LEGACY.describe(group));
        }
        return Collections.unmodifiableMap(facts);
    }
}
