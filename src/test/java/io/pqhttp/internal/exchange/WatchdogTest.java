package io.pqhttp.internal.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.internal.fake.FakeChannel;
import io.pqhttp.internal.fake.FakeClient;
import io.pqhttp.internal.fake.FakeExchange;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.http.SdkHttpMethod;

/** The timeouts, with no socket and no sleep. Reads have 3 s, and writes 2 s. */
class WatchdogTest {
    private final FakeClient client = new FakeClient(1, 0);

    private void assertFailsAfter(long millis, FakeExchange call, String message) {
        client.time.advanceMillis(millis - 1);
        assertThat(call.endings).isEmpty();
        client.time.advanceMillis(1);
        assertThat(call.failure()).hasMessageContaining(message);
    }

    @Test
    void readTimeoutRunsFromTheLastByte() throws Exception {
        FakeExchange call = client.get();
        FakeChannel server = client.open();
        client.time.advanceMillis(2_900);
        server.receive("HTTP/1.1 200");
        assertFailsAfter(3_000, call, "sent nothing for 3000 ms (readTimeout)");
        assertThat(server.closed).isTrue();
    }

    @Test
    void busyReaderHasNoTimeout() throws Exception {
        FakeExchange call = client.get();
        call.reader = Exchange.ReaderState.BUSY;
        client.open();
        client.time.advanceMillis(100_000);
        call.reader = Exchange.ReaderState.WAITING;
        call.signalHolder();
        assertFailsAfter(3_000, call, "readTimeout");
    }

    @Test
    void silentSourceMeetsTheWriteTimeout() throws Exception {
        FakeExchange call = client.send(SdkHttpMethod.PUT, 4);
        client.open();
        assertFailsAfter(2_000, call, "gave no data for 2000 ms (writeTimeout)");
    }

    @Test
    void peerThatStillDrainsTheKernelsBacklogIsNotTimedOut() throws Exception {
        FakeChannel server = client.idleConnection();
        server.backlog = 1000;
        server.setFull(true);
        FakeExchange call = client.send(SdkHttpMethod.PUT, 4);
        server.backlog = 500;
        client.time.advanceMillis(2_000);
        assertFailsAfter(2_000, call, "took no data for 2000 ms (writeTimeout)");
    }
}
