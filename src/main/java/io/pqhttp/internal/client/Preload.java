package io.pqhttp.internal.client;

import io.pqhttp.internal.trust.TrustStores;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Uses a second core, once, to parse the JVM's trust store while the application is still building its client. */
public final class Preload {

    private static final long JOIN_MILLIS = 1000;
    private static final AtomicReference<@Nullable Thread> THREAD = new AtomicReference<>();

    private Preload() {}

    public static void start() {
        if (THREAD.get() != null || Runtime.getRuntime().availableProcessors() == 1) {
            return;
        }
        Thread thread = new Thread(null, TrustStores::preload, "pqhttp-preload", 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        if (THREAD.compareAndSet(null, thread)) {
            thread.start();
        }
    }

    /** So that a client which is closed at once leaves no thread. */
    static void finish() {
        Thread thread = THREAD.get();
        try {
            if (thread != null) {
                thread.join(JOIN_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
