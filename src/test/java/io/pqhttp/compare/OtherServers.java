package io.pqhttp.compare;

import static io.pqhttp.compare.Trial.WORKS;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.pqhttp.interop.Daemon;
import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.Peers;
import io.pqhttp.support.Pending;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import software.amazon.awssdk.http.ProtocolNegotiation;
import software.amazon.awssdk.http.SdkHttpMethod;

/** Servers of other makers, with no more configuration than it takes to echo a request's body. */
final class OtherServers {
    private interface Starter {
        URI start(Trial trial) throws Exception;
    }

    private static final String NODE = """
            const [name, factory, port, pem] = process.argv.slice(2);
            const identity = require('fs').readFileSync(pem);
            require(name)[factory]({key: identity, cert: identity}, (request, response) => {
              const pieces = [];
              request.on('data', piece => pieces.push(piece)).on('end', () => response.end(Buffer.concat(pieces)));
            }).listen(port, '127.0.0.1');
            """;

    private static final String HTTPD_MODULES = "mpm_event authz_core ssl http2 proxy proxy_http";
    private static final String HTTPD = """
            ServerName localhost
            Listen 127.0.0.1:%d
            User nobody
            Group nogroup
            ErrorLog error.log
            PidFile httpd.pid
            Protocols h2 http/1.1
            SSLEngine on
            SSLCertificateFile %s
            ProxyPass / %s/
            """;

    private OtherServers() {}

    static List<Scenario> all() {
        return List.of(
                server("Node's http", Client.HTTP1, trial -> node(trial, "http", "http", "createServer")),
                server("Node's https", Client.HTTP1, trial -> node(trial, "https", "https", "createServer")),
                server("Node's http2", Client.HTTP2, trial -> node(trial, "https", "http2", "createSecureServer")),
                server("Node's http2 without TLS", Client.HTTP2, trial -> {
                    trial.settings.set("protocolNegotiation", ProtocolNegotiation.ASSUME_PROTOCOL);
                    return node(trial, "http", "http2", "createServer");
                }),
                server("The JDK's HttpsServer", Client.HTTP1, OtherServers::jdk),
                server("Apache httpd", Client.TCP, OtherServers::httpd));
    }

    /**
     * Bodies of several sizes and both framings, then calls side by side, then more than httpd takes on one connection.
     */
    private static Scenario server(String name, Set<Client> clients, Starter starter) {
        return new Scenario(name, clients, WORKS, trial -> {
            URI uri = starter.start(trial).resolve("/echo");
            // The Netty client fails at a 100 in HTTP/2, which has a scenario of its own.
            String[] expect =
                    trial.client == Client.NETTY_HTTP2 ? new String[0] : new String[] {"Expect", "100-continue"};
            return trial.attempt(() -> {
                for (int size : new int[] {1, 16_384, 3_000_000}) {
                    byte[] bytes = Body.random(size);
                    assertThat(trial.send(SdkHttpMethod.PUT, uri, Body.of(bytes), expect)
                                    .bytes())
                            .isEqualTo(bytes);
                    assertThat(trial.send(
                                            SdkHttpMethod.POST,
                                            uri,
                                            Body.of(bytes).claiming(-1))
                                    .bytes())
                            .isEqualTo(bytes);
                }
                List<Pending> calls = IntStream.range(0, 8)
                        .mapToObj(i -> trial.send(SdkHttpMethod.POST, uri, Body.of("call " + i)))
                        .toList();
                for (int i = 0; i < calls.size(); i++) {
                    assertThat(calls.get(i).text()).isEqualTo("call " + i);
                }
                for (int i = 0; i < 110; i++) {
                    assertThat(trial.send(SdkHttpMethod.PUT, uri, Body.of("" + i))
                                    .text())
                            .isEqualTo("" + i);
                }
                return WORKS;
            });
        });
    }

    private static Path identity(Trial trial) throws IOException {
        return Files.writeString(trial.file("identity.pem"), Cert.pem(Pki.SERVER.chain()) + Pki.SERVER.keyPem());
    }

    private static URI node(Trial trial, String scheme, String module, String factory) throws IOException {
        int port = ClientTest.freePort();
        Path script = Files.writeString(trial.file("echo.cjs"), NODE);
        trial.closing(new Daemon(
                port, trial.file("log"), Peers.path("node/bin/node"), script, module, factory, port, identity(trial)));
        return URI.create(scheme + "://127.0.0.1:" + port);
    }

    private static URI httpd(Trial trial) throws IOException {
        int port = ClientTest.freePort();
        URI behind = trial.closing(LocalServer.builder().plain().serve(call -> {
                    if (call.header("Expect") != null) {
                        call.interim(100);
                    }
                    call.echo();
                }))
                .uri();
        String modules = Stream.of(HTTPD_MODULES.split(" "))
                .map(name -> "LoadModule %1$s_module /usr/lib/apache2/modules/mod_%1$s.so\n".formatted(name))
                .collect(Collectors.joining());
        Path file =
                Files.writeString(trial.file("httpd.conf"), modules + HTTPD.formatted(port, identity(trial), behind));
        // It signals its whole process group when it stops, so it gets one of its own.
        trial.closing(new Daemon(
                port,
                trial.file("log"),
                "setsid",
                "/usr/sbin/apache2",
                "-d",
                file.getParent(),
                "-f",
                file,
                "-DFOREGROUND"));
        return URI.create("https://127.0.0.1:" + port);
    }

    private static URI jdk(Trial trial) throws Exception {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(JsseServer.keyManagers(Pki.SERVER), null, null);
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(context));
        server.setExecutor(trial.threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                byte[] body = exchange.getRequestBody().readAllBytes();
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        });
        server.start();
        trial.closing(() -> server.stop(0));
        return URI.create("https://127.0.0.1:" + server.getAddress().getPort());
    }
}
