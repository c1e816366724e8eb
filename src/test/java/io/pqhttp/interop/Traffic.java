package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.support.Await;
import io.pqhttp.support.Body;
import io.pqhttp.support.TestClient;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** POSTs without a pause from many threads, each with a number of its own, until it is stopped. */
final class Traffic {
    private final AtomicInteger sent = new AtomicInteger();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> callers = new ArrayList<>();
    private volatile boolean stopped;

    Traffic(TestClient client, URI uri, String expectedReply) {
        for (int i = 0; i < 20; i++) {
            callers.add(threads.submit(() -> {
                while (!stopped) {
                    int number = sent.incrementAndGet();
                    assertThat(client.post(URI.create(uri + "?n=" + number), Body.of("call " + number))
                                    .text())
                            .isEqualTo(expectedReply);
                }
                return null;
            }));
        }
    }

    void awaitMore() {
        int goal = sent.get() + 300;
        Await.until(() -> sent.get() > goal || callers.stream().anyMatch(Future::isDone));
    }

    /** Throws the failure of any call, and otherwise returns how many there were. */
    int stop() throws InterruptedException, ExecutionException {
        stopped = true;
        threads.shutdown();
        for (Future<?> caller : callers) {
            caller.get();
        }
        return sent.get();
    }
}
