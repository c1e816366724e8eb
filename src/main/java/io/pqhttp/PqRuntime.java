package io.pqhttp;

import io.pqhttp.internal.config.Engines;
import io.pqhttp.internal.engine.Feature;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.engine.jni.Platform;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Facts about the runtime: the native one, or the portable engine. The first call loads it, and after a failure the
 * next tries again.
 */
public final class PqRuntime {
    private PqRuntime() {}

    /** Whether the runtime loaded. Never throws. */
    public static boolean isAvailable() {
        return unavailabilityCause().isEmpty();
    }

    /** Why the runtime did not load. */
    public static Optional<Throwable> unavailabilityCause() {
        try {
            Engines.load();
            return Optional.empty();
        } catch (IllegalArgumentException | IllegalStateException e) {
            return Optional.of(e);
        }
    }

    /**
     * {@code native} or {@code portable}: what clients that are built now run on, if {@link #isAvailable}.
     *
     * @throws IllegalArgumentException if {@code -Dpqhttp.engine} has an unknown value
     */
    public static String engine() {
        return Engines.choose().name();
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
        return describe("library");
    }

    /**
     * The name and version of the FIPS module that the runtime runs on, as the module gives them, such as {@code AWS-LC
     * FIPS 3.6.0}. Empty unless it is in FIPS mode, which it is only in the jar with the classifier {@code fips}.
     *
     * @throws IllegalStateException if the runtime did not load
     */
    public static Optional<String> fipsModule() {
        return Optional.ofNullable(Engines.load().fipsModule());
    }

    /** The processor's features that the cryptography can use, such as {@code avx2} and {@code adx}. */
    public static Set<String> cpuFeatures() {
        return Collections.unmodifiableSet(describe("cpu").keySet());
    }

    /**
     * The code that each KEM runs here, such as {@code avx2} or {@code portable}, or {@code java} on the portable
     * engine, by the KEM's name. {@code -Dpqhttp.cpu=portable} forces the second. Like {@link #libraryVersions}, this
     * loads the legacy engine too.
     */
    public static Map<String, String> kemCodePaths() {
        return describe("kem");
    }

    private static Map<String, String> describe(String group) {
        return Collections.unmodifiableMap(Engines.load().describe(group));
    }

    static boolean supports(Offer offer) {
        Feature needed = offer.needs();
        return isAvailable() && (needed == null || Engines.load().supports(needed));
    }
}
