package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.internal.exchange.Fields;
import io.pqhttp.support.Await;
import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EveryClient;
import io.pqhttp.support.EveryFlavor;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Pending;
import io.pqhttp.support.Pipe;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.ServerConnection;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.http.SdkHttpFullRequest;
import software.amazon.awssdk.http.SdkHttpMethod;

/** Requests and responses as a user sees them, in every client and protocol. */
class ExchangeTest extends ClientTest {
    private static final long FAR_TOO_MUCH = 64 << 20;

    @EveryFlavor
    void sendsTheRequestAsGivenAndReturnsTheResponse(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, call -> {
            String seen =
                    String.join(" ", call.method(), call.target(), call.header(":authority"), call.header("X-Many"));
            call.reply(418, seen.getBytes(StandardCharsets.UTF_8), "X-Reply", "one", "X-Reply", "two");
        });
        Pending pending = client(flavor)
                .send(
                        TestClient.request(SdkHttpMethod.DELETE, server.uri())
                                .encodedPath("/a//../b%2Fc")
                                .putRawQueryParameter("k y", "v&l")
                                .putHeader("X-Many", List.of("1", "2")),
                        Body.of(""));

        assertThat(pending.text()).isEqualTo("DELETE /a//../b%2Fc?k%20y=v%26l 127.0.0.1:" + server.port() + " 1,2");
        assertThat(pending.head().statusCode()).isEqualTo(418);
        assertThat(pending.head().matchingHeaders("x-reply")).containsExactly("one", "two");
    }

    @EveryClient
    void keepsTheSignersHostHeader(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, call -> call.reply(call.header(":authority") + call.target()));
        var request = TestClient.request(SdkHttpMethod.GET, server.uri()).putHeader("host", "signed.example:8443");

        assertThat(client(flavor).send(request, Body.of("")).text()).isEqualTo("signed.example:8443/");
    }

    @EveryFlavor
    void bodiesOfEverySizeArriveWholeOnOneConnection(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, call -> {
            byte[] body = call.body().readAllBytes();
            call.respond(200, call.header("Content-Length") == null ? -1 : body.length);
            call.write(body);
        });
        TestClient client = client(flavor);
        for (int size : new int[] {0, 1, 16_383, 16_384, 16_385, 65_536, 131_071, 131_072, 131_073, 5_000_000}) {
            byte[] bytes = Body.random(size);
            assertThat(client.post(server.uri(), Body.of(bytes)).bytes()).isEqualTo(bytes);
            assertThat(client.post(server.uri(), Body.of(bytes).claiming(-1)).bytes())
                    .isEqualTo(bytes);
        }
        assertThat(server.accepted()).isOne();
    }

    @EveryClient
    void headAndNoContentHaveNoBodyAndKeepTheConnection(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, call -> call.respond(call.method().equals("HEAD") ? 200 : 304, 1234));
        TestClient client = client(flavor);

        Pending head = client.send(TestClient.request(SdkHttpMethod.HEAD, server.uri()), Body.of(""));
        assertThat(head.bytes()).isEmpty();
        assertThat(head.head().firstMatchingHeader("Content-Length")).contains("1234");
        assertThat(client.get(server.uri()).bytes()).isEmpty();
        assertThat(server.accepted()).isOne();
    }

    @EveryClient
    void serverErrorsAndRedirectsAreJustResponses(Flavor flavor) throws Exception {
        LocalServer server = server(
                flavor,
                call -> call.reply(Integer.parseInt(call.target().substring(1)), new byte[3], "Location", "/200"));
        TestClient client = client(flavor);
        for (int status : new int[] {503, 301, 500}) {
            Pending pending = client.get(server.uri().resolve("/" + status));
            assertThat(pending.bytes()).hasSize(3);
            assertThat(pending.head().statusCode()).isEqualTo(status);
        }
        assertThat(server.accepted()).isOne();
    }

    @EveryFlavor
    void readerThatPausesHoldsTheServerBackAndOutlastsTheReadTimeout(Flavor flavor) throws Exception {
        AtomicLong written = new AtomicLong();
        byte[] piece = Body.random(1 << 16);
        LocalServer server = server(flavor, call -> {
            call.respond(200, 2 * FAR_TOO_MUCH);
            while (written.get() < 2 * FAR_TOO_MUCH) {
                call.write(piece);
                written.addAndGet(piece.length);
            }
        });
        InputStream body =
                client(flavor, b -> b.readTimeout(PATIENT)).get(server.uri()).body();
        assertThat(body.read()).isEqualTo(piece[0] & 0xff);

        assertThat(Await.standstill(written::get, FAR_TOO_MUCH)).isLessThan(FAR_TOO_MUCH);
        Thread.sleep(PATIENT.toMillis());
        assertThat(body.transferTo(OutputStream.nullOutputStream())).isEqualTo(2 * FAR_TOO_MUCH - 1);
    }

    @EveryFlavor
    void serverThatDoesNotReadHoldsTheSourceBack(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, call -> new CountDownLatch(1).await(30, TimeUnit.SECONDS));
        AtomicLong taken = new AtomicLong();
        client(flavor).post(server.uri(), Body.endless(taken));

        assertThat(Await.standstill(taken::get, FAR_TOO_MUCH)).isLessThan(FAR_TOO_MUCH);
    }

    @EveryFlavor
    void refusalDuringAnUploadIsDelivered(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, call -> {
            call.body().readNBytes(100_000);
            call.reply(413, "too large".getBytes(StandardCharsets.UTF_8));
            if (!flavor.isMultiplexed()) {
                call.connection().end(ServerConnection.Ending.RESET);
            }
        });
        Pending pending = client(flavor).post(server.uri(), Body.endless(new AtomicLong()));

        assertThat(pending.text()).isEqualTo("too large");
        assertThat(pending.head().statusCode()).isEqualTo(413);
    }

    @EveryClient
    void responseThatStreamsBesideALargeUploadCompletes(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, ExchangeTest::echoAsItComes);
        byte[] bytes = Body.random(24 << 20);

        assertThat(client(flavor).post(server.uri(), Body.of(bytes)).bytes()).isEqualTo(bytes);
    }

    @ParameterizedTest
    @EnumSource(
            value = Flavor.class,
            names = {"ASYNC", "HTTP2", "HTTP2_PLAIN", "HTTP3"})
    void fullDuplexAnswersEachEventAndMayFallSilent(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, ExchangeTest::echoAsItComes);
        Pipe events = new Pipe();
        InputStream answers = client(flavor, b -> b.writeTimeout(SHORT))
                .sendAsync(TestClient.request(SdkHttpMethod.POST, server.uri()), Body.streaming(events), true)
                .body();
        for (String event : List.of("one", "two")) {
            events.feed(event);
            assertThat(answers.readNBytes(3)).asString().isEqualTo(event);
            Thread.sleep(2 * SHORT.toMillis());
        }
        events.end();
        assertThat(answers.read()).isEqualTo(-1);
    }

    private static void echoAsItComes(Call call) throws IOException {
        call.respond(200, -1);
        byte[] piece = new byte[16_384];
        for (int count = call.body().read(piece);
                count >= 0;
                count = call.body().read(piece)) {
            call.write(piece, 0, count);
        }
    }

    private static SdkHttpFullRequest.Builder expecting(LocalServer server) {
        return TestClient.request(SdkHttpMethod.PUT, server.uri()).putHeader("Expect", "100-continue");
    }

    @EveryClient
    void bodyFollowsContinueAndOnlyTheFinalStatusSurfaces(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, call -> {
            call.interim(103);
            call.interim(100);
            byte[] body = call.body().readAllBytes();
            call.interim(100);
            call.reply(201, body);
        });
        Pending pending = client(flavor).send(expecting(server), Body.of("payload"));

        assertThat(pending.text()).isEqualTo("payload");
        assertThat(pending.head().statusCode()).isEqualTo(201);
    }

    @EveryClient
    void bodyIsSentInTheEndToAServerThatNeverSaysContinue(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, Call::echo);

        assertThat(client(flavor).send(expecting(server), Body.of("payload")).text())
                .isEqualTo("payload");
    }

    @EveryClient
    void refusedExpectationLeavesTheSourceUntouched(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, call -> call.reply(call.method().equals("PUT") ? 403 : 200, new byte[0]));
        AtomicLong taken = new AtomicLong();
        TestClient client = client(flavor);

        Pending refused = client.send(expecting(server), Body.endless(taken).claiming(1000));
        refused.bytes();
        assertThat(refused.head().statusCode()).isEqualTo(403);
        assertThat(taken).hasValue(0);
        assertThat(client.get(server.uri()).head().statusCode()).isEqualTo(200);
        assertThat(server.accepted()).isEqualTo(flavor.isMultiplexed() ? 1 : 2);
    }

    @EveryClient
    void bodyThatDiffersFromItsLengthFailsAndIsNeverTakenAsWhole(Flavor flavor) throws Exception {
        List<Integer> accepted = new CopyOnWriteArrayList<>();
        LocalServer server = server(flavor, call -> {
            accepted.add(call.body().readAllBytes().length);
            ok(call);
        });
        TestClient client = client(flavor);
        for (int stated : new int[] {0, 5, 40_000, 400_000}) {
            var request = TestClient.request(SdkHttpMethod.PUT, server.uri()).putHeader("Content-Length", "" + stated);
            assertThatThrownBy(client.send(request, Body.of(new byte[stated + 1]))::bytes)
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("longer than its stated length of " + stated);
            assertThatThrownBy(
                            client.post(server.uri(), Body.of(new byte[stated]).claiming(stated + 1))::bytes)
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("ended after " + stated + " of its stated " + (stated + 1));
        }
        assertThat(client.post(server.uri(), Body.of("abc")).text()).isEqualTo("ok");
        assertThat(accepted).containsExactly(3);
    }

    @ParameterizedTest
    @EnumSource(
            value = Flavor.class,
            names = {"ASYNC", "HTTP2", "HTTP3"})
    void publisherThatGivesItsLengthAndNeverCompletesDoesNotHang(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, Call::echo);
        Pipe source = new Pipe();
        source.feed("whole");

        assertThat(client(flavor)
                        .post(server.uri(), Body.streaming(source).claiming(5))
                        .text())
                .isEqualTo("whole");
    }

    @EveryClient
    void failureOfTheSourceIsTheRequestsFailure(Flavor flavor) {
        LocalServer server = server(flavor, Call::echo);
        TestClient client = client(flavor);
        for (Exception cause : List.of(new IOException("disk"), new IllegalStateException("bug"))) {
            Pipe source = new Pipe();
            source.feed("start");
            source.fail(cause);
            assertThatThrownBy(client.post(server.uri(), Body.streaming(source))::bytes)
                    .isSameAs(cause);
        }
    }

    @EveryClient
    void textThatWouldBreakOutOfAHeaderOrPathIsRefusedUnsent(Flavor flavor) {
        LocalServer server = server(flavor, ClientTest::ok);
        TestClient client = client(flavor);
        Supplier<SdkHttpFullRequest.Builder> get = () -> TestClient.request(SdkHttpMethod.GET, server.uri());
        for (SdkHttpFullRequest.Builder request : List.of(
                get.get().putHeader("X-A", "secret\r\nX-Evil: 1"),
                get.get().putHeader("X-A", "secret\n"),
                get.get().putHeader("X-A", "secret\0"),
                get.get().putHeader("X-A: 1\r\nX-Evil", "1"),
                get.get().putHeader("", "1"),
                get.get().putHeader("Host", "a\r\nX-Evil: 1"),
                get.get().putHeader("Content-Length", "-1"),
                get.get().putHeader("X-A", "x".repeat(Fields.MAX_REQUEST_BYTES)),
                get.get().encodedPath("/ HTTP/1.1\r\nX-Evil: 1"),
                get.get().host("127.0.0.1\r\nX-Evil: 1"))) {
            assertThatThrownBy(client.send(request, Body.of(""))::head)
                    .isInstanceOf(IllegalArgumentException.class)
                    .message()
                    .doesNotContain("secret", "\n");
        }
        assertThat(server.accepted()).isZero();
    }

    @EveryClient
    void largeHeadersPassBothWaysUpToTheStatedLimit(Flavor flavor) throws Exception {
        String large = "x".repeat(55_000);
        LocalServer server = server(flavor, call -> {
            String[] fields = new String[call.target().equals("/over") ? 10 : 8];
            Arrays.setAll(fields, i -> i % 2 == 0 ? "x-" + i : call.header("x-b"));
            call.reply("ok", fields);
        });
        TestClient client = client(flavor);
        var request = TestClient.request(SdkHttpMethod.GET, server.uri())
                .putHeader("x-a", large)
                .putHeader("x-b", large);

        assertThat(client.send(request, Body.of("")).head().firstMatchingHeader("x-6"))
                .contains(large);
        assertThatThrownBy(client.send(request.encodedPath("/over"), Body.of(""))::head)
                .isInstanceOf(IOException.class)
                .hasMessageContaining("limit of " + Fields.MAX_RESPONSE_BYTES + " bytes");
    }

    @EveryFlavor
    void bodyThatIsBrokenOffIsAnErrorAndNotAShorterSuccess(Flavor flavor) {
        LocalServer server = server(flavor, call -> {
            call.respond(200, call.target().equals("/counted") ? 100 : -1);
            call.write(new byte[60]);
            throw new IOException("break off");
        });
        TestClient client = client(flavor);
        for (String path : List.of("/counted", "/chunked")) {
            assertThatThrownBy(client.get(server.uri().resolve(path))::bytes)
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining(server.uri() + " is broken");
        }
    }

    @EveryClient
    void smallReadBufferStillDeliversEverything(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, Call::echo);
        byte[] bytes = Body.random(100_000);

        assertThat(client(flavor, b -> b.readBufferSizeInBytes(100L))
                        .post(server.uri(), Body.of(bytes))
                        .bytes())
                .isEqualTo(bytes);
    }

    @EveryClient
    void downloadPipedIntoAnUploadOnOneLoopCompletes(Flavor flavor) throws Exception {
        byte[] bytes = Body.random(8 << 20);
        LocalServer server = server(
                flavor,
                call -> call.reply(
                        200, call.method().equals("GET") ? bytes : call.body().readAllBytes()));
        TestClient client = client(flavor, b -> b.numEventLoopThreads(1));

        InputStream download = client.get(server.uri()).body();
        assertThat(client.post(server.uri(), Body.streaming(download).claiming(bytes.length))
                        .bytes())
                .isEqualTo(bytes);
    }
}
