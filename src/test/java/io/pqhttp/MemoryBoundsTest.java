package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.child.ManyCallers;
import io.pqhttp.support.Await;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Pending;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the client holds follows maxConcurrency, and neither the queue nor the calling threads. */
class MemoryBoundsTest extends ClientTest {
    /** Small enough to come whole with no reader. */
    private static final int REPLY = 1000;

    @ParameterizedTest
    @EnumSource(names = {"ASYNC", "HTTP2", "HTTP3"})
    void responseThatIsNotTakenKeepsItsPlace(Flavor flavor) throws Exception {
        AtomicLong served = new AtomicLong();
        LocalServer server = server(flavor, call -> {
            served.incrementAndGet();
            call.reply(200, new byte[REPLY]);
        });
        TestClient client = client(flavor, b -> b.maxConcurrency(3));
        List<Pending> calls = new ArrayList<>(
                Stream.generate(() -> client.get(server.uri())).limit(20).toList());

        Await.until(() -> calls.stream().filter(Pending::hasHeadOrFailed).count() >= 3);
        assertThat(Await.standstill(served::get, 20)).isEqualTo(3);

        while (!calls.isEmpty()) {
            Await.until(() -> calls.stream().anyMatch(Pending::hasHeadOrFailed));
            Pending next =
                    calls.stream().filter(Pending::hasHeadOrFailed).findFirst().orElseThrow();
            calls.remove(next);
            switch (calls.size() % 3) {
                case 0 -> assertThat(next.bytes()).hasSize(REPLY);
                case 1 -> next.body().close();
                default -> next.cancel();
            }
        }
        assertThat(served).hasValue(20);
    }

    @ParameterizedTest
    @EnumSource(names = {"ASYNC", "HTTP2", "HTTP3"})
    void placeOutlivesItsConnectionAndTheErrorNamesIt(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, ClientTest::ok);
        TestClient client = client(
                flavor,
                b -> b.maxConcurrency(1).connectionAcquisitionTimeout(SHORT).connectionMaxIdleTime(SHORT));
        Pending unread = client.get(server.uri());
        unread.head();
        Await.until(() -> server.open() == 0);

        assertThatThrownBy(client.get(server.uri())::head).hasMessageContaining("neither read nor closed");
        assertThat(unread.text()).isEqualTo("ok");
        assertThat(client.get(server.uri()).text()).isEqualTo("ok");
    }

    @ParameterizedTest
    @CsvSource({"SYNC, 4", "SYNC_PLAIN, 200"})
    void directMemoryDoesNotGrowWithTheCallingThreads(Flavor flavor, int connections) throws Exception {
        LocalServer server = server(flavor, ClientTest::ok);

        assertThat(new ChildJvm()
                        .with("-XX:MaxDirectMemorySize=6m", "-XX:+DisableExplicitGC", "-XX:ActiveProcessorCount=4")
                        .with("-Djavax.net.ssl.trustStore=" + Pki.ROOT_PEM)
                        .run(ManyCallers.class, server.uri(), 200, connections))
                .endsWith("200 succeeded\n");
    }
}
