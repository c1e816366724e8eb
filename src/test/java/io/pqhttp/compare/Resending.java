package io.pqhttp.compare;

import static io.pqhttp.compare.Trial.WORKS;
import static software.amazon.awssdk.http.SdkHttpMethod.DELETE;
import static software.amazon.awssdk.http.SdkHttpMethod.GET;
import static software.amazon.awssdk.http.SdkHttpMethod.HEAD;
import static software.amazon.awssdk.http.SdkHttpMethod.OPTIONS;
import static software.amazon.awssdk.http.SdkHttpMethod.PATCH;
import static software.amazon.awssdk.http.SdkHttpMethod.POST;
import static software.amazon.awssdk.http.SdkHttpMethod.PUT;

import io.pqhttp.compare.Client.Maker;
import io.pqhttp.support.Body;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.Http2Call;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.ServerConnection;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import software.amazon.awssdk.http.SdkHttpMethod;

/** Which requests a client sends again by itself, and which connections it uses again. */
final class Resending {
    private static final String ONCE = "Is sent once";

    private Resending() {}

    static List<Scenario> all() {
        Call.Handler drop = call -> call.connection().interrupt();
        return List.of(
                new Scenario(
                                "A GET, HEAD or OPTIONS whose reused connection drops unanswered",
                                Client.TCP,
                                "Is sent once more",
                                trial -> sent(trial, drop, GET, HEAD, OPTIONS))
                        .but("Is sent once", Maker.NETTY, Maker.APACHE),
                new Scenario(
                        "A PUT, DELETE, POST or PATCH whose reused connection drops unanswered",
                        Client.EVERY_PROTOCOL,
                        ONCE,
                        trial -> sent(trial, drop, PUT, DELETE, POST, PATCH)),
                new Scenario(
                        "A PUT or DELETE whose reused connection is reset",
                        Client.EVERY_PROTOCOL,
                        ONCE,
                        trial ->
                                sent(trial, call -> call.connection().end(ServerConnection.Ending.RESET), PUT, DELETE)),
                new Scenario(
                        "A PUT or DELETE whose stream is reset",
                        Client.MULTIPLEXED,
                        ONCE,
                        trial -> sent(trial, call -> ((Http2Call) call).reset(Http2Call.INTERNAL_ERROR), PUT, DELETE)),
                new Scenario(
                        "A PUT or DELETE that a GOAWAY counts as taken",
                        Client.HTTP2,
                        ONCE,
                        trial -> sent(
                                trial,
                                call -> {
                                    ((Http2Call) call).peer().goAway(((Http2Call) call).id());
                                    call.connection().interrupt();
                                },
                                PUT,
                                DELETE)),
                new Scenario(
                                "A stream that the server refuses unprocessed",
                                Client.HTTP2,
                                "Is sent once more",
                                trial -> sent(trial, call -> ((Http2Call) call).reset(Http2Call.REFUSED_STREAM), PUT))
                        .but("Is sent once", Maker.NETTY),
                new Scenario(
                        "A PUT after the server has closed the idle connection",
                        Client.EVERY_PROTOCOL,
                        WORKS,
                        Resending::afterAnIdleClose),
                new Scenario(
                        "A call after a 500",
                        Client.EVERY_PROTOCOL,
                        "Uses the same connection",
                        trial -> secondCall(trial, 0, 500)),
                new Scenario(
                        "A call after Connection: close",
                        Client.HTTP1,
                        "Uses a new connection",
                        trial -> secondCall(trial, 0, 200, "Connection", "close")),
                new Scenario(
                                "A call after the server's Keep-Alive: timeout has passed",
                                Client.HTTP1,
                                "Uses a new connection",
                                trial -> secondCall(trial, 3000, 200, "Keep-Alive", "timeout=2, max=100"))
                        .but("Uses the same connection", Maker.NETTY),
                new Scenario(
                        "A call within the server's Keep-Alive: timeout",
                        Client.HTTP1,
                        "Uses the same connection",
                        trial -> secondCall(trial, 0, 200, "Keep-Alive", "timeout=30")),
                new Scenario(
                        "A call after a Keep-Alive that cannot be read",
                        Client.HTTP1,
                        "Uses the same connection",
                        trial -> secondCall(trial, 0, 200, "Keep-Alive", "timeout=soon")));
    }

    /**
     * For each method: a call that opens a connection, and then one that the server reads whole and treats so, once.
     */
    private static String sent(Trial trial, Call.Handler treatment, SdkHttpMethod... methods) throws Exception {
        AtomicInteger times = new AtomicInteger();
        URI uri = trial.server(call -> {
                    call.body().readAllBytes();
                    if (call.target().equals("/counted") && times.incrementAndGet() == 1) {
                        treatment.handle(call);
                    } else {
                        call.reply(call.method().equals("HEAD") ? "" : "ok");
                    }
                })
                .uri();
        Set<String> outcomes = new TreeSet<>();
        for (SdkHttpMethod method : methods) {
            times.set(0);
            trial.warmUp(uri);
            Body body = Body.of(Set.of(PUT, POST, PATCH).contains(method) ? "body" : "");
            String outcome =
                    trial.attempt(trial.send(method, uri.resolve("/counted"), body, "If-None-Match", "*")::text);
            boolean failed = outcome.equals(Trial.FAILS);
            outcomes.add(
                    failed && times.get() == 1
                            ? ONCE
                            : !failed && times.get() == 2
                                    ? "Is sent once more"
                                    : method + " sent " + times + " times: " + outcome);
            // The client gets a moment to see that the connection has gone.
            Thread.sleep(300);
        }
        return String.join(", or ", outcomes);
    }

    private static String afterAnIdleClose(Trial trial) throws Exception {
        CompletableFuture<ServerConnection> first = new CompletableFuture<>();
        LocalServer server = trial.server(call -> {
            first.complete(call.connection());
            call.reply("ok");
        });
        trial.warmUp(server.uri());
        first.get().interrupt();
        Thread.sleep(3000);
        return trial.expect("ok", trial.send(PUT, server.uri(), Body.of("body")));
    }

    private static String secondCall(Trial trial, long pauseMillis, int status, String... fields) throws Exception {
        LocalServer server = trial.server(call -> call.reply(status, new byte[1], fields));
        trial.get(server.uri()).bytes();
        // Netty frees a connection a little after its response's end.
        Thread.sleep(500 + pauseMillis);
        trial.get(server.uri()).bytes();
        return server.accepted() == 1 ? "Uses the same connection" : "Uses a new connection";
    }
}
