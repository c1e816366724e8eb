package io.pqhttp.compare;

import static io.pqhttp.compare.Trial.FAILS;
import static io.pqhttp.compare.Trial.WORKS;

import io.pqhttp.compare.Client.Maker;
import io.pqhttp.support.Body;
import io.pqhttp.support.Pending;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.Http1Call;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import software.amazon.awssdk.http.SdkHttpMethod;

/** Responses as servers write them, well and badly. Each has the body "ok". */
final class Responses {
    private static final String OK = "HTTP/1.1 200 OK\r\n";
    private static final String COUNTED = "Content-Length: 2\r\n\r\nok";
    private static final String CHUNKED = "Transfer-Encoding: chunked\r\n\r\n";

    private Responses() {}

    static List<Scenario> syntax() {
        return List.of(
                field("A response header with a space in its name", "x-amz-meta-my key", "v", WORKS)
                        .but(FAILS, Client.NETTY_HTTP2),
                field("A response header with brackets or a slash in its name", "x-amz-meta-a/b[0]", "v", WORKS)
                        .but(FAILS, Maker.NETTY),
                field("A response header with an empty value", "x-amz-meta-a", "", WORKS),
                field("A response header of 30 KB", "x-amz-meta-a", "v".repeat(30_000), WORKS)
                        .but(FAILS, Maker.NETTY, Maker.APACHE),
                field("A response header with a tab in its value", "x-amz-meta-a", "a\tb", WORKS),
                field("A response header with a control character in its value", "x-amz-meta-a", "a\u0001b", WORKS)
                        .but(FAILS, Maker.NETTY),
                field("A response header whose value ends with a space", "x-amz-meta-a", "v ", WORKS),
                field("A gzip Content-Encoding, which is the caller's to undo", "Content-Encoding", "gzip", WORKS),
                wire(
                                "A response header with a letter beyond ASCII in its name",
                                OK + "x-amz-meta-caf\u00c3\u00a9: v\r\n" + COUNTED,
                                WORKS)
                        .but("Succeeds with the wrong body", Maker.NETTY),
                wire("A response header with a space before its colon", OK + "A : v\r\n" + COUNTED, WORKS)
                        .but(FAILS, Maker.APACHE),
                wire("A folded response header", OK + "A: b\r\n c\r\n" + COUNTED, WORKS),
                wire("A response header with no colon", OK + "nonsense\r\n" + COUNTED, FAILS)
                        .but("Succeeds with the wrong body", Maker.NETTY),
                wire("A head whose lines end in a bare line feed", "HTTP/1.1 200 OK\nContent-Length: 2\n\nok", WORKS)
                        .but("Status 999", Maker.NETTY),
                wire("A status line with no reason", "HTTP/1.1 200\r\n" + COUNTED, WORKS),
                wire("An empty line before the status line", "\r\n" + OK + COUNTED, WORKS),
                wire("An HTTP/1.0 body that runs to the close", "HTTP/1.0 200 OK\r\n\r\nok", WORKS),
                wire("The same Content-Length twice", OK + "Content-Length: 2\r\n" + COUNTED, WORKS)
                        .but(FAILS, Maker.NETTY, Maker.APACHE),
                wire("Two Content-Lengths that differ", OK + "Content-Length: 1\r\n" + COUNTED, FAILS),
                wire(
                                "Content-Length beside Transfer-Encoding",
                                OK + "Content-Length: 2\r\n" + CHUNKED + "2\r\nok\r\n0\r\n\r\n",
                                FAILS)
                        .but(WORKS, Maker.APACHE),
                wire("Chunk extensions and trailers", OK + CHUNKED + "2;a=b\r\nok\r\n0\r\nA: b\r\n\r\n", WORKS),
                wire("A chunk size padded with a space", OK + CHUNKED + "02 \r\nok\r\n0\r\n\r\n", WORKS)
                        .but("Succeeds with the wrong body", Maker.NETTY),
                wire("A chunked body with no last chunk", OK + CHUNKED + "2\r\nok\r\n", FAILS)
                        .but(WORKS, Maker.NETTY));
    }

    static List<Scenario> meanings() {
        return List.of(
                answer("A body that ends short of its Content-Length", FAILS, call -> {
                    call.respond(200, 3);
                    call.write("ok".getBytes(StandardCharsets.UTF_8));
                    if (call instanceof Http1Call) {
                        call.connection().interrupt();
                    }
                }),
                answer("A 100 that nobody asked for", WORKS, call -> interim(call, 100))
                        .but("Status 100", Maker.NETTY),
                answer("A 103 ahead of the response", WORKS, call -> interim(call, 103))
                        .but("Status 103", Maker.NETTY),
                answer("A redirect", "Status 307", call -> call.reply(307, new byte[0], "Location", "/elsewhere")),
                answer("A status of 599", "Status 599", call -> call.reply(599, new byte[0])),
                new Scenario("A 304 with the Content-Length of what it leaves out", Client.TCP, "Status 304", trial -> {
                    Pending call = trial.get(
                            trial.server(served -> served.respond(304, 100)).uri());
                    return trial.attempt(() -> "Status " + call.head().statusCode() + call.text());
                }),
                value("A response header in Latin-1", "caf\u00e9", "Is read as Latin-1"),
                value("A response header in UTF-8", "caf\u00c3\u00a9", "Is read as UTF-8")
                        .but("Is read as Latin-1", Maker.NETTY, Maker.APACHE),
                new Scenario("A request header beyond ASCII", Client.HTTP1, "Goes out as UTF-8", trial -> {
                            // The server decodes UTF-8.
                            URI uri = trial.server(call -> call.reply(call.header("A")))
                                    .uri();
                            return trial.expect(
                                                    "caf\u00e9",
                                                    trial.send(SdkHttpMethod.GET, uri, Body.of(""), "A", "caf\u00e9"))
                                            .equals(WORKS)
                                    ? "Goes out as UTF-8"
                                    : "Does not go out as UTF-8";
                        })
                        .but("Does not go out as UTF-8", Maker.NETTY, Maker.APACHE),
                new Scenario(
                                "A path with dot segments, doubled slashes and escapes",
                                Client.EVERY_PROTOCOL,
                                "Is sent as given",
                                trial -> {
                                    String path = "/a/../b//c%2Fd%20e+f/.";
                                    URI uri = trial.server(call -> call.reply(call.target()))
                                            .uri();
                                    return trial.get(URI.create(uri + path))
                                                    .text()
                                                    .equals(path)
                                            ? "Is sent as given"
                                            : "Is rewritten";
                                })
                        .but("Is rewritten", Maker.APACHE),
                new Scenario("A request with no Host", Client.EVERY_MAKER, "Gets one with the port", trial -> {
                            URI uri = trial.server(call -> call.reply("" + call.header(":authority")))
                                    .uri();
                            String host = trial.send(
                                            TestClient.request(SdkHttpMethod.GET, uri)
                                                    .build(),
                                            Body.of(""))
                                    .text();
                            return host.equals(uri.getAuthority())
                                    ? "Gets one with the port"
                                    : host.replace(uri.getHost(), "Gets one without the port");
                        })
                        .but("Gets one without the port", Maker.CRT));
    }

    private static void interim(Call call, int status) throws IOException {
        call.interim(status);
        call.reply("ok");
    }

    private static Scenario answer(String name, String outcome, Call.Handler handler) {
        return new Scenario(
                name,
                Client.EVERY_PROTOCOL,
                outcome,
                trial -> trial.works(trial.server(handler).uri()));
    }

    /** Not in HTTP/3, whose gateway would mend or refuse the field itself. */
    private static Scenario field(String name, String field, String value, String outcome) {
        return new Scenario(name, Client.TCP, outcome, trial -> {
            trial.settings.set("readTimeout", Duration.ofSeconds(8));
            return trial.works(
                    trial.server(call -> call.reply("ok", field, value)).uri());
        });
    }

    /** The server writes each character as one byte, and closes. */
    private static Scenario wire(String name, String response, String outcome) {
        return new Scenario(
                name,
                Client.HTTP1,
                outcome,
                trial -> trial.works(trial.rawServer(connection -> {
                            connection.readHead();
                            connection.write(response);
                        })
                        .uri()));
    }

    private static Scenario value(String name, String bytes, String outcome) {
        return new Scenario(name, Client.EVERY_PROTOCOL, outcome, trial -> {
            URI uri = trial.server(call -> call.reply("ok", "A", bytes)).uri();
            String read = trial.get(uri).head().firstMatchingHeader("A").orElseThrow();
            return read.equals(bytes) ? "Is read as Latin-1" : read.equals("caf\u00e9") ? "Is read as UTF-8" : read;
        });
    }
}
