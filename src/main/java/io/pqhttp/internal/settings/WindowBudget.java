package io.pqhttp.internal.settings;

/**
 * How many bytes the HTTP/2 and HTTP/3 windows of one client may still grow by. Safe for any thread; its own lock
 * guards it.
 */
public final class WindowBudget {
    /** Enough for one stream to fill 5 Gbit/s at a round trip of 50 ms. */
    public static final int PER_CONNECTION = 32 * 1024 * 1024;

    private static final long PER_CLIENT = 128 * 1024 * 1024;
    private static final int HEAP_SHARE = 8;

    private long left;

    public WindowBudget(long bytes) {
        left = bytes;
    }

    public static WindowBudget forClient() {
        return new WindowBudget(Math.min(PER_CLIENT, Runtime.getRuntime().maxMemory() / HEAP_SHARE));
    }

    public synchronized long left() {
        return left;
    }

    /** Takes as much of {@code bytes} as there is, and returns that. A negative number gives bytes back. */
    public synchronized long take(long bytes) {
        long taken = Math.min(bytes, left);
        left -= taken;
        return taken;
    }
}
