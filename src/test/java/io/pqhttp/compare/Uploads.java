package io.pqhttp.compare;

import static io.pqhttp.compare.Trial.FAILS;
import static io.pqhttp.compare.Trial.WORKS;
import static software.amazon.awssdk.http.SdkHttpMethod.PUT;

import io.pqhttp.compare.Client.Maker;
import io.pqhttp.support.Body;
import io.pqhttp.support.Pending;
import io.pqhttp.support.Pipe;
import io.pqhttp.testing.BulkInputStream;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.Http2Call;
import io.pqhttp.testing.ServerConnection;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Request bodies: success means that the server got all of one, or said that it wanted no more. */
final class Uploads {
    /** More than the sockets' buffers hold. */
    private static final long LARGE = 64 << 20;

    private static final String WHOLE = "All of it arrives";
    private static final String PART = "Succeeds, with a part sent";

    private Uploads() {}

    static List<Scenario> earlyAnswers() {
        return List.of(
                new Scenario(
                                "A whole 200 ahead of an upload, which the server goes on reading",
                                Client.with(Client.EVERY_PROTOCOL, Client.CRT),
                                WHOLE,
                                trial -> answeredFirst(trial, zeroes(LARGE)))
                        .but("Succeeds, with a part sent", Client.NETTY_HTTP2),
                new Scenario(
                                "A whole 200 ahead of an upload of unknown length",
                                Client.EVERY_PROTOCOL,
                                WHOLE,
                                trial -> answeredFirst(trial, zeroes(LARGE / 4).claiming(-1)))
                        .but("Succeeds, with a part sent", Client.NETTY_HTTP2),
                new Scenario(
                        "The head of a 200 ahead of an upload, and its body afterwards",
                        Client.EVERY_PROTOCOL,
                        WORKS,
                        trial -> upload(trial, "" + LARGE / 4, zeroes(LARGE / 4), call -> {
                            call.respond(200, -1);
                            call.write(Long.toString(count(call)).getBytes(StandardCharsets.UTF_8));
                        })),
                new Scenario(
                                "A whole 200 ahead of an upload, and then a close",
                                Client.TCP,
                                FAILS,
                                trial -> cutShort(trial, call -> {
                                    answer(call, 200);
                                    Thread.sleep(500);
                                    call.connection().end(ServerConnection.Ending.CLOSE_NOTIFY);
                                }))
                        .but("Succeeds, with a part sent", Client.NETTY_HTTP2),
                new Scenario(
                        "A whole 200 with Connection: close ahead of an upload, and then a close",
                        Client.HTTP1,
                        FAILS,
                        trial -> cutShort(trial, call -> {
                            answer(call, 200, "Connection", "close");
                            Thread.sleep(500);
                            call.connection().end(ServerConnection.Ending.CLOSE_NOTIFY);
                        })),
                new Scenario(
                                "A whole 200 ahead of an upload, and then RST_STREAM with an error",
                                Client.HTTP2,
                                FAILS,
                                trial -> cutShort(trial, call -> answerAndReset(call, Http2Call.INTERNAL_ERROR)))
                        .but("Succeeds, with a part sent", Maker.NETTY),
                new Scenario(
                        "A whole 200 ahead of an upload, and then word that no more is wanted",
                        Client.MULTIPLEXED,
                        PART,
                        trial -> cutShort(trial, call -> answerAndReset(call, Http2Call.NO_ERROR))),
                new Scenario(
                                "A whole 200 ahead of an upload, which the server stops reading",
                                Client.TCP,
                                FAILS,
                                trial -> stalled(trial, call -> answer(call, 200)))
                        .but("Succeeds, with a part sent", Client.NETTY_HTTP2)
                        .but("Hangs", Maker.APACHE),
                new Scenario(
                                "A 403 ahead of an upload, which the server stops reading",
                                Client.without(Client.EVERY_PROTOCOL, Client.NETTY),
                                "Status 403",
                                trial -> stalled(trial, call -> answer(call, 403)))
                        .but("Hangs", Maker.APACHE),
                new Scenario(
                                "An upload that the server stops reading",
                                Client.EVERY_PROTOCOL,
                                FAILS,
                                trial -> stalled(trial, call -> {}))
                        .but("Hangs", Maker.APACHE),
                // In HTTP/1.1 the Netty client's outcome differs from run to run.
                new Scenario(
                                "A whole 200 ahead of an upload whose source then fails",
                                Client.without(Client.EVERY_PROTOCOL, Client.NETTY),
                                FAILS,
                                Uploads::sourceFailsAfterTheAnswer)
                        .but("Succeeds, with a part sent", Client.NETTY_HTTP2));
    }

    static List<Scenario> bodies() {
        return List.of(
                new Scenario(
                        "A reset during an upload",
                        Client.EVERY_PROTOCOL,
                        "Fails, and not by a timeout",
                        Uploads::resetMidway),
                new Scenario(
                        "Ten counted bytes from a source that stays open",
                        Client.with(Client.EVERY_PROTOCOL, Client.CRT_SYNC),
                        WORKS,
                        trial -> {
                            Pipe pipe = new Pipe();
                            pipe.feed("0123456789");
                            return trial.unlessItHangs(() -> upload(
                                    trial, "0123456789", Body.streaming(pipe).claiming(10), Call::echo));
                        }),
                new Scenario(
                                "A request body longer than its stated length",
                                Client.with(Client.EVERY_MAKER, Client.PQ_HTTP2, Client.PQ_HTTP3),
                                FAILS,
                                trial -> upload(
                                                trial,
                                                "01234",
                                                Body.of("0123456789").claiming(5),
                                                Call::echo)
                                        .replace(WORKS, "Is cut to fit"))
                        .but("Is cut to fit", Maker.NETTY, Maker.APACHE),
                new Scenario("A request body shorter than its stated length", Client.EVERY_PROTOCOL, FAILS, trial -> {
                    trial.settings.set("readTimeout", Trial.TIMEOUT);
                    return upload(trial, "01234", Body.of("01234").claiming(10), Call::echo);
                }),
                new Scenario(
                                "Expect: 100-continue, to a server that says to go on",
                                Client.EVERY_PROTOCOL,
                                WORKS,
                                trial -> expecting(trial, call -> {
                                    call.interim(100);
                                    call.echo();
                                }))
                        .but(FAILS, Client.NETTY_HTTP2),
                new Scenario(
                                "Expect: 100-continue, to a server that waits for the body",
                                Client.EVERY_PROTOCOL,
                                WORKS,
                                trial -> expecting(trial, Call::echo))
                        .but(FAILS, Maker.NETTY),
                new Scenario(
                        "Expect: 100-continue, to a server that refuses",
                        Client.EVERY_PROTOCOL,
                        "Status 403",
                        trial -> expecting(trial, call -> answer(call, 403))),
                new Scenario(
                        "A PUT without expectContinueEnabled",
                        Client.SYNC,
                        "Has no Expect",
                        trial -> upload(trial, "null", Body.of("body"), call -> call.reply("" + call.header("Expect")))
                                .replace(WORKS, "Has no Expect")));
    }

    static Body zeroes(long size) {
        return new Body(
                size,
                () -> new BulkInputStream() {
                    private long left = size;

                    @Override
                    public int read(byte[] target, int offset, int length) {
                        int count = (int) Math.min(length, left);
                        left -= count;
                        return count == 0 ? -1 : count;
                    }
                },
                true);
    }

    private static long count(Call call) throws IOException {
        return call.body().transferTo(OutputStream.nullOutputStream());
    }

    private static void answer(Call call, int status, String... fields) throws IOException {
        call.respond(status, 0, fields);
        call.end();
    }

    private static void answerAndReset(Call call, int code) throws IOException {
        answer(call, 200);
        ((Http2Call) call).reset(code);
    }

    private static String upload(Trial trial, String reply, Body body, Call.Handler handler) throws Exception {
        return trial.expect(reply, trial.send(PUT, trial.server(handler).uri(), body));
    }

    private static String cutShort(Trial trial, Call.Handler handler) throws Exception {
        return upload(trial, "", zeroes(LARGE), handler).replace(WORKS, PART);
    }

    /** The server sends a whole 200, and then reads. In HTTP/3 the gateway sends it, and renames the request. */
    private static URI answeringFirst(Trial trial, CompletableFuture<Void> started, CompletableFuture<Long> received)
            throws IOException {
        return trial.server(call -> {
                    if (!call.target().equals("/answered")) {
                        answer(call, 200);
                    }
                    started.complete(null);
                    try {
                        received.complete(count(call));
                    } finally {
                        received.complete(-1L);
                    }
                })
                .uri()
                .resolve("/answer-first");
    }

    private static String answeredFirst(Trial trial, Body body) throws Exception {
        CompletableFuture<Long> received = new CompletableFuture<>();
        String outcome =
                trial.expect("", trial.send(PUT, answeringFirst(trial, new CompletableFuture<>(), received), body));
        long size = body.source().get().transferTo(OutputStream.nullOutputStream());
        return outcome.replace(
                WORKS, received.completeOnTimeout(-1L, 15, TimeUnit.SECONDS).get() == size ? WHOLE : PART);
    }

    private static String sourceFailsAfterTheAnswer(Trial trial) throws Exception {
        CompletableFuture<Void> started = new CompletableFuture<>();
        Pipe source = new Pipe();
        source.feed(ByteBuffer.allocate(50_000));
        Pending call = trial.send(
                PUT,
                answeringFirst(trial, started, new CompletableFuture<>()),
                Body.streaming(source).claiming(100_000));
        started.get();
        Thread.sleep(1000);
        source.fail(new IOException("The disk failed"));
        return trial.expect("", call).replace(WORKS, PART);
    }

    private static String stalled(Trial trial, Call.Handler first) throws Exception {
        trial.settings.set("readTimeout", Trial.TIMEOUT);
        if (trial.settings.has("writeTimeout")) {
            trial.settings.set("writeTimeout", Trial.TIMEOUT);
        }
        return trial.unlessItHangs(() -> cutShort(trial, call -> {
            first.handle(call);
            Thread.sleep(60_000);
        }));
    }

    private static String resetMidway(Trial trial) throws Exception {
        String outcome = cutShort(trial, call -> {
            call.body().readNBytes(1 << 20);
            call.connection().end(ServerConnection.Ending.RESET);
        });
        boolean timedOut =
                trial.failedWith(failure -> failure.getClass().getName().contains("Timeout"));
        return outcome + (timedOut ? " by a timeout" : ", and not by a timeout");
    }

    private static String expecting(Trial trial, Call.Handler handler) throws Exception {
        trial.settings.set("readTimeout", Duration.ofSeconds(8));
        return trial.expect(
                "body", trial.send(PUT, trial.server(handler).uri(), Body.of("body"), "Expect", "100-continue"));
    }
}
