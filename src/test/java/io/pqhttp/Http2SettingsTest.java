package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Pending;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Http2Peer;
import io.pqhttp.testing.LocalServer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A server's first SETTINGS, as the whole client meets them. Http2EnginesTest has those that come later. */
class Http2SettingsTest extends ClientTest {
    private static String streamLimit(int streams) {
        return "\0\0\6\4\0\0\0\0\0" + "\0\3\0\0\0" + (char) streams;
    }

    @Test
    void limitThatIsLoweredHoldsBackRequestsThatHaveTheirSlots() throws Exception {
        CountDownLatch allWaiting = new CountDownLatch(1);
        AtomicInteger open = new AtomicInteger();
        LocalServer.Script oneAtATime = Http2Peer.script(1, call -> {
            int together = open.incrementAndGet();
            Thread.sleep(20);
            open.decrementAndGet();
            call.reply(together + " open");
        });
        LocalServer server = rawServer(Flavor.HTTP2_PLAIN, connection -> {
            allWaiting.await();
            connection.write(streamLimit(100) + streamLimit(1));
            oneAtATime.run(connection);
        });
        TestClient client = client(Flavor.HTTP2_PLAIN);
        List<Pending> posts = Stream.generate(() -> client.post(server.uri(), Body.of("body")))
                .limit(5)
                .toList();
        allWaiting.countDown();

        for (Pending post : posts) {
            assertThat(post.text()).isEqualTo("1 open");
        }
        assertThat(server.accepted()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"HTTP2, false", "HTTP2, true", "HTTP2_PLAIN, false"})
    void listenerHearsOfAFailureBeforeThem(Flavor flavor, boolean silent) {
        LocalServer.Builder builder = LocalServer.builder();
        LocalServer server = closing((flavor.isPlain() ? builder.plain() : builder.alpn("h2")).start(connection -> {
            connection.readLine();
            if (silent) {
                connection.drain();
            }
        }));
        List<Object> heard = new CopyOnWriteArrayList<>();
        ConnectionListener listener = new ConnectionListener() {
            @Override
            public void onHandshake(TlsInfo info) {}

            @Override
            public void onFailure(String origin, Throwable cause) {
                heard.add(origin);
                heard.add(cause);
            }
        };
        TestClient client =
                client(flavor, b -> b.connectionListener(listener).tlsNegotiationTimeout(silent ? PATIENT : null));

        Throwable failure = catchThrowable(client.get(server.uri())::head);

        assertThat(failure).isInstanceOf(IOException.class);
        assertThat(heard).containsExactly(server.uri().toString(), failure);
    }
}
