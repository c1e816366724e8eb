package io.pqhttp.internal.multiplex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.internal.origin.Origin;
import org.junit.jupiter.api.Test;

class PingerTest implements Pinger.Peer {
    private final Pinger pinger = new Pinger(this, Origin.of("https", "host", -1), 10);
    private long written;
    private long acknowledged;

    @Override
    public long ping() {
        return written;
    }

    @Override
    public long acknowledged() {
        return acknowledged;
    }

    @Test
    void uploadThatStillDrainsIsNotTakenForADeadConnection() throws Exception {
        written = 900_000;
        for (long now = 10; now <= 50; now += 10) {
            acknowledged += 100_000;
            assertThat(pinger.check(now)).isEqualTo(now + 10);
        }
        assertThatThrownBy(() -> pinger.check(60)).hasMessageContaining("did not answer a ping");
    }

    @Test
    void backlogThatGrowsIsNoAnswer() throws Exception {
        written = 500;
        pinger.check(10);
        written = 1000;
        assertThatThrownBy(() -> pinger.check(20)).hasMessageContaining("did not answer a ping");
    }

    @Test
    void kernelThatTakesLaterRequestsIsNoAnswer() throws Exception {
        written = acknowledged = 500;
        pinger.check(10);
        written = acknowledged = 1000;
        assertThatThrownBy(() -> pinger.check(20)).hasMessageContaining("did not answer a ping");
    }

    @Test
    void anyByteFromThePeerIsAnAnswer() throws Exception {
        pinger.check(10);
        pinger.onReceived(15);
        assertThat(pinger.check(25)).isEqualTo(35);
    }
}
