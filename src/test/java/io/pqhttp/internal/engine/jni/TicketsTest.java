package io.pqhttp.internal.engine.jni;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.trust.VerifiedChain;
import io.pqhttp.support.NotOnPortable;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@NotOnPortable("It calls the native library")
class TicketsTest {
    private static final VerifiedChain PEER = new VerifiedChain(List.of(), Long.MAX_VALUE);
    private static final InetAddress NODE = InetAddress.getLoopbackAddress();

    private final Tickets tickets = new Tickets();

    private static Origin origin(int port) {
        return Origin.of("https", "host", port);
    }

    private void issue(int port, int lifetimeSeconds, int size) {
        tickets.addAll(
                origin(port),
                NODE,
                List.of(ByteBuffer.allocate(4 + size).putInt(lifetimeSeconds).array()),
                PEER,
                "x25519",
                13);
    }

    private long takeAll(int port) {
        return Stream.generate(() -> tickets.take(origin(port), NODE, Clock.SYSTEM.now()))
                .takeWhile(Objects::nonNull)
                .count();
    }

    @Test
    void ticketEndsWithItsLifetimeAndWithTheVerdictOnItsPeer() {
        issue(1, 0, 1);
        assertThat(takeAll(1)).isZero();
        issue(1, 60, 1);
        assertThat(tickets.take(origin(1), NODE, Clock.SYSTEM.now() + 61 * Clock.SECOND))
                .isNull();
        issue(1, 7 * 86_400, 1);
        assertThat(tickets.take(origin(1), NODE, Clock.SYSTEM.now() + 86_401 * Clock.SECOND))
                .isNull();
    }

    @Test
    void theCacheIsBoundedInTicketsBytesAndOrigins() {
        for (int i = 0; i < 200; i++) {
            issue(1, 60, 100);
            issue(2, 60, 60_000);
        }
        assertThat(takeAll(1)).isEqualTo(64);
        assertThat(takeAll(2)).isEqualTo(2);
        IntStream.rangeClosed(1, 200).forEach(port -> issue(port, 60, 100));
        assertThat(IntStream.rangeClosed(1, 200).mapToLong(this::takeAll).sum()).isEqualTo(128);
    }
}
