package io.pqhttp.jmh.peers;

import io.pqhttp.jmh.shared.Caller;
import io.pqhttp.jmh.shared.Request;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Makes one operation of 128 requests, 32 at a time. It ends with the last of them. */
final class Batch implements Caller {
    private static final int REQUESTS = 128;
    private static final int AT_ONCE = 32;

    private final Caller caller;

    Batch(Caller caller) {
        this.caller = caller;
    }

    @Override
    public CompletableFuture<?> send(Request request, Consumer<ByteBuffer> reader) {
        Semaphore slots = new Semaphore(AT_ONCE);
        List<CompletableFuture<?>> replies = new ArrayList<>();
        for (int i = 0; i < REQUESTS; i++) {
            slots.acquireUninterruptibly();
            replies.add(caller.send(request, reader).whenComplete((reply, failure) -> slots.release()));
        }
        CompletableFuture<?> all = CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new));
        all.join();
        return all;
    }

    @Override
    public void close() {
        caller.close();
    }
}
