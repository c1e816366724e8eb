package io.pqhttp.internal.pool;

import static io.pqhttp.internal.fake.FakeClient.OK;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.internal.fake.FakeChannel;
import io.pqhttp.internal.fake.FakeClient;
import io.pqhttp.internal.fake.FakeExchange;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.http.SdkHttpMethod;

/** The pool, with no socket and no sleep. */
class OriginPoolTest {
    private final FakeClient client = new FakeClient(1, 0);

    @Test
    void freedSlotGoesToTheLongestWaiter() throws Exception {
        List<FakeExchange> calls = List.of(client.get(), client.get(), client.get());
        FakeChannel server = client.open();
        for (int done = 0; done < calls.size(); done++) {
            assertThat(calls.get(done).endings).isEmpty();
            server.receive(OK);
            assertThat(calls.get(done).hasSucceeded()).isTrue();
        }
        assertThat(client.opening).isEmpty();
    }

    @Test
    void requestPastThePendingLimitFailsAtOnce() throws Exception {
        for (int i = 0; i < 3; i++) {
            assertThat(client.get().endings).isEmpty();
        }
        assertThat(client.get().failure()).hasMessageContaining("maxPendingConnectionAcquires");
    }

    @Test
    void waiterTimesOutUnlessAConnectionIsBeingOpenedForIt() throws Exception {
        FakeExchange first = client.get();
        FakeExchange second = client.get();
        client.time.advanceMillis(9_999);
        assertThat(second.endings).isEmpty();

        client.time.advanceMillis(1);
        assertThat(second.failure()).hasMessageContaining("connectionAcquisitionTimeout");
        client.open().receive(OK);
        assertThat(first.hasSucceeded()).isTrue();
    }

    @Test
    void cancelledWaiterLeavesTheQueue() throws Exception {
        FakeExchange cancelled = client.get();
        FakeExchange other = client.get();
        IOException cause = new IOException("cancelled");
        cancelled.cancel(cause);
        client.open().receive(OK);

        assertThat(cancelled.failure()).isSameAs(cause);
        assertThat(other.hasSucceeded()).isTrue();
    }

    @Test
    void connectionThatCannotOpenFailsOnlyTheRequestThatItWasFor() throws Exception {
        FakeExchange first = client.get();
        FakeExchange second = client.get();
        IOException refused = new IOException("refused");
        client.opening.remove().onClosed(refused);
        client.open().receive(OK);

        assertThat(first.failure()).isSameAs(refused);
        assertThat(second.hasSucceeded()).isTrue();
    }

    @Test
    void serverThatAllowsNoStreamGetsNoSecondConnection() throws Exception {
        FakeClient wide = new FakeClient(5, 0);
        FakeExchange call = wide.get();
        wide.opening.remove().onOpen(0);
        assertThat(wide.opening).isEmpty();

        wide.time.advanceMillis(10_000);
        assertThat(call.failure()).hasMessageContaining("the server allows no stream");
    }

    @Test
    void idleConnectionClosesOnTimeAndThenTheLoopEnds() throws Exception {
        FakeChannel server = client.idleConnection();
        client.time.advanceMillis(59_999);
        assertThat(server.closed).isFalse();

        client.time.advanceMillis(1);
        assertThat(server.closed).isTrue();
        client.time.advanceMillis(2_000);
        assertThat(client.time.isRunning()).isFalse();
    }

    @Test
    void serversKeepAliveTimeoutShortensTheIdleTime() throws Exception {
        client.get();
        FakeChannel server = client.open();
        server.receive(OK.replace("OK\r\n", "OK\r\nKeep-Alive: max=100, timeout=5\r\n"));
        client.time.advanceMillis(4_999);
        assertThat(server.closed).isFalse();

        client.time.advanceMillis(1);
        assertThat(server.closed).isTrue();
    }

    @Test
    void minimumOutlastsTheIdleTimeAndIsReplacedAtTheEndOfItsLife() throws Exception {
        FakeClient keeping = new FakeClient(1, 1);
        FakeChannel server = keeping.idleConnection();
        keeping.time.advanceMillis(299_999);
        assertThat(server.closed).isFalse();

        keeping.time.advanceMillis(1);
        assertThat(server.closed).isTrue();
        assertThat(keeping.opening).hasSize(1);
    }

    @Test
    void minimumIsRetriedWithGrowingPauses() throws Exception {
        FakeClient keeping = new FakeClient(1, 1);
        keeping.get();
        for (long pause : new long[] {1_000, 2_000, 4_000}) {
            keeping.opening.remove().onClosed(new IOException("refused"));
            keeping.time.advanceMillis(pause - 1);
            assertThat(keeping.opening).isEmpty();
            keeping.time.advanceMillis(1);
        }
        assertThat(keeping.opening).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource
    void requestThatWasWrittenGoesAgainOnlyIfItIsSafe(SdkHttpMethod method) throws Exception {
        FakeChannel stale = client.idleConnection();
        FakeExchange call = client.send(method, 0);
        assertThat(stale.written).startsWith(method + " /");
        stale.hangUp();
        client.time.settle();

        if (Set.of("GET", "HEAD", "OPTIONS").contains(method.name())) {
            client.open().receive(OK);
            assertThat(call.hasSucceeded()).isTrue();
        } else {
            assertThat(call.failure()).isInstanceOf(EOFException.class);
            assertThat(client.opening).isEmpty();
        }
    }

    @Test
    void anyRequestMovesIfNothingWasWritten() throws Exception {
        FakeChannel stale = client.idleConnection();
        stale.hangUp();
        FakeExchange call = client.send(SdkHttpMethod.POST, 0);
        client.open().receive(OK);

        assertThat(stale.written).isEmpty();
        assertThat(call.hasSucceeded()).isTrue();
    }

    @Test
    void errorInAStepFailsItsCallAndGivesTheSlotBack() throws Exception {
        FakeExchange broken = client.get();
        FakeExchange next = client.get();
        broken.headFailure = new OutOfMemoryError();
        client.open().receive(OK);
        client.open().receive(OK);

        assertThat(broken.failure()).isSameAs(broken.headFailure);
        assertThat(next.hasSucceeded()).isTrue();
    }

    @Test
    void closeEndsEveryCallOnce() throws Exception {
        List<FakeExchange> calls = List.of(client.get(), client.get());
        FakeChannel server = client.open();
        IOException cause = new IOException("closed");
        client.pool.close(cause);
        client.time.settle();

        assertThat(calls).allSatisfy(call -> assertThat(call.failure()).isSameAs(cause));
        assertThat(server.closed).isTrue();
    }
}
