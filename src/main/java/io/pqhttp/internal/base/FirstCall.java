package io.pqhttp.internal.base;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Lets a client start work when the SDK begins a call. In a fresh JVM the SDK then takes some tenths of a second to
 * make and sign the request, while another core is idle. Safe for any thread.
 */
public final class FirstCall {
    private static volatile @Nullable WeakReference<Runnable> waiting;

    private FirstCall() {}

    /** Only the latest is kept, and only while its caller holds it. It may run twice or never, and must not block. */
    public static void runAtNext(Runnable work) {
        waiting = new WeakReference<>(work);
    }

    /** Comes at the start of every call of the SDK, whatever its client. */
    public static void onCall() {
        WeakReference<Runnable> held = waiting;
        Runnable work = held == null ? null : held.get();
        if (work != null) {
            waiting = null;
            work.run();
        }
    }
}
