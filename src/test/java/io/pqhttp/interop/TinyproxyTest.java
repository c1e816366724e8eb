package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.Await;
import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EveryTcpClient;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.LocalServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("interop")
class TinyproxyTest extends ClientTest {
    @TempDir
    Path directory;

    private Nginx origin;
    private int port;

    /** It tunnels to the origin's port only, as proxies often do to 443 only. */
    @BeforeEach
    void start() throws IOException {
        origin = closing(new Nginx(directory, Nginx.ANSWER));
        port = freePort();
        Path configuration = Files.writeString(
                directory.resolve("tinyproxy.conf"),
                "Port %d\nListen 127.0.0.1\nTimeout 30\nBasicAuth user hunter2\nConnectPort %d\n"
                        .formatted(port, origin.uri().getPort()));
        closing(new Daemon(port, directory.resolve("tinyproxy.log"), "tinyproxy", "-d", "-c", configuration));
    }

    private TestClient through(Flavor flavor, String password) {
        return client(
                flavor,
                b -> b.proxyConfiguration(proxy ->
                        proxy.host("127.0.0.1").port(port).username("user").password(password)));
    }

    @EveryTcpClient
    void tunnelHasThePostQuantumHandshakeInside(Flavor flavor) throws Exception {
        assertThat(through(flavor, "hunter2").get(origin.uri()).text()).isEqualTo("ok");
        assertThat(origin.log(1)).extracting("group").containsExactly("X25519MLKEM768");
        Await.asserted(() -> assertThat(directory.resolve("tinyproxy.log"))
                .content()
                .contains("CONNECT 127.0.0.1:" + origin.uri().getPort()));
    }

    @Test
    void wrongOrMissingLoginIsNamedWithoutTheSecret() {
        assertThatThrownBy(through(Flavor.ASYNC, "wrong-secret").get(origin.uri())::head)
                .message()
                .containsPattern("it answered 40[17]")
                .doesNotContain("wrong-secret");
        assertThatThrownBy(client(
                                Flavor.SYNC,
                                b -> b.proxyConfiguration(
                                        proxy -> proxy.host("127.0.0.1").port(port)))
                        .get(origin.uri())::head)
                .hasMessageContaining("407 Proxy Authentication Required, and no username is set");
    }

    @ParameterizedTest
    @EnumSource(
            value = Flavor.class,
            names = {"ASYNC", "SYNC"})
    void plainHttpWorksWhereConnectIsRefused(Flavor flavor) throws Exception {
        LocalServer plain = server(
                Flavor.ASYNC_PLAIN, call -> call.reply(call.header("Via") + " " + call.header("Proxy-Authorization")));
        TestClient client = through(flavor, "hunter2");

        assertThat(client.post(plain.uri(), Body.of("x")).text())
                .contains("tinyproxy")
                .endsWith(" null");
        assertThatThrownBy(client.get(URI.create("https://127.0.0.1:" + plain.port()))::head)
                .hasMessageContaining("it answered 403");
    }
}
