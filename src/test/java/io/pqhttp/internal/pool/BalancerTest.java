package io.pqhttp.internal.pool;

import static io.pqhttp.internal.fake.FakeCluster.FULL_RATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.internal.fake.FakeCluster;
import io.pqhttp.support.EngineIndependent;
import java.io.IOException;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real pool over a simulated cluster. Every run also asserts that no request fails or is sent twice. */
@EngineIndependent("It has no socket")
class BalancerTest {
    private static void assertEven(FakeCluster cluster) throws IOException {
        cluster.run(32, 32);
        assertThat(cluster.served).containsOnly(4);
    }

    private static FakeCluster withKnownSlowNode(int maxConcurrency) throws IOException {
        FakeCluster cluster = new FakeCluster(8, maxConcurrency);
        cluster.rates[2] = FULL_RATE / 10;
        cluster.run(128, 32);
        assertThat(cluster.served[2]).isEqualTo(4);
        return cluster;
    }

    @Test
    void connectionsAndThenRequestsAreSpreadEvenly() throws Exception {
        FakeCluster cluster = new FakeCluster(8, 50);
        cluster.run(128, 32);
        assertThat(cluster.served).containsOnly(16);

        cluster.run(8, 8);
        assertThat(cluster.served).containsOnly(1);
        assertThat(cluster.opened).isEqualTo(32);
    }

    @Test
    void oneRequestAtATimeKeepsOneConnection() throws Exception {
        FakeCluster cluster = new FakeCluster(8, 50);
        cluster.run(100, 1);

        assertThat(cluster.opened).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {32, 50})
    void slowNodeGetsOneRequestAtATimeUntilItRecovers(int maxConcurrency) throws Exception {
        FakeCluster cluster = withKnownSlowNode(maxConcurrency);
        for (int i = 0; i < 4; i++) {
            // Four requests at once would hold the slow node for 6 s.
            assertThat(cluster.run(128, 32)).isLessThan(4500);
            assertThat(cluster.served[2]).isLessThanOrEqualTo(1);
        }

        cluster.rates[2] = FULL_RATE;
        cluster.run(1000, 32);
        cluster.run(128, 32);
        assertThat(cluster.served[2]).isBetween(12, 20);
        assertThat(cluster.mostOpen).isLessThanOrEqualTo(maxConcurrency);
        assertThat(cluster.opened).isLessThan(60);
    }

    @Test
    void nodeThatFailsAtOnceDrawsNoWorkUntilItRecovers() throws Exception {
        FakeCluster cluster = new FakeCluster(8, 50);
        cluster.refuses = node -> node == 2;
        cluster.run(400, 32);
        // The first four, and one after each pause of 1, 2 and 4 s.
        assertThat(cluster.served[2]).isBetween(4, 7);

        cluster.refuses = node -> false;
        cluster.run(1000, 32);
        cluster.run(128, 32);
        assertThat(cluster.served[2]).isBetween(12, 20);
    }

    @Test
    void retryAfterAFailureGoesToAnotherNode() throws Exception {
        FakeCluster cluster = new FakeCluster(8, 50);
        cluster.refuses = node -> node < 2;
        cluster.run(10, 1);

        assertThat(cluster.served).startsWith(1, 1, 8);
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 50, 100})
    void serviceThatFailsEverywhereCausesNoStormOfConnections(int percent) throws Exception {
        Random random = new Random(percent);
        FakeCluster cluster = new FakeCluster(8, 50);
        cluster.refuses = node -> random.nextInt(100) < percent;
        cluster.run(2000, 32);

        assertThat(cluster.opened).isLessThan(100);
        assertThat(IntStream.of(cluster.served)).allMatch(count -> count > 100);
    }

    @Test
    void whatIsLearnedOutlastsAnEmptyPool() throws Exception {
        FakeCluster cluster = withKnownSlowNode(50);
        cluster.client.time.advanceMillis(120_000);
        cluster.run(32, 32);

        assertThat(cluster.opened).isEqualTo(64);
        assertThat(cluster.served[2]).isEqualTo(1);
    }

    @Test
    void slowNodeServesWhenNoOtherConnectionCanBeHad() throws Exception {
        FakeCluster cluster = withKnownSlowNode(50);
        cluster.outage = new IOException("no DNS");

        assertEven(cluster);
    }

    @Test
    void slowNodeServesWhenItIsAllThatTheNameHas() throws Exception {
        FakeCluster cluster = withKnownSlowNode(50);
        cluster.client.addresses = cluster.client.addresses.subList(2, 3);

        assertEven(cluster);
        assertThat(cluster.opened).isLessThanOrEqualTo(36);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/slow", "/poll"})
    void slowObjectOrLongPollIsNoSlowNode(String path) throws Exception {
        for (int seed = 0; seed < 5; seed++) {
            Random random = new Random(seed);
            FakeCluster cluster = new FakeCluster(8, 50);
            cluster.run(200, 32, i -> random.nextInt(10) == 0 ? path + i : "/object" + i);

            assertEven(cluster);
            assertThat(cluster.opened).as("connections with seed %d", seed).isEqualTo(32);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {32, 50})
    void busyPoolFindsTheNodesThatTheNameHasGained(int maxConcurrency) throws Exception {
        FakeCluster cluster = new FakeCluster(8, maxConcurrency);
        cluster.publish(2);
        cluster.run(32, 32);
        cluster.publish(8);
        cluster.run(300, 32);

        cluster.run(128, 32);
        assertThat(IntStream.of(cluster.served)).allMatch(count -> count >= 12 && count <= 20);
        assertThat(cluster.mostOpen).isLessThanOrEqualTo(maxConcurrency);
    }

    @Test
    void connectionForANewNodeThatCannotOpenFailsNoRequest() throws Exception {
        FakeCluster cluster = new FakeCluster(8, 50);
        cluster.publish(2);
        cluster.run(32, 32);
        cluster.publish(8);
        cluster.outage = new IOException("refused");
        cluster.run(300, 32);

        assertThat(cluster.served[0] + cluster.served[1]).isEqualTo(300);
    }
}
