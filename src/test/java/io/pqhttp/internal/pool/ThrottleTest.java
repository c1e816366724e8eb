package io.pqhttp.internal.pool;

import static io.pqhttp.internal.base.Clock.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.internal.exchange.Transfer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ThrottleTest {
    private static final int FAST_OBJECT = 0;

    private long now;
    private final List<Backend> all =
            Stream.generate(() -> new Backend(null, () -> now)).limit(3).toList();
    private final Throttle suspect = all.get(0).throttle;

    /** The suspect takes ten seconds, of which it has to answer for {@code onPeer}, while each other takes one. */
    private void round(boolean upward, int object, long onPeer) {
        long start = now;
        now += 10 * SECOND;
        for (Backend other : all.subList(1, 3)) {
            other.throttle.judge(new Transfer(false, FAST_OBJECT, 1 << 20, now - SECOND, now, SECOND), 1, all);
        }
        suspect.judge(new Transfer(upward, object, 1 << 20, start, now, onPeer), 1, all);
    }

    @Test
    void threeSlowTransfersLeadToARestThatDoublesAndALimitThatLapses() {
        round(false, 1, 10 * SECOND);
        round(false, 2, 10 * SECOND);
        assertThat(suspect.isLimited()).isFalse();
        round(false, 3, 10 * SECOND);
        for (long rest : new long[] {2, 4, 8, 16, 32, 60, 60}) {
            now += rest * SECOND - 1;
            assertThat(suspect.limit()).isZero();
            now++;
            assertThat(suspect.limit()).isOne();
            round(false, 4, 10 * SECOND);
        }
        now += 600 * SECOND;
        assertThat(suspect.isLimited()).isFalse();
    }

    @Test
    void oneObjectThatIsSlowAgainAndAgainCountsOnlyIfItIsFastElsewhere() {
        for (int i = 0; i < 10; i++) {
            round(false, 1, 10 * SECOND);
        }
        assertThat(suspect.isLimited()).isFalse();
        round(false, FAST_OBJECT, 10 * SECOND);
        round(false, FAST_OBJECT, 10 * SECOND);
        assertThat(suspect.isLimited()).isTrue();
    }

    @Test
    void timeThatWasTheUsersIsNotHeldAgainstTheAddress() {
        for (int i = 0; i < 10; i++) {
            round(false, i, SECOND);
        }
        assertThat(suspect.isLimited()).isFalse();
    }

    @Test
    void uploadsAreNotComparedWithDownloads() {
        for (int i = 0; i < 10; i++) {
            round(true, i, 10 * SECOND);
        }
        assertThat(suspect.isLimited()).isFalse();
    }
}
