package io.pqhttp.internal.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.internal.loop.Workers.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A thread here is a Runnable that the test may run. Until it does, the thread is held. */
class WorkersTest {
    private final List<Runnable> threads = new ArrayList<>();
    private final Workers workers = new Workers(threads::add);

    private List<Task<String>> submit(String host, int count) {
        return Stream.generate(() -> workers.submit("the resolver", host, () -> host))
                .limit(count)
                .toList();
    }

    private void giveUp(List<Task<String>> tasks) {
        tasks.forEach(task -> task.cancel(false));
    }

    private void useUp(String host) {
        for (int round = 0; round < Workers.THREADS_EACH; round++) {
            giveUp(submit(host, 20));
        }
    }

    @Test
    void burstWaitsItsTurn() {
        List<Task<String>> tasks = submit("a", 100);
        assertThat(threads).hasSize(Workers.AT_ONCE);

        threads.forEach(Runnable::run);
        assertThat(tasks).allMatch(task -> "a".equals(task.getNow(null)));
    }

    @Test
    void afterAHangOneThreadAtATimeIsRiskedUntilOneReturns() {
        giveUp(submit("a", 20));
        giveUp(submit("a", 20));
        assertThat(threads).hasSize(Workers.AT_ONCE + 1);

        Task<String> fresh = submit("a", 1).get(0);
        threads.remove(Workers.AT_ONCE + 1).run();
        assertThat(fresh).isCompletedWithValue("a");
        submit("a", 20);
        assertThat(threads).hasSize(2 * Workers.AT_ONCE + 1);
    }

    @Test
    void hostAtItsLimitFailsAtOnceByNameUntilAThreadComesBack() {
        useUp("a");

        assertThat(threads).hasSize(Workers.THREADS_EACH);
        assertThatThrownBy(() -> submit("a", 1).get(0).getNow(null))
                .hasMessageContaining("32 calls of the resolver for a have not returned");
        threads.remove(0).run();
        submit("a", 1);
        assertThat(threads).hasSize(Workers.THREADS_EACH);
    }

    @Test
    void stuckHostsLeaveThreadsForOthersWithinTheLimitOfAll() {
        for (int host = 0; host < 20; host++) {
            useUp("stuck" + host);
        }
        Task<String> other = submit("other", 1).get(0);
        threads.remove(threads.size() - 1).run();
        assertThat(other).isCompletedWithValue("other");

        for (int host = 0; host < 1000; host++) {
            giveUp(submit("more" + host, 1));
        }
        assertThat(threads).hasSize(Workers.THREADS_IN_ALL);
    }

    @Test
    void withNoThreadTheTaskFailsAndTheCallerDoesNotRunIt() {
        Workers none = new Workers(task -> {
            throw new OutOfMemoryError("no thread");
        });

        for (int i = 0; i <= Workers.AT_ONCE; i++) {
            assertThatThrownBy(
                            () -> none.submit("the resolver", "a", () -> "ran").getNow(null))
                    .hasRootCauseMessage("no thread");
        }
    }
}
