package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.internal.engine.jni.QuicSession;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NotOnPortable;
import io.pqhttp.support.Peers;
import io.pqhttp.support.QuicSessions;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.GoServer;
import io.pqhttp.testing.UdpRelay;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** quic-go updates its keys after a connection's first 100 packets, so packets under the old key can arrive late. */
@Tag("interop")
@NotOnPortable("It has no HTTP/3")
class QuicLatePacketsTest extends ClientTest {
    private static final int SIZE = 400_000;

    private GoServer quicGo() throws IOException {
        return closing(new GoServer(Peers.path("go-server"), "-http3"));
    }

    @Test
    void transfersFinishWhenPacketsAreLateAcrossAKeyUpdate() throws Exception {
        Random random = new Random(1);
        long step = Duration.ofMillis(2).toNanos();
        UdpRelay relay = closing(new UdpRelay(
                0,
                quicGo().uri().getPort(),
                (toServer, size) -> !toServer && random.nextInt(10) == 0 ? (2 + random.nextInt(3)) * step : step));

        for (int i = 0; i < 12; i++) {
            try (TestClient client = new TestClient(Flavor.HTTP3, builder -> {})) {
                assertThat(client.get(relay.uri().resolve("/download?size=" + SIZE))
                                .bytes()
                                .length)
                        .isEqualTo(SIZE);
            }
        }
    }

    @Test
    void streamIsDeliveredOnlyWhenTheServerHasAcknowledgedItsEnd() throws Exception {
        AtomicBoolean dropping = new AtomicBoolean();
        AtomicInteger dropped = new AtomicInteger();
        UdpRelay relay = closing(new UdpRelay(0, quicGo().uri().getPort(), (toServer, size) -> {
            if (toServer && dropping.get()) {
                dropped.incrementAndGet();
                return UdpRelay.DROP;
            }
            return 0;
        }));
        QuicSession session = QuicSessions.start(relay.uri().getPort());
        closing(() -> session.close(0));
        driveUntil(session, () -> session.handshake() != null);
        long stream = session.open(true);

        dropping.set(true);
        // The type and length of a reserved frame, which the server skips (RFC 9114 section 7.2.8).
        session.write(stream, ByteBuffer.allocateDirect(2).put(new byte[] {0x21, 0}), true);
        driveUntil(session, () -> dropped.get() >= 3);
        assertThat(session.backlog(stream)).isZero();
        assertThat(session.isDelivered(stream)).isFalse();

        dropping.set(false);
        driveUntil(session, () -> session.nextWoken() == stream && session.isDelivered(stream));
    }

    private static void driveUntil(QuicSession session, Callable<Boolean> done) throws Exception {
        while (!done.call()) {
            session.transmit();
            Thread.sleep(1);
            session.receive();
        }
    }
}
