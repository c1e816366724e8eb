package io.pqhttp.compare;

import static io.pqhttp.compare.Trial.FAILS;
import static io.pqhttp.compare.Trial.WORKS;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.child.Get;
import io.pqhttp.compare.Client.Maker;
import io.pqhttp.support.Pending;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.Http2Call;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import software.amazon.awssdk.http.SdkHttpClient;

/** The pool's limits, timeouts, buffers, and calls that the caller gives up. */
final class Limits {
    private static final String RETRIED = "An IOException";
    private static final Set<Client> CRT = EnumSet.of(Client.PQ_ASYNC, Client.CRT);

    private Limits() {}

    static List<Scenario> waits() {
        return List.of(
                new Scenario(
                                "A server that is silent for 35 s, with the default timeouts",
                                CRT,
                                FAILS,
                                trial -> trial.works(trial.server(call -> {
                                            Thread.sleep(35_000);
                                            call.reply("ok");
                                        })
                                        .uri()))
                        .but(WORKS, Maker.CRT),
                new Scenario("The limit on connections", Client.EVERY_MAKER, "Is for each origin", trial -> {
                            holdTheOnlySlot(trial);
                            return trial.works(trial.server(call -> call.reply("ok"))
                                                    .uri())
                                            .equals(WORKS)
                                    ? "Is for each origin"
                                    : "Is for all origins together";
                        })
                        .but("Is for all origins together", Maker.APACHE),
                new Scenario(
                                "The failure at connectionAcquisitionTimeout",
                                Client.EVERY_MAKER,
                                RETRIED,
                                trial -> kindOfFailure(trial, holdTheOnlySlot(trial)))
                        .but("Not an IOException", Maker.NETTY),
                new Scenario("The failure past maxPendingConnectionAcquires", Client.ASYNC_HTTP1, RETRIED, trial -> {
                            trial.settings.set("maxPendingConnectionAcquires", 1);
                            URI uri = holdTheOnlySlot(trial);
                            trial.get(uri);
                            return kindOfFailure(trial, uri);
                        })
                        .but("Not an IOException", Maker.NETTY),
                new Scenario("The failure at the read timeout", Client.EVERY_PROTOCOL, RETRIED, trial -> {
                    trial.settings.set("readTimeout", Trial.TIMEOUT);
                    return kindOfFailure(trial, trial.server(Call::awaitCancel).uri());
                }),
                new Scenario(
                        "The failure at a closed port",
                        Client.EVERY_PROTOCOL,
                        RETRIED,
                        trial -> kindOfFailure(
                                trial,
                                URI.create("https://127.0.0.1:"
                                        + trial.closing(unlistening()).getLocalPort()))));
    }

    static List<Scenario> readers() {
        return List.of(
                new Scenario(
                                "A reader that pauses for longer than the read timeout",
                                Client.EVERY_PROTOCOL,
                                WORKS,
                                trial -> {
                                    trial.settings.set("readTimeout", Trial.TIMEOUT);
                                    return pausedReader(trial);
                                })
                        .but(FAILS, Maker.NETTY),
                new Scenario("A reader that pauses, under a connectionHealthConfiguration", CRT, WORKS, trial -> {
                            trial.settings.configure(
                                    "connectionHealthConfiguration",
                                    part -> part.set("minimumThroughputInBps", 1000L)
                                            .set("minimumThroughputTimeout", Trial.TIMEOUT));
                            return pausedReader(trial);
                        })
                        .but(FAILS, Maker.CRT),
                new Scenario(
                                "The default of readBufferSizeInBytes",
                                EnumSet.of(Client.PQ_HTTP2, Client.CRT_HTTP2),
                                "1 MiB",
                                trial -> trial.get(trial.server(call ->
                                                        call.reply((((Http2Call) call)
                                                                                .peer()
                                                                                .initialWindow()
                                                                        >> 20) + " MiB"))
                                                .uri())
                                        .text())
                        .but("16 MiB", Maker.CRT),
                new Scenario(
                                "Closing a body long before its end",
                                Client.SYNC,
                                "Closes the connection",
                                Limits::closedEarly)
                        .but("Reads the rest", Maker.APACHE),
                new Scenario(
                                "An interrupt while a call waits for its response",
                                Client.SYNC,
                                "Ends the call",
                                Limits::interrupted)
                        .but("Is not seen", Maker.APACHE),
                new Scenario("A call after one that was cancelled", Client.EVERY_PROTOCOL, WORKS, trial -> {
                    trial.settings.set("maxConcurrency", 1);
                    CountDownLatch arrived = new CountDownLatch(1);
                    URI uri = trial.server(call -> {
                                if (call.target().equals("/silent")) {
                                    arrived.countDown();
                                    call.awaitCancel();
                                }
                                call.reply("ok");
                            })
                            .uri();
                    Pending cancelled = trial.get(uri.resolve("/silent"));
                    arrived.await();
                    cancelled.cancel();
                    return trial.works(uri);
                }));
    }

    /** Keeps its port from every other trial. */
    private static Socket unlistening() throws IOException {
        Socket socket = new Socket();
        socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        return socket;
    }

    /** Starts a response, and never ends it. */
    static void hold(Call call) throws Exception {
        call.respond(200, -1);
        call.write(new byte[1]);
        call.awaitCancel();
    }

    private static URI holdTheOnlySlot(Trial trial) throws IOException {
        trial.settings.set("maxConcurrency", 1).set("connectionAcquisitionTimeout", Duration.ofSeconds(4));
        URI uri = trial.server(Limits::hold).uri();
        trial.get(uri).head();
        return uri;
    }

    /** The SDK retries a failure that is an IOException or has one as a cause. */
    private static String kindOfFailure(Trial trial, URI uri) {
        assertThat(trial.attempt(() -> "Status " + trial.get(uri).head().statusCode()))
                .isEqualTo(FAILS);
        return trial.failedWith(IOException.class::isInstance) ? RETRIED : "Not an IOException";
    }

    private static void send(Call call, int mebibytes) throws IOException {
        call.respond(200, mebibytes << 20);
        for (int i = 0; i < mebibytes; i++) {
            call.write(new byte[1 << 20]);
        }
    }

    private static String pausedReader(Trial trial) throws Exception {
        InputStream body = trial.get(trial.server(call -> send(call, 32)).uri()).body();
        assertThat(body.read()).isZero();
        Thread.sleep(Trial.TIMEOUT.toMillis() * 5 / 2);
        return trial.attempt(
                () -> body.transferTo(OutputStream.nullOutputStream()) == (32 << 20) - 1 ? WORKS : "Loses bytes");
    }

    private static String closedEarly(Trial trial) throws Exception {
        CompletableFuture<String> outcome = new CompletableFuture<>();
        URI uri = trial.server(call -> {
                    try {
                        call.respond(200, -1);
                        for (int i = 0; i < 100; i++) {
                            call.write(new byte[10_000]);
                            Thread.sleep(30);
                        }
                        outcome.complete("Reads the rest");
                    } finally {
                        outcome.complete("Closes the connection");
                    }
                })
                .uri();
        trial.get(uri).body().close();
        return outcome.get();
    }

    private static String interrupted(Trial trial) throws Exception {
        CountDownLatch arrived = new CountDownLatch(1);
        URI uri = trial.server(call -> {
                    arrived.countDown();
                    call.awaitCancel();
                })
                .uri();
        SdkHttpClient client = (SdkHttpClient) trial.built();
        CompletableFuture<String> outcome = new CompletableFuture<>();
        Future<?> caller =
                trial.threads.submit(() -> outcome.complete(trial.attempt(() -> Get.text(client, uri.toString()))));
        arrived.await();
        caller.cancel(true);
        return trial.unlessItHangs(outcome::get).replace(FAILS, "Ends the call").replace(Trial.HANGS, "Is not seen");
    }
}
