package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.child.Get;
import io.pqhttp.support.Body;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EveryHttp1Client;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Pending;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.ServerConnection;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Against a scripted proxy. TinyproxyTest has a real one. */
class ProxyTest extends ClientTest {
    private static final String LOGIN =
            "Basic " + Base64.getEncoder().encodeToString("user:p\u00e4ss:word".getBytes(StandardCharsets.UTF_8));

    private final List<String> heads = new CopyOnWriteArrayList<>();

    /** Tunnels CONNECT to loopback, and answers any other request itself. */
    private LocalServer proxy(Flavor transport) {
        return proxy(transport, "HTTP/1.0 200 Connection established");
    }

    private LocalServer proxy(Flavor transport, String statusLine) {
        return rawServer(transport, connection -> {
            String head = connection.readHead();
            heads.add(head);
            if (!head.startsWith("CONNECT")) {
                connection.write("HTTP/1.0 200 OK\r\n\r\nproxied");
                return;
            }
            int port = Integer.parseInt(head.replaceAll("(?s)CONNECT \\S+:(\\d+) .*", "$1"));
            try (Socket origin = new Socket(InetAddress.getLoopbackAddress(), port)) {
                connection.write(statusLine + "\r\nContent-Length: 7\r\n\r\n");
                new Thread(() -> copy(origin, connection)).start();
                connection.in().transferTo(origin.getOutputStream());
            }
        });
    }

    private static void copy(Socket origin, ServerConnection client) {
        byte[] piece = new byte[20_000];
        try {
            for (int count = origin.getInputStream().read(piece);
                    count >= 0;
                    count = origin.getInputStream().read(piece)) {
                client.write(piece, 0, count);
            }
        } catch (IOException closed) {
            client.interrupt();
        }
    }

    private TestClient through(Flavor flavor, LocalServer proxy) {
        return client(
                flavor,
                b -> b.proxyConfiguration(
                        p -> p.endpoint(proxy.uri()).username("user").password("p\u00e4ss:word")));
    }

    @ParameterizedTest
    @CsvSource({
        "ASYNC,ASYNC_PLAIN",
        "SYNC,ASYNC_PLAIN",
        "HTTP2,ASYNC_PLAIN",
        "HTTP2_PLAIN,ASYNC_PLAIN",
        "ASYNC,ASYNC",
        "SYNC,ASYNC",
        "HTTP2,ASYNC"
    })
    void tunnelCarriesTheHandshakeAndTheOriginNeverSeesTheLogin(Flavor flavor, Flavor toProxy) throws Exception {
        LocalServer origin = server(
                flavor,
                call -> call.reply(
                        call.header("Proxy-Authorization") == null ? 200 : 400,
                        call.body().readAllBytes()));
        TestClient client = through(flavor, proxy(toProxy));
        byte[] bytes = Body.random(3_000_000);

        // The name resolves nowhere, so only the proxy can have looked at it.
        Pending pending = client.post(named("kms.pqhttp.test", origin.uri()), Body.of(bytes));
        assertThat(pending.bytes()).isEqualTo(bytes);
        assertThat(pending.head().statusCode()).isEqualTo(200);
        String target = "kms.pqhttp.test:" + origin.port();
        assertThat(heads)
                .containsExactly(
                        "CONNECT " + target + " HTTP/1.1\nHost: " + target + "\nProxy-Authorization: " + LOGIN + "\n");
        assertThat(client.handshakes())
                .hasSize(flavor.isPlain() ? 0 : 1)
                .allMatch(info -> info.postQuantum() && info.port() == origin.port());
        assertThat(logs.all()).doesNotContain("word", LOGIN);
    }

    @Test
    void statusLineWithTwoSpacesGivesATunnel() throws Exception {
        TestClient client = through(Flavor.ASYNC, proxy(Flavor.ASYNC_PLAIN, "HTTP/1.1  200  Connection established"));

        assertThat(client.get(server(Flavor.ASYNC, ClientTest::ok).uri()).text())
                .isEqualTo("ok");
        assertThat(heads).hasSize(1);
    }

    @EveryHttp1Client
    void plainHttpGoesByAbsoluteUrl(Flavor flavor) throws Exception {
        assertThat(through(flavor, proxy(flavor))
                        .get(URI.create("http://kms.pqhttp.test/a?b=c"))
                        .text())
                .isEqualTo("proxied");
        assertThat(heads)
                .containsExactly(
                        "GET http://kms.pqhttp.test/a?b=c HTTP/1.1\nHost: kms.pqhttp.test\nProxy-Authorization: "
                                + LOGIN + "\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "HTTP/1.1 407 No~Content-Length: 99~~|407 Proxy Authentication Required, refusing the Basic login",
                "HTTP/1.1 407 No~Proxy-Authenticate: Negotiate~proxy-authenticate: NTLM~~|offers \"Negotiate, NTLM\", and only",
                "HTTP/1.1 407 No~Proxy-Authenticate: NTLM YQ==, Digest realm=\"a, Basic b\", qop = auth~~|offers \"NTLM, Digest\", and",
                "HTTP/1.1 407 No~Proxy-Authenticate: Negotiate, BASIC realm=\"a\"~~|refusing the Basic login",
                "HTTP/1.1 403 Forbidden~~|it answered 403",
                "garbage~|status line",
                "HTTP/1.1 200 OK~|tlsNegotiationTimeout"
            })
    void proxyThatGivesNoTunnelIsNamedWithoutTheSecret(String reply, String expected) {
        LocalServer proxy = rawServer(Flavor.ASYNC_PLAIN, connection -> {
            connection.readHead();
            connection.write(reply.replace("~", "\r\n"));
            connection.drain();
        });
        TestClient client = client(
                Flavor.ASYNC,
                b -> b.tlsNegotiationTimeout(PATIENT)
                        .proxyConfiguration(
                                p -> p.endpoint(proxy.uri()).username("user").password("hunter2")));

        assertThatThrownBy(client.get(URI.create("https://kms.pqhttp.test"))::head)
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll("The proxy 127.0.0.1:" + proxy.port(), "kms.pqhttp.test:443", expected)
                .message()
                .doesNotContain("hunter2");
    }

    @Test
    void proxyThatIsDownIsNamed() throws Exception {
        int port = freePort();

        assertThatThrownBy(client(
                                Flavor.SYNC,
                                b -> b.proxyConfiguration(
                                        p -> p.host("127.0.0.1").port(port)))
                        .get(URI.create("https://kms.pqhttp.test"))::head)
                .hasMessageStartingWith("Could not connect to the proxy 127.0.0.1:" + port);
    }

    @Test
    void systemPropertiesApplyAndTheBuilderWins() throws Exception {
        URI origin = server(Flavor.ASYNC_PLAIN, ClientTest::ok).uri();
        setProperty("http.proxyHost", "127.0.0.1");
        setProperty("http.proxyPort", proxy(Flavor.ASYNC_PLAIN).port());
        Function<Consumer<ProxyConfiguration.Builder>, Pending> get = configure ->
                client(Flavor.ASYNC, b -> b.proxyConfiguration(configure)).get(origin);

        assertThat(client(Flavor.ASYNC).get(origin).text()).isEqualTo("proxied");
        assertThat(get.apply(p -> p.useSystemPropertyValues(false)).text()).isEqualTo("ok");
        assertThat(get.apply(p -> p.addNonProxyHost("127.0.0.0/24")).text()).isEqualTo("ok");
        setProperty("http.nonProxyHosts", "localhost|127.*");
        assertThat(client(Flavor.ASYNC).get(origin).text()).isEqualTo("ok");
        assertThat(get.apply(p -> p.nonProxyHosts(Set.of())).text()).isEqualTo("proxied");
    }

    @Test
    void environmentApplies() throws Exception {
        URI origin = server(Flavor.ASYNC_PLAIN, ClientTest::ok).uri();
        ChildJvm child = new ChildJvm()
                .env(
                        "http_proxy",
                        "http://user:p%C3%A4ss:word@127.0.0.1:"
                                + proxy(Flavor.ASYNC_PLAIN).port());

        assertThat(child.run(Get.class, origin)).contains("proxied");
        assertThat(heads).singleElement().asString().contains(LOGIN);
        assertThat(child.env("NO_PROXY", ".internal, 127.0.0.1").run(Get.class, origin))
                .contains("ok");
    }
}
