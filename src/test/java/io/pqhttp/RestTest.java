package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.child.Get;
import io.pqhttp.support.Await;
import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EveryClient;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NeedsNativeBuild;
import io.pqhttp.support.Pipe;
import io.pqhttp.support.Resources;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.LocalServer;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A client that has nothing to do does nothing, and keeps nothing for threads that have gone. */
@NeedsNativeBuild("It reads /proc")
class RestTest extends ClientTest {
    /** What the kernel says of each event loop: S for one that sleeps. */
    private static String loopStates() throws IOException {
        StringBuilder states = new StringBuilder();
        for (File task : new File("/proc/self/task").listFiles()) {
            try {
                Matcher stat = Pattern.compile("\\(pqhttp-\\d+-l.*\\) (.)")
                        .matcher(Files.readString(task.toPath().resolve("stat")));
                states.append(stat.find() ? stat.group(1) : "");
            } catch (IOException endedMeanwhile) {
                // It was no loop, since those live as long as the client.
            }
        }
        return states.toString();
    }

    @EveryClient
    void theLoopSleepsBesideSlowSourcesAPausedReaderAndAnIdleConnection(Flavor flavor) throws Exception {
        AtomicInteger uploading = new AtomicInteger();
        AtomicLong written = new AtomicLong();
        LocalServer server = server(flavor, call -> {
            if (call.target().equals("/endless")) {
                call.respond(200, -1);
                while (true) {
                    call.write(new byte[1 << 16]);
                    written.incrementAndGet();
                }
            }
            uploading.addAndGet(call.body().read() < 0 ? 0 : 1);
            ok(call);
        });
        TestClient client = client(flavor, b -> b.numEventLoopThreads(1));
        for (int i = 0; i < 20; i++) {
            Pipe source = new Pipe();
            source.feed("x");
            client.post(server.uri(), Body.streaming(source));
        }
        client.get(server.uri().resolve("/endless")).head();
        client.get(server.uri()).bytes();
        Await.until(() -> uploading.get() == 20);
        Await.standstill(written::get, Long.MAX_VALUE);

        StringBuilder samples = new StringBuilder();
        for (int i = 0; i < 50; i++) {
            samples.append(loopStates());
            Thread.sleep(2);
        }
        assertThat(samples.chars().filter(state -> state == 'S').count())
                .as("asleep, of %s", samples)
                .isGreaterThan(25);
    }

    @ParameterizedTest
    @EnumSource(
            value = KeyExchange.class,
            names = {"X25519_MLKEM768", "X25519_KYBER512_R3"})
    void shortLivedCallersLeaveNoNativeMemory(KeyExchange keyExchange) throws Exception {
        assumeSupported(keyExchange);
        URI uri = server(Flavor.SYNC, LocalServer.builder().only(keyExchange), ClientTest::ok)
                .uri();
        PqHttpClient client =
                client(Flavor.SYNC, b -> b.keyExchange(keyExchange)).sync();
        long settled = 0;
        for (int i = 0; i < 2000; i++) {
            FutureTask<String> call = new FutureTask<>(() -> Get.text(client, uri.toString()));
            new Thread(call).start();
            assertThat(call.get()).isEqualTo("ok");
            settled = i == 10 ? Resources.now().nativeBytes() : settled;
        }
        assertThat(Resources.now().nativeBytes()).isEqualTo(settled);
    }
}
