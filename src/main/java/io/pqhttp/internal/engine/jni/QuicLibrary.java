package io.pqhttp.internal.engine.jni;

import io.pqhttp.internal.engine.LazyLibrary;
import java.io.IOException;

/** The QUIC library, which is loaded on first use. Safe for any thread. */
public final class QuicLibrary {
    private static final LazyLibrary LIBRARY = new LazyLibrary("HTTP/3", QuicLibrary::load);

    private QuicLibrary() {}

    /** Loads it, or throws {@link IllegalStateException} with the reason. */
    public static void require() {
        LIBRARY.require();
    }

    /** Native bytes that the library holds, not counting AWS-LC's. Does not load it. */
    public static long liveBytes() {
        return LIBRARY.isLoaded() ? QuicNative.liveBytes() : 0;
    }

    private static void load() throws IOException {
        TlsLibrary.refuseBesideFips("QUIC");

        Unpacker.loadNatives("libpqhttp-quic.so", QuicNative.class);
        if (!QuicNative.start(TlsLibrary.usesPlainC())) {
            throw new IOException("s2n-tls did not start");
        }
    }
}
