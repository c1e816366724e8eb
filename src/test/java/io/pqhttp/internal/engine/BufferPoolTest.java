package io.pqhttp.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.support.Await;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BufferPoolTest {
    @Test
    void threadPastTheLimitWaitsForABufferAndKeepsItsInterrupt() throws Exception {
        BufferPool pool = new BufferPool(16);
        List<ByteBuffer> all =
                Stream.generate(pool::borrow).limit(BufferPool.LIMIT).toList();
        FutureTask<ByteBuffer> late = new FutureTask<>(() -> {
            Thread.currentThread().interrupt();
            ByteBuffer buffer = pool.borrow();
            assertThat(Thread.interrupted()).isTrue();
            return buffer;
        });
        Thread thread = new Thread(late);
        thread.start();
        Await.until(() -> thread.getState() == Thread.State.WAITING);

        pool.giveBack(all.get(3).put((byte) 1));

        assertThat(late.get()).isSameAs(all.get(3));
        assertThat(late.get().remaining()).isEqualTo(16);
    }
}
