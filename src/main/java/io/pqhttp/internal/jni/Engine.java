package io.pqhttp.internal.jni;

import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A TLS engine. Each is loaded on first use. Safe for any thread. */
@SuppressWarnings({"ImmutableEnumChecker", "UnsafeFinalization"}) // An engine is set once, and never freed.
public enum Engine {
    /** In the core library, and so loaded before any other native call. */
    CURRENT,
    LEGACY,
    /** Pure Java. It stands in for the current one, and nothing native is loaded beside it. */
    PORTABLE;

    static final String CORE = "libpqhttp.so";

    private static final String LEGACY_FILE = "libpqhttp-legacy.so";
    private static final String ENGINE_PROPERTY = "pqhttp.engine";
    private static final String CPU_PROPERTY = "pqhttp.cpu";

    private final LazyLibrary library = new LazyLibrary(
            name().equals("PORTABLE") ? "pqhttp's portable engine" : "pqhttp's native runtime", this::load);

    private volatile long handle;

    /**
     * {@link #CURRENT} or {@link #PORTABLE}: the one for clients that are built now. It loads neither, and a library
     * that fails to load does not change the answer.
     */
    public static Engine selected() {
        return isPortableAskedFor() || (!Platform.hasLibrary() && PortableLibraries.hasTls()) ? PORTABLE : CURRENT;
    }

    public static boolean isPortableAskedFor() {
        String asked = System.getProperty(ENGINE_PROPERTY, "auto").strip();
        if (!asked.equalsIgnoreCase("auto") && !asked.equalsIgnoreCase("portable")) {
            throw new IllegalArgumentException("-D" + ENGINE_PROPERTY + " must be auto or portable, not " + asked);
        }
        return asked.equalsIgnoreCase("portable");
    }

    /** Why the selected engine cannot be used, or null if it can. */
    public static @Nullable Throwable selectedFailure() {
        try {
            return selected().failure();
        } catch (IllegalArgumentException badProperty) {
            return badProperty;
        }
    }

    /** Whether clients that are built now can use what needs the legacy engine, or else what does not. */
    public static boolean supports(boolean legacy) {
        return selectedFailure() == null && (!legacy || (selected() == CURRENT && LEGACY.failure() == null));
    }

    /** As users see it. */
    public String kind() {
        return this == PORTABLE ? "portable" : "native";
    }

    /** Why this engine cannot be used, or null if it can. */
    public @Nullable Throwable failure() {
        return library.tryLoad();
    }

    /** Loads the engine, or throws {@link IllegalStateException} with the reason. */
    public void require() {
        library.require();
    }

    boolean isLoaded() {
        return library.isLoaded();
    }

    long handle() {
        require();
        return handle;
    }

    /** The engine's facts whose key starts with {@code group} and a dot, without that prefix. */
    public Map<String, String> describe(String group) {
        if (this == PORTABLE) {
            require();
            return PortableLibraries.describe(group);
        }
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
        return this != PORTABLE && library.isLoaded() ? Native.engineLiveBytes(handle) : 0;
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
        if (this == PORTABLE) {
            PortableLibraries.loadTls();
            return;
        }
        boolean portableC = usesPortableC();
        if (this == CURRENT) {
            try {
                Unpacker.loadNatives(CORE, Native.class);
            } catch (IOException e) {
                throw new IOException(e.getMessage() + ". " + PortableLibraries.advice(), e);
            }
            handle = start(null, portableC);
        } else {
            CURRENT.require();
            FipsModule.refuseOtherLibrary("the legacy engine");
            handle = Unpacker.load(LEGACY_FILE, LEGACY_FILE, path -> start(path, portableC));
        }
    }

    private static long start(@Nullable String path, boolean portableC) throws NativeException {
        String[] reason = new String[1];
        return NativeException.requireMade(Native.engineLoad(Bytes.orNull(path), portableC, reason), reason);
    }

    /** Whether a native library is to do without its assembly. It has nothing to do with {@link #PORTABLE}. */
    static boolean usesPortableC() {
        String cpu = System.getProperty(CPU_PROPERTY, "auto");
        if (!cpu.equals("auto") && !cpu.equals("portable")) {
            throw new IllegalArgumentException("-D" + CPU_PROPERTY + " must be auto or portable, not " + cpu);
        }
        return cpu.equals("portable");
    }
}
