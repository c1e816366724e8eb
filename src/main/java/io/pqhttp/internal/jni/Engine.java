package io.pqhttp.internal.jni;

import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A TLS engine. Each is loaded on first use, once, and remembers a failure to load. Safe for any thread. */
@SuppressWarnings({"ImmutableEnumChecker", "UnsafeFinalization"}) // An engine is set once, and never freed.
public enum Engine {
    /** In the core library, and so loaded before any other native call. */
    CURRENT,
    LEGACY;

    static final String CORE = "libpqhttp.so";

    private static final String CPU_PROPERTY = "pqhttp.cpu";

    private volatile long handle;

    private @Nullable Throwable failure;

    /** Why this engine cannot be used, or null if it can. */
    public synchronized @Nullable Throwable failure() {
        if (handle == 0 && failure == null) {
            try {
                handle = this == CURRENT ? loadCore() : loadLibrary("libpqhttp-legacy.so");
            } catch (IOException | RuntimeException | LinkageError e) {
                failure = e;
            }
        }
        return failure;
    }

    /** Loads the engine, or throws {@link IllegalStateException} with the reason. */
    public void require() {
        Throwable cause = handle == 0 ? failure() : null;
        if (cause != null) {
            throw new IllegalStateException("pqhttp's native runtime is not available: " + cause.getMessage(), cause);
        }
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
        return handle == 0 ? 0 : Native.engineLiveBytes(handle);
    }

    /** As crt-native's pq_fail_allocation, which only the sanitizer build has. */
    public long failAllocation(long nth) {
        long left = Native.engineFailAllocation(handle(), nth);
        if (left < 0) {
            throw new UnsupportedOperationException("This build cannot fail allocations");
        }
        return left;
    }

    private static long loadCore() throws IOException {
        boolean portable = portable();
        Unpacker.loadNatives(CORE, Native.class);
        return start(null, portable);
    }

    private static long loadLibrary(String library) throws IOException {
        CURRENT.require();
        return Unpacker.load(library, library, path -> start(path, portable()));
    }

    private static long start(@Nullable String path, boolean portable) throws NativeException {
        String[] reason = new String[1];
        return NativeException.requireMade(Native.engineLoad(Bytes.orNull(path), portable, reason), reason);
    }

    static boolean portable() {
        String cpu = System.getProperty(CPU_PROPERTY, "auto");
        if (!cpu.equals("auto") && !cpu.equals("portable")) {
            throw new IllegalArgumentException("-D" + CPU_PROPERTY + " must be auto or portable, not " + cpu);
        }
        return cpu.equals("portable");
    }
}
