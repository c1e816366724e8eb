package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.pqhttp.support.Await;
import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.LocalServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpMethod;

class SyncClientTest extends ClientTest {
    private static ExecutableHttpRequest prepare(TestClient client, URI uri) {
        return client.sync()
                .prepareRequest(HttpExecuteRequest.builder()
                        .request(TestClient.request(SdkHttpMethod.GET, uri).build())
                        .build());
    }

    /** Interrupts a task once {@code stage} holds, and asserts how it ends. */
    private static void assertInterruptible(BooleanSupplier stage, ThrowingCallable task) throws Exception {
        CompletableFuture<Throwable> outcome = new CompletableFuture<>();
        Thread thread = new Thread(() -> {
            Throwable thrown = catchThrowable(task);
            outcome.complete(Thread.interrupted() ? thrown : new AssertionError("the flag was cleared"));
        });
        thread.start();
        Await.until(stage);
        thread.interrupt();
        assertThat(outcome.get()).isExactlyInstanceOf(InterruptedIOException.class);
    }

    @Test
    void interruptEndsACallAtEveryStageAndKeepsTheFlag() throws Exception {
        Semaphore arrived = new Semaphore(0);
        LocalServer server = server(Flavor.SYNC, call -> {
            if (call.target().equals("/body")) {
                call.respond(200, 10);
            }
            arrived.release();
            if (call.target().equals("/")) {
                ok(call);
            } else {
                new CountDownLatch(1).await();
            }
        });
        TestClient client = client(Flavor.SYNC, b -> b.maxConcurrency(1).tlsNegotiationTimeout(Duration.ofHours(1)));
        URI silent = silentServer();

        assertInterruptible(() -> true, prepare(client, silent)::call);
        assertInterruptible(arrived::tryAcquire, prepare(client, server.uri().resolve("/head"))::call);
        AtomicLong taken = new AtomicLong();
        assertInterruptible(
                () -> taken.get() > 1_000_000,
                client.sync()
                        .prepareRequest(HttpExecuteRequest.builder()
                                .request(TestClient.request(
                                                SdkHttpMethod.PUT, server.uri().resolve("/upload"))
                                        .build())
                                .contentStreamProvider(Body.endless(taken).source()::get)
                                .build())::call);
        InputStream body = prepare(client, server.uri().resolve("/body"))
                .call()
                .responseBody()
                .orElseThrow();
        assertInterruptible(() -> true, prepare(client, server.uri())::call);
        assertInterruptible(() -> true, body::read);
        assertThat(client.get(server.uri()).text()).isEqualTo("ok");
    }

    @Test
    void abortBeforeTheCallSendsNothing() {
        LocalServer server = server(Flavor.SYNC, ClientTest::ok);
        ExecutableHttpRequest request = prepare(client(Flavor.SYNC), server.uri());
        request.abort();

        assertThatThrownBy(request::call).isInstanceOf(IOException.class).hasMessageContaining("aborted");
        assertThat(server.received()).isZero();
    }

    @Test
    void abortCannotPassForTheEndOfABodyThatRunsToClose() throws Exception {
        LocalServer server = rawServer(Flavor.SYNC_PLAIN, connection -> {
            connection.readHead();
            connection.write("HTTP/1.1 200 OK\r\n\r\nsome");
            connection.drain();
        });
        AbortableInputStream body =
                prepare(client(Flavor.SYNC), server.uri()).call().responseBody().orElseThrow();
        body.readNBytes(4);
        CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS).execute(body::abort);

        assertThatThrownBy(body::read).hasMessageContaining("aborted");
    }

    @Test
    void abortAfterTheEndDoesNotHarmTheNextRequest() throws Exception {
        LocalServer server = server(Flavor.SYNC, ClientTest::ok);
        TestClient client = client(Flavor.SYNC);
        ExecutableHttpRequest first = prepare(client, server.uri());
        first.call().responseBody().orElseThrow().readAllBytes();
        first.abort();

        assertThat(client.get(server.uri()).text()).isEqualTo("ok");
        assertThat(server.accepted()).isOne();
    }

    @Test
    void requestsRunWhileTheLoopIsHeldUp() throws Exception {
        LocalServer server = server(Flavor.SYNC, Call::echo);
        LocalServer other = server(Flavor.SYNC, ClientTest::ok);
        Semaphore held = new Semaphore(0);
        Semaphore free = new Semaphore(0);
        // The log is the only code of the user's that runs on a sync client's loop.
        logs.setFilter(record -> {
            if (record.getMessage().startsWith("Connected to 127.0.0.1:" + other.port())) {
                held.release();
                free.acquireUninterruptibly();
            }
            return true;
        });
        TestClient client = client(Flavor.SYNC, b -> b.numEventLoopThreads(1));
        client.post(server.uri(), Body.of("warm")).bytes();
        client.get(other.uri());
        held.acquire();
        try {
            byte[] bytes = Body.random(3_000_000);
            assertThat(client.post(server.uri(), Body.of(bytes)).bytes()).isEqualTo(bytes);
        } finally {
            free.release();
        }
    }

    @Test
    void expectContinueIsAddedToPutsOnRequest() throws Exception {
        LocalServer server = server(Flavor.SYNC, call -> {
            call.interim(100);
            call.reply("" + call.header("Expect"));
        });
        TestClient client = client(Flavor.SYNC, b -> ((PqHttpClient.Builder) b).expectContinueEnabled(true));
        var put = TestClient.request(SdkHttpMethod.PUT, server.uri());

        assertThat(client.send(put, Body.of("x")).text()).isEqualTo("100-continue");
        assertThat(client.post(server.uri(), Body.of("x")).text()).isEqualTo("null");
        assertThat(client(Flavor.SYNC).send(put, Body.of("x")).text()).isEqualTo("null");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 65_536, 131_071, 131_072, 131_073, 262_144})
    void streamThatIsTooLongFailsEvenIfItCannotSayWhatItHas(int stated) {
        LocalServer server =
                server(Flavor.SYNC, call -> call.reply("" + call.body().readAllBytes().length));
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 0;
            }
        };
        ExecutableHttpRequest call = client(Flavor.SYNC)
                .sync()
                .prepareRequest(HttpExecuteRequest.builder()
                        .request(TestClient.request(SdkHttpMethod.PUT, server.uri())
                                .putHeader("Content-Length", "" + stated)
                                .build())
                        .contentStreamProvider(() -> endless)
                        .build());

        assertThatThrownBy(call::call).hasMessageContaining("longer than its stated length");
    }
}
