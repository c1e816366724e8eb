package io.pqhttp.fault;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Holds each thread that visits one site of {@link Faults}, deaf to interrupts, until it is closed. */
final class Hang implements AutoCloseable {
    private static volatile Hang current;

    private final String site;
    private final CompletableFuture<Void> released = new CompletableFuture<>();
    private final AtomicInteger held = new AtomicInteger();

    private Hang(String site) {
        this.site = site;
    }

    static Hang at(String site) {
        current = new Hang(site);
        return current;
    }

    static void visit(String site) {
        Hang hang = current;
        if (hang != null && hang.site.equals(site)) {
            hang.held.incrementAndGet();
            hang.released.join();
        }
    }

    int held() {
        return held.get();
    }

    /** Later visits pass, and the threads that are held stay so. */
    void holdNoMore() {
        current = null;
    }

    @Override
    public void close() {
        holdNoMore();
        released.complete(null);
    }
}
