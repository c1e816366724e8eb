package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.Http3Mode;
import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.TlsInfo;
import io.pqhttp.child.Get;
import io.pqhttp.internal.origin.IpLiteral;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.probe.TlsHandshakes;
import io.pqhttp.support.Await;
import io.pqhttp.support.Body;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.net.Authenticator;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Against microsocks, and scripts for what it does not do. A java.net.Socket under the same settings is the oracle. */
@Tag("interop")
class SocksTest extends ClientTest {
    @TempDir
    Path directory;

    private final List<String> heard = new CopyOnWriteArrayList<>();

    private int microsocks(String... options) throws IOException {
        int port = freePort();
        Stream<Object> command = Stream.of("microsocks", "-i", "127.0.0.1", "-p", port);
        closing(new Daemon(
                port, log(), Stream.concat(command, Stream.of(options)).toArray()));
        return port;
    }

    private Path log() {
        return directory.resolve("microsocks.log");
    }

    private void useSocks(int port) {
        setProperty("socksProxyHost", "127.0.0.1");
        setProperty("socksProxyPort", port);
        // Only when it is empty does the JDK send loopback through SOCKS.
        setProperty("socksNonProxyHosts", "");
    }

    private void assertRelayed(int port, int connections) {
        Await.asserted(() -> assertThat(Assertions.linesOf(log()))
                .filteredOn(line -> line.matches(".* connected to .*:" + port))
                .hasSize(connections));
    }

    private static void connectAsTheJdkDoes(int port) throws IOException {
        new Socket("127.0.0.1", port).close();
    }

    private void select(Supplier<List<Proxy>> proxies) {
        ProxySelector before = ProxySelector.getDefault();
        closing(() -> ProxySelector.setDefault(before));
        ProxySelector.setDefault(new ProxySelector() {
            @Override
            public List<Proxy> select(URI uri) {
                heard.add(uri.toString());
                return proxies.get();
            }

            @Override
            public void connectFailed(URI uri, SocketAddress server, IOException cause) {
                heard.add(uri + " failed at " + server);
            }
        });
    }

    private static Proxy socks(int port) {
        return new Proxy(Proxy.Type.SOCKS, new InetSocketAddress("127.0.0.1", port));
    }

    /** What is heard of our connection is what is heard of the JDK's. */
    private void assertHeardTheSame(LocalServer origin) throws IOException {
        connectAsTheJdkDoes(origin.port());
        List<String> ofTheJdk = List.copyOf(heard);
        heard.clear();
        assertThat(client(Flavor.ASYNC).get(origin.uri()).text()).isEqualTo("ok");
        assertThat(heard).isNotEmpty().isEqualTo(ofTheJdk);
        heard.clear();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "HTTP3")
    void postQuantumHandshakeIsInside(Flavor flavor) throws Exception {
        LocalServer origin = server(flavor, Call::echo);
        useSocks(microsocks());
        TestClient client = client(flavor);
        byte[] bytes = Body.random(300_000);

        assertThat(client.post(origin.uri(), Body.of(bytes)).bytes()).isEqualTo(bytes);
        assertThat(client.handshakes()).hasSize(flavor.isPlain() ? 0 : 1).allMatch(TlsInfo::postQuantum);
        assertRelayed(origin.port(), 1);
    }

    @Test
    void hostsThatTheJdkExemptsGoDirect() throws Exception {
        LocalServer origin = server(Flavor.SYNC, ClientTest::ok);
        int dead = freePort();
        useSocks(dead);
        assertThatThrownBy(() -> connectAsTheJdkDoes(origin.port())).isInstanceOf(IOException.class);
        assertThatThrownBy(client(Flavor.SYNC).get(origin.uri())::head)
                .hasMessageStartingWith("Could not connect to the SOCKS proxy 127.0.0.1:" + dead);

        setProperty("socksNonProxyHosts", "127.0.*");
        connectAsTheJdkDoes(origin.port());
        assertThat(client(Flavor.SYNC).get(origin.uri()).text()).isEqualTo("ok");
    }

    @Test
    void loginComesFromTheAuthenticatorOrElseFromTheProperties() throws Exception {
        LocalServer origin = server(Flavor.ASYNC, ClientTest::ok);
        useSocks(microsocks("-u", "user", "-P", "hunter2"));
        setProperty("java.net.socks.username", "user");
        setProperty("java.net.socks.password", "hunter2");
        assertThat(client(Flavor.SYNC).get(origin.uri()).text()).isEqualTo("ok");

        setProperty("java.net.socks.password", "wrong-secret");
        assertThatThrownBy(client(Flavor.SYNC).get(origin.uri())::head)
                .hasMessageContainingAll("The SOCKS proxy 127.0.0.1:", "refused the login")
                .message()
                .doesNotContain("wrong-secret");

        closing(() -> Authenticator.setDefault(null));
        Authenticator.setDefault(new Authenticator() {
            @Override
            protected PasswordAuthentication getPasswordAuthentication() {
                heard.add(getRequestingHost() + " " + getRequestingSite().getHostAddress() + " " + getRequestingPort()
                        + " " + getRequestingProtocol() + " " + getRequestingPrompt() + " " + getRequestorType());
                return new PasswordAuthentication("user", "hunter2".toCharArray());
            }
        });
        assertHeardTheSame(origin);
        assertRelayed(origin.port(), 3);
        assertThat(logs.all()).doesNotContain("hunter2", "wrong-secret");
    }

    @Test
    void selectorsServersAreTriedInTurnAndDirectOnlyIfItSaysSo() throws Exception {
        LocalServer origin = server(Flavor.ASYNC, ClientTest::ok);
        Proxy live = socks(microsocks());
        Proxy dead = socks(freePort());

        select(() -> List.of(dead, live));
        assertThat(client(Flavor.ASYNC).get(origin.uri()).text()).isEqualTo("ok");
        String uri = "socket://127.0.0.1:" + origin.port();
        assertThat(heard).containsExactly(uri, uri + " failed at " + dead.address());
        heard.clear();
        select(() -> List.of(dead, Proxy.NO_PROXY, live));
        assertThat(client(Flavor.ASYNC).get(origin.uri()).text()).isEqualTo("ok");
        heard.clear();
        select(() -> List.of(live));
        assertHeardTheSame(origin);
        assertRelayed(origin.port(), 3);

        select(() -> {
            throw new IllegalStateException("bug");
        });
        assertThatThrownBy(client(Flavor.ASYNC).get(origin.uri())::head)
                .hasMessageContainingAll("ProxySelector", "bug");
    }

    @Test
    void httpProxyIsReachedThroughIt() throws Exception {
        LocalServer origin = server(Flavor.ASYNC, ClientTest::ok);
        int port = freePort();
        Path settings = Files.writeString(
                directory.resolve("tinyproxy.conf"), "Port " + port + "\nListen 127.0.0.1\nTimeout 30\n");
        closing(new Daemon(port, directory.resolve("tinyproxy.log"), "tinyproxy", "-d", "-c", settings));
        useSocks(microsocks());
        TestClient client = client(
                Flavor.ASYNC, b -> b.proxyConfiguration(p -> p.host("127.0.0.1").port(port)));

        assertThat(client.get(origin.uri()).text()).isEqualTo("ok");
        assertThat(client.handshakes()).singleElement().matches(TlsInfo::postQuantum);
        assertRelayed(port, 1);
        assertRelayed(origin.port(), 0);
    }

    @Test
    void eachAddressIsAskedForInTurn() throws Exception {
        LocalServer origin = server(Flavor.ASYNC, ClientTest::ok);
        URI uri = named("kms.pqhttp.test", origin.uri());
        useSocks(microsocks());
        InetAddress dead = IpLiteral.parse("127.0.0.2");
        InetAddress[] both = {dead, IpLiteral.parse("::1"), InetAddress.getLoopbackAddress()};

        assertThat(client(Flavor.ASYNC, b -> b.dnsResolver(host -> both))
                        .get(uri)
                        .text())
                .isEqualTo("ok");
        assertThatThrownBy(client(Flavor.ASYNC, b -> b.dnsResolver(host -> new InetAddress[] {dead}))
                        .get(uri)::head)
                .hasMessageEndingWith(
                        "gave no connection to " + uri.getAuthority() + ": 127.0.0.2: connection refused");
    }

    @Test
    void nameGoesToTheServerIfTheJvmCannotLookItUpButNotIfTheUsersResolverRefusesIt() throws Exception {
        URI uri = URI.create("http://a.test");
        int port = scripted(List.of(4, 13), "0500", "05000001000000000000");
        ChildJvm knowsNoHost = new ChildJvm()
                .with("-Djdk.net.hosts.file=" + Files.createFile(directory.resolve("hosts")))
                .with("-DsocksProxyHost=127.0.0.1", "-DsocksProxyPort=" + port, "-DsocksNonProxyHosts=");

        assertThat(knowsNoHost.run(Get.class, uri)).contains("ok");
        assertThat(heard).endsWith("0501000306612e746573740050");

        useSocks(port);
        TestClient guarded = client(
                Flavor.SYNC,
                b -> b.dnsResolver(host -> {
                    throw new UnknownHostException("not allowed");
                }));
        assertThatThrownBy(guarded.get(uri)::head).isInstanceOf(UnknownHostException.class);
    }

    @Test
    void http3NeverGoesDirect() throws Exception {
        LocalServer origin = server(Flavor.HTTP3, ClientTest::ok);
        useSocks(microsocks());
        TestClient preferring = client(Flavor.HTTP2, b -> ((PqAsyncHttpClient.Builder) b).http3(Http3Mode.PREFERRED));

        assertThatThrownBy(client(Flavor.HTTP3).get(origin.uri())::head)
                .hasMessageContainingAll("SOCKS proxy 127.0.0.1:", "QUIC cannot use a proxy");
        assertThat(preferring.get(origin.uri()).text()).isEqualTo("ok");
        assertThat(preferring.handshakes().get(0).applicationProtocol()).hasValue("h2");
        assertRelayed(origin.port(), 1);
    }

    @Test
    void probeGoesTheSameWay() throws Exception {
        LocalServer origin = server(Flavor.ASYNC, ClientTest::ok);
        Origin endpoint = Origin.of("https", "127.0.0.1", origin.port());
        TlsHandshakes probe = new TlsHandshakes(Pki.ROOT_PEM, null, false, Duration.ofSeconds(30));
        assertThat(probe.goesThroughProxy(endpoint)).isFalse();
        useSocks(microsocks());

        assertThat(probe.goesThroughProxy(endpoint)).isTrue();
        List<TlsInfo> seen = probe.offerUsual(endpoint, true).handshakes;
        assertThat(seen).isNotEmpty().allMatch(TlsInfo::postQuantum);
        assertRelayed(origin.port(), seen.size());
    }

    /** It answers each request, of the given size, a byte at a time. Then it plays the origin. */
    private int scripted(List<Integer> requestSizes, String... replies) {
        return rawServer(Flavor.ASYNC_PLAIN, connection -> {
                    for (int i = 0; i < replies.length; i++) {
                        heard.add(HexFormat.of().formatHex(connection.in().readNBytes(requestSizes.get(i))));
                        for (byte each : HexFormat.of().parseHex(replies[i])) {
                            connection.write(new byte[] {each}, 0, 1);
                        }
                    }
                    connection.readHead();
                    connection.write("HTTP/1.0 200 OK\r\n\r\nok");
                })
                .port();
    }

    @Test
    void version4SendsTheBytesThatTheJdkDoes() throws Exception {
        LocalServer origin = server(Flavor.ASYNC_PLAIN, call -> call.reply("direct"));
        useSocks(scripted(List.of(9 + System.getProperty("user.name").length()), "005a000000000000"));
        setProperty("socksProxyVersion", 4);

        assertHeardTheSame(origin);
    }

    @ParameterizedTest
    @CsvSource({"05000001000000000000", "050000030268690000", "05000004000000000000000000000000000000010000"})
    void version5DoesSoTooWhicheverAddressTheServerGives(String reply) throws Exception {
        LocalServer origin = server(Flavor.ASYNC_PLAIN, call -> call.reply("direct"));
        useSocks(scripted(List.of(4, 10), "0500", reply));

        assertHeardTheSame(origin);
    }

    @ParameterizedTest
    @CsvSource({
        "48545450, set socksProxyVersion=4",
        "05ff, neither a password",
        "0500 05020001000000000000, not allowed by its rules",
        "0500 05ff0001000000000000, failure 255",
        "0500 05000009000000000000, unknown type of address",
        "05, connectionTimeout"
    })
    void serverThatGivesNoConnectionIsNamed(String replies, String expected) throws IOException {
        int port = scripted(List.of(4, 10), replies.split(" "));
        useSocks(port);

        assertThatThrownBy(client(Flavor.ASYNC, b -> b.connectionTimeout(PATIENT))
                        .get(URI.create("https://127.0.0.1:" + freePort()))::head)
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll("The SOCKS proxy 127.0.0.1:" + port, expected);
    }
}
