package io.pqhttp.internal.multiplex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.internal.net.Origin;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PingerTest {
    @Test
    void uploadThatStillDrainsIsNotTakenForADeadConnection() throws Exception {
        AtomicInteger backlog = new AtomicInteger(900_000);
        Pinger pinger = new Pinger(() -> {}, Origin.of("https", "host", -1), 10, backlog::get);
        for (long now = 10; now <= 50; now += 10) {
            backlog.addAndGet(-100_000);
            assertThat(pinger.check(now)).isEqualTo(now + 10);
        }
        assertThatThrownBy(() -> pinger.check(60)).hasMessageContaining("did not answer a ping");
    }
}
