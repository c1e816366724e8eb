package io.pqhttp.internal.loop;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.support.Await;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ThreadsTest {
    @Test
    void closeWaitsForAWorkerThatAnotherStartsMeanwhile() throws Exception {
        Threads threads = new Threads(1, null);
        Thread closer = Thread.currentThread();
        CompletableFuture<Thread> late = new CompletableFuture<>();
        threads.onWorker(() -> {
            Await.until(() -> closer.getState() == Thread.State.TIMED_WAITING);
            Thread first = Thread.currentThread();
            return threads.onWorker(() -> {
                late.complete(Thread.currentThread());
                first.join();
                Thread.sleep(50);
                return null;
            });
        });

        threads.close(new IOException("closed"));

        assertThat(late.get().isAlive()).isFalse();
    }
}
