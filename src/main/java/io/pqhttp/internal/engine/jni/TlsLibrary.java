package io.pqhttp.internal.engine.jni;

import io.pqhttp.internal.engine.LazyLibrary;
import io.pqhttp.internal.policy.Property;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One of the two builds of s2n-tls. Each is loaded on first use. Safe for any thread. */
@SuppressWarnings({"ImmutableEnumChecker", "UnsafeFinalization"}) // An engine is set once, and never freed.
public enum TlsLibrary {
    /** In the core library, and so loaded before any other native call. */
    CURRENT,
    /** That of 2022, for its Kyber, BIKE and SIKE. */
    LEGACY;

    static final String CORE = "libpqhttp.so";

    private static final String LEGACY_FILE = "libpqhttp-legacy.so";

    private final LazyLibrary library = new LazyLibrary("pqhttp's native runtime", this::load);

    private volatile long handle;

    /** Loads the engine, or throws {@link IllegalStateException} with the reason. */
    public void require() {
        library.require();
    }

    long handle() {
        require();
        return handle;
    }

    /** The engine's facts whose key starts with {@code group} and a dot, without that prefix. */
    public Map<String, String> describe(String group) {

        Map<String, String> facts = new TreeMap<>();
        for (String line : Bytes.text(Native.engineDescribe(handle())).split("\n", -1)) {
            if (line.startsWith(group + ".")) {
                int equals = line.indexOf('=');
                facts.put(line.substring(group.length() + 1, equals), line.substring(equals + 1));
            }
        }
        return facts;
    }

    /** Native bytes that this engine's library holds, not counting AWS-LC's. Does not load it. */
    public long liveBytes() {
        return library.isLoaded() ? Native.engineLiveBytes(handle) : 0;
    }

    /** As crt-native's pq_fail_allocation, which only the sanitizer build has. */
    public long failAllocation(long nth) {
        long left = Native.engineFailAllocation(handle(), nth);
        if (left < 0) {
            throw new UnsupportedOperationException("This build cannot fail allocations");
        }
        return left;
    }

    private void load() throws IOException {

        boolean plainC = usesPlainC();
        if (this == CURRENT) {
            Unpacker.loadNatives(CORE, Native.class);
            handle = start(null, plainC);
        } else {
            CURRENT.require();
            refuseBesideFips("the legacy engine");
            handle = Unpacker.load(LEGACY_FILE, LEGACY_FILE, path -> start(path, plainC));
        }
    }

    private static long start(@Nullable String path, boolean plainC) throws NativeException {
        String[] reason = new String[1];
        return NativeException.requireMade(Native.engineLoad(Bytes.orNull(path), plainC, reason), reason);
    }

    /** Whether the libraries are to do without their assembly. */
    static boolean usesPlainC() {
        return Property.CPU.is("portable");
    }

    /** Both jars keep the core library under one name, so the answer comes from the one that was loaded. */
    static @Nullable String fipsModule() {
        return CURRENT.describe("fips").get("module");
    }

    /** Keeps the FIPS jar from loading other cryptography out of an ordinary jar that stands behind it. */
    static void refuseBesideFips(String feature) throws IOException {
        if (fipsModule() != null) {
            throw new IOException("the FIPS jar leaves out " + feature + ", which would run outside the module");
        }
    }
}
