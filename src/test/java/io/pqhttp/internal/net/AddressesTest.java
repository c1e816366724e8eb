package io.pqhttp.internal.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.origin.IpLiteral;
import io.pqhttp.support.Await;
import io.pqhttp.support.ClientTest;
import java.net.InetAddress;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AddressesTest extends ClientTest {
    private final AtomicInteger lookups = new AtomicInteger();
    private final Addresses addresses = new Addresses(null, task -> {
        lookups.incrementAndGet();
        task.run();
    });

    @Test
    void theJvmsAnswerIsSharedBrieflyAndThenAskedForAgain() {
        Await.until(() -> {
            int before = lookups.get();
            return addresses.resolve("localhost").isDone() && lookups.get() == before;
        });
        int shared = lookups.get();
        Await.until(() -> addresses.resolve("localhost").isDone() && lookups.get() > shared);
    }

    @Test
    void itIsNotSharedWhenTheJvmsCacheIsOff() {
        setProperty("sun.net.inetaddr.ttl", "0");
        addresses.resolve("localhost").join();
        addresses.resolve("localhost").join();

        assertThat(lookups).hasValue(2);
    }

    @Test
    void familiesTakeTurnsAndASuspectGoesLastForAMinute() {
        InetAddress[] found = Stream.of("::1", "::2", "127.0.0.1", "127.0.0.2")
                .map(IpLiteral::parse)
                .toArray(InetAddress[]::new);
        addresses.markFailed(found[0], 0);

        assertThat(addresses.order(found, 1)).containsExactly(found[1], found[2], found[3], found[0]);
        assertThat(addresses.order(found, 61 * Clock.SECOND)).containsExactly(found[0], found[2], found[1], found[3]);
    }
}
