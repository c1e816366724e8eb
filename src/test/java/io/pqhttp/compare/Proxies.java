package io.pqhttp.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.compare.Client.Maker;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.testing.LocalServer;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Which proxy a client takes, and what it says to it. */
final class Proxies {
    private static final String DIRECT = "Goes direct";
    private static final String PROXIED = "Goes to the proxy";
    private static final String LOGIN =
            "Basic " + Base64.getEncoder().encodeToString("user:p@ss".getBytes(StandardCharsets.UTF_8));

    private Proxies() {}

    static List<Scenario> all() {
        return Stream.concat(fromTheBuilder().stream(), fromTheEnvironment().stream())
                .toList();
    }

    private static List<Scenario> fromTheBuilder() {
        return List.of(
                new Scenario("Plain http through a proxy", Client.EVERY_MAKER, "By absolute URL", trial -> {
                            List<String> heads = through(trial, "127.0.0.1", proxy -> {});
                            return heads.get(0).startsWith("CONNECT ")
                                    ? "By a tunnel"
                                    : heads.get(0).startsWith("GET http://") ? "By absolute URL" : heads.get(0);
                        })
                        .but("By a tunnel", Maker.NETTY),
                new Scenario("A proxy's Basic login", Client.EVERY_MAKER, "Is sent at once", trial -> {
                            List<String> heads = through(
                                    trial,
                                    "127.0.0.1",
                                    proxy -> proxy.set("username", "user").set("password", "p@ss"));
                            return heads.get(0).contains(LOGIN) ? "Is sent at once" : "Waits for a challenge";
                        })
                        .but("Waits for a challenge", Maker.APACHE),
                bypass("A nonProxyHosts entry that is the host", "localhost", "localhost", DIRECT),
                bypass("A nonProxyHosts entry that is a regular expression", ".*host", "localhost", DIRECT),
                bypass("A nonProxyHosts entry that is a range of addresses", "127.0.0.0/8", "127.0.0.1", DIRECT)
                        .but("Goes to the proxy", Maker.NETTY, Maker.APACHE),
                new Scenario(
                                "proxyAuthScheme(NEGOTIATE)",
                                Client.ASYNC_HTTP1,
                                "Is refused",
                                trial -> trial.attempt(() -> {
                                            trial.settings.proxy(
                                                    proxy(trial, PROXIED, new CopyOnWriteArrayList<>()),
                                                    proxy -> proxy.set("proxyAuthScheme", negotiate(proxy)));
                                            trial.built();
                                            return "Is taken";
                                        })
                                        .replace(Trial.FAILS, "Is refused"))
                        .but("Is taken", Maker.NETTY));
    }

    private static List<Scenario> fromTheEnvironment() {
        return List.of(
                new Scenario("HTTPS_PROXY alone, for an https origin", Client.HTTP1, DIRECT, trial -> {
                    List<String> heads = new CopyOnWriteArrayList<>();
                    LocalServer origin = trial.server(call -> call.reply("ok"));
                    trial.getIn(
                            new ChildJvm()
                                    .env(
                                            "HTTPS_PROXY",
                                            proxy(trial, PROXIED, heads).toString()),
                            origin.uri());
                    return origin.accepted() > 0 ? DIRECT : heads.isEmpty() ? "Goes nowhere" : PROXIED;
                }),
                new Scenario(
                        "Both http_proxy and HTTP_PROXY",
                        Client.HTTP1,
                        "The lower case wins",
                        trial -> trial.getIn(
                                new ChildJvm()
                                        .env(
                                                "http_proxy",
                                                proxy(trial, "The lower case wins", new CopyOnWriteArrayList<>())
                                                        .toString())
                                        .env(
                                                "HTTP_PROXY",
                                                proxy(trial, "The upper case wins", new CopyOnWriteArrayList<>())
                                                        .toString()),
                                origin(trial, "127.0.0.1"))),
                new Scenario("socksProxyHost", Client.EVERY_MAKER, "Is followed", trial -> {
                            // Nothing listens there, so only a client that goes direct gets through.
                            ChildJvm child = new ChildJvm()
                                    .with("-DsocksProxyHost=127.0.0.1", "-DsocksProxyPort=" + ClientTest.freePort())
                                    .with("-DsocksNonProxyHosts=");
                            return trial.getIn(child, origin(trial, "127.0.0.1"))
                                    .replace(Trial.FAILS, "Is followed");
                        })
                        .but(DIRECT, Maker.NETTY, Maker.CRT),
                new Scenario(
                                "A proxy variable that cannot be parsed",
                                Client.EVERY_MAKER,
                                Trial.FAILS,
                                trial -> trial.getIn(
                                        new ChildJvm()
                                                .env(
                                                        "HTTP_PROXY",
                                                        proxy(trial, PROXIED, new CopyOnWriteArrayList<>()) + "x"),
                                        origin(trial, "127.0.0.1")))
                        .but("Goes direct", Maker.NETTY, Maker.APACHE, Maker.CRT),
                new Scenario(
                                "A % escape in a proxy variable's password",
                                Client.ASYNC_HTTP1, "Is decoded", trial -> {
                                    List<String> heads = new CopyOnWriteArrayList<>();
                                    trial.getIn(
                                            new ChildJvm()
                                                    .env(
                                                            "HTTP_PROXY",
                                                            "http://user:p%40ss@"
                                                                    + proxy(trial, PROXIED, heads)
                                                                            .getAuthority()),
                                            origin(trial, "127.0.0.1"));
                                    return heads.get(0).contains(LOGIN) ? "Is decoded" : "Is sent as it is";
                                })
                        .but("Is sent as it is", Maker.NETTY));
    }

    private static Object negotiate(Settings proxy) {
        return Stream.of(proxy.typeOf("proxyAuthScheme").getEnumConstants())
                .filter(scheme -> scheme.toString().equalsIgnoreCase("NEGOTIATE"))
                .findFirst()
                .orElseThrow(AssertionError::new);
    }

    private static URI origin(Trial trial, String host) {
        return URI.create("http://" + host + ":"
                + trial.closing(LocalServer.builder().plain().serve(call -> call.reply(DIRECT)))
                        .port());
    }

    /** Answers in the origin's place, inside a tunnel too. */
    private static URI proxy(Trial trial, String reply, List<String> heads) {
        return trial.closing(LocalServer.builder().plain().start(connection -> {
                    String head = connection.readHead();
                    heads.add(head);
                    if (head.startsWith("CONNECT ")) {
                        connection.write("HTTP/1.1 200 OK\r\n\r\n");
                        connection.readHead();
                    }
                    connection.write("HTTP/1.1 200 OK\r\nContent-Length: " + reply.length() + "\r\n\r\n" + reply);
                }))
                .uri();
    }

    /** Makes one call, and returns the heads that the proxy saw. */
    private static List<String> through(Trial trial, String host, Consumer<Settings> more) throws IOException {
        List<String> heads = new CopyOnWriteArrayList<>();
        trial.settings.proxy(proxy(trial, PROXIED, heads), more);
        assertThat(trial.get(origin(trial, host)).text()).isEqualTo(heads.isEmpty() ? DIRECT : PROXIED);
        return heads;
    }

    private static Scenario bypass(String name, String entry, String host, String outcome) {
        return new Scenario(
                name,
                Client.HTTP1,
                outcome,
                trial -> through(trial, host, proxy -> proxy.set("nonProxyHosts", Set.of(entry)))
                                .isEmpty()
                        ? DIRECT
                        : PROXIED);
    }
}
