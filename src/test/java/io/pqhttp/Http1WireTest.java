package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.Await;
import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EveryHttp1Client;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NeedsNativeBuild;
import io.pqhttp.support.Pending;
import io.pqhttp.support.Resources;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Http1Call;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.ServerConnection;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import software.amazon.awssdk.http.SdkHttpMethod;

/** The bytes of HTTP/1.1, against servers that a script plays. */
class Http1WireTest extends ClientTest {
    private static final String OK = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";

    /** What the client writes for one request, up to the moment that it closes. */
    private String wire(Flavor flavor, SdkHttpMethod method, Body body, String... fields) throws Exception {
        CompletableFuture<String> seen = new CompletableFuture<>();
        LocalServer server = rawServer(flavor, connection -> {
            String head = connection.readHead();
            String chunks = head.contains("chunked") ? connection.readHead() : "";
            connection.write(OK);
            seen.complete(head + "|" + chunks + new String(connection.in().readAllBytes(), StandardCharsets.UTF_8));
        });
        var request = TestClient.request(method, server.uri()).putHeader("Host", "h");
        for (int i = 0; i < fields.length; i += 2) {
            request.putHeader(fields[i], fields[i + 1]);
        }
        TestClient client = client(flavor);
        client.send(request, body).bytes();
        client.closeClient();
        return seen.get().replace(" / HTTP/1.1\nHost: h\n", " ");
    }

    @EveryHttp1Client
    void eachRequestHasExactlyOneFraming(Flavor flavor) throws Exception {
        assertThat(wire(flavor, SdkHttpMethod.GET, Body.of(""))).isEqualTo("GET |");
        assertThat(wire(flavor, SdkHttpMethod.GET, Body.of("").claiming(-1))).isEqualTo("GET |");
        assertThat(wire(flavor, SdkHttpMethod.POST, Body.of(""))).isEqualTo("POST Content-Length: 0\n|");
        assertThat(wire(flavor, SdkHttpMethod.POST, Body.of("abc"))).isEqualTo("POST Content-Length: 3\n|abc");
        assertThat(wire(
                        flavor,
                        SdkHttpMethod.PUT,
                        Body.of("abc"),
                        "Transfer-Encoding",
                        "chunked",
                        "Content-Length",
                        "3"))
                .isEqualTo("PUT Transfer-Encoding: chunked\n|3\nabc\n0\n");
        assertThat(wire(flavor, SdkHttpMethod.PUT, Body.of(""), "Transfer-Encoding", "chunked"))
                .isEqualTo("PUT Transfer-Encoding: chunked\n|0\n");
    }

    @EveryHttp1Client
    void headerValuesGoOutAsTheUtf8ThatWasSigned(Flavor flavor) throws Exception {
        assertThat(wire(flavor, SdkHttpMethod.GET, Body.of(""), "X-Meta", "Zo\u00eb \u4e16"))
                .isEqualTo("GET X-Meta: Zo\u00eb \u4e16\n|");
    }

    @EveryHttp1Client
    void responseCutAtAnyOffsetIsAnError(Flavor flavor) {
        AtomicReference<String> reply = new AtomicReference<>();
        AtomicReference<ServerConnection.Ending> ending = new AtomicReference<>();
        LocalServer server = rawServer(flavor, connection -> {
            connection.readHead();
            connection.write(reply.get());
            connection.end(ending.get());
        });
        TestClient client = client(flavor);
        for (String whole :
                List.of(OK, "HTTP/1.1 200\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\nT: 1\r\n\r\n")) {
            for (ServerConnection.Ending how : ServerConnection.Ending.values()) {
                for (int length = 0; length < whole.length(); length++) {
                    reply.set(whole.substring(0, length));
                    ending.set(how);
                    assertThatThrownBy(client.get(server.uri())::bytes, "%s after %d", how, length)
                            .isInstanceOf(IOException.class)
                            .hasMessageContaining(server.uri().toString());
                }
            }
        }
    }

    private Pending endedBy(Flavor flavor, String reply, ServerConnection.Ending ending) {
        LocalServer server = rawServer(flavor, connection -> {
            connection.readHead();
            connection.write(reply);
            connection.end(ending);
        });
        return client(flavor).get(server.uri());
    }

    @EveryHttp1Client
    void bodyThatRunsToCloseNeedsAnAuthenticEnd(Flavor flavor) throws Exception {
        String reply = "HTTP/1.0 200 OK\r\n\r\nall of it";
        assertThat(endedBy(flavor, reply, ServerConnection.Ending.CLOSE_NOTIFY).text())
                .isEqualTo("all of it");
        assertThatThrownBy(endedBy(flavor, reply, ServerConnection.Ending.RESET)::bytes)
                .isInstanceOf(IOException.class);
        if (!flavor.isPlain()) {
            assertThatThrownBy(endedBy(flavor, reply, ServerConnection.Ending.FIN)::bytes)
                    .hasMessageContaining("without close_notify");
        }
        assertThat(endedBy(flavor, OK, ServerConnection.Ending.FIN).text()).isEqualTo("ok");
    }

    @EveryHttp1Client
    void bytesThatNobodyAskedForAreNeverTheNextResponse(Flavor flavor) throws Exception {
        String stray = "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nstray";
        Semaphore mayStray = new Semaphore(0);
        Semaphore strayed = new Semaphore(0);
        LocalServer server = rawServer(flavor, connection -> {
            boolean together = connection.readHead().contains("/together");
            connection.write(together ? OK + stray : OK);
            mayStray.acquire();
            try {
                connection.write(together ? "" : stray);
            } finally {
                strayed.release();
            }
            connection.drain();
        });
        TestClient client = client(flavor);
        for (String path : List.of("/together", "/later", "/later")) {
            assertThat(client.post(server.uri().resolve(path), Body.of("")).text())
                    .isEqualTo("ok");
            mayStray.release();
            strayed.acquire();
        }
        assertThat(server.accepted()).isEqualTo(3);
    }

    @EveryHttp1Client
    @NeedsNativeBuild("It counts descriptors in /proc")
    void connectionThatTheServerEndedWhileIdleIsReplaced(Flavor flavor) throws Exception {
        BlockingQueue<ServerConnection.Ending> endings = new LinkedBlockingQueue<>();
        LocalServer server = server(flavor, call -> {
            ok(call);
            call.connection().end(endings.take());
        });
        TestClient client = client(flavor);
        for (ServerConnection.Ending ending : ServerConnection.Ending.values()) {
            assertThat(client.post(server.uri(), Body.of("x")).text()).isEqualTo("ok");
            int descriptors = Resources.now().descriptors();
            endings.add(ending);
            // Both ends go, so the client has noticed without being asked for anything.
            Await.until(() -> Resources.now().descriptors() <= descriptors - 2);
        }
        assertThat(client.post(server.uri(), Body.of("x")).text()).isEqualTo("ok");
    }

    @EveryHttp1Client
    void requestLostOnAReusedConnectionIsRepeatedOnlyIfSafe(Flavor flavor) throws Exception {
        List<String> seen = new CopyOnWriteArrayList<>();
        LocalServer server = rawServer(flavor, connection -> {
            AtomicInteger requests = new AtomicInteger();
            Http1Call.serve(connection, call -> {
                seen.add(call.method() + " " + new String(call.body().readAllBytes(), StandardCharsets.UTF_8));
                if (requests.incrementAndGet() > 1) {
                    throw new IOException("close as the request arrives");
                }
                ok(call);
            });
        });
        TestClient client = client(flavor);
        client.post(server.uri(), Body.of("first")).bytes();

        assertThat(client.send(TestClient.request(SdkHttpMethod.GET, server.uri()), Body.of("again"))
                        .text())
                .isEqualTo("ok");
        assertThat(seen).containsExactly("POST first", "GET again", "GET again");

        for (SdkHttpMethod method : List.of(SdkHttpMethod.POST, SdkHttpMethod.PUT, SdkHttpMethod.DELETE)) {
            seen.clear();
            assertThatThrownBy(client.send(TestClient.request(method, server.uri()), Body.of("once"))::bytes)
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("closed the connection before it sent a response");
            assertThat(seen).containsExactly(method + " once");
            client.get(server.uri()).bytes();
        }
    }

    @EveryHttp1Client
    void connectionCloseIsHonouredFromEitherSide(Flavor flavor) throws Exception {
        LocalServer server = rawServer(flavor, connection -> {
            boolean byServer = connection.readHead().contains("/server");
            connection.write(byServer ? OK.replace("\r\n\r\n", "\r\nConnection: close\r\n\r\n") : OK);
            connection.drain();
        });
        TestClient client = client(flavor);

        client.get(server.uri().resolve("/server")).bytes();
        Await.until(() -> server.open() == 0);
        client.send(TestClient.request(SdkHttpMethod.GET, server.uri()).putHeader("Connection", "close"), Body.of(""))
                .bytes();
        Await.until(() -> server.open() == 0);
        assertThat(server.accepted()).isEqualTo(2);
    }

    @EveryHttp1Client
    void peerThatSpeaksSomethingElseIsNamedAtOnce(Flavor flavor) {
        LocalServer server = rawServer(flavor, connection -> {
            connection.readHead();
            connection.write("SSH-2.0-\u001b[31m");
            connection.drain();
        });
        assertThatThrownBy(client(flavor).get(server.uri())::head)
                .isInstanceOf(IOException.class)
                .hasMessageContaining("does not start with an HTTP/1.x status line, but with \"SSH-2.0-\\u001b[31m\"");
    }
}
