package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.linesOf;

import io.pqhttp.support.Await;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Peers;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** nginx on OpenSSL, with one TLS server. Its access log is the record that tests assert. */
final class Nginx implements AutoCloseable {
    static final String ANSWER = "location / { return 200 'ok'; }";

    /** @param resumed "r" or "." */
    record Entry(String uri, String http, String tls, String group, String resumed, String client, String connection) {}

    private final Path directory;
    private final int port = ClientTest.freePort();
    private final Daemon daemon;

    Nginx(Path parent, String directives) throws IOException {
        this(parent, Pki.SERVER, directives);
    }

    Nginx(Path parent, Cert leaf, String directives) throws IOException {
        directory = Files.createTempDirectory(parent, "nginx");
        Files.writeString(directory.resolve("server.pem"), Cert.pem(leaf.chain()) + leaf.keyPem());
        String temporary = Stream.of("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
                .map(kind -> kind + "_temp_path " + directory.resolve(kind) + ";")
                .collect(Collectors.joining(" "));
        Path configuration = Files.writeString(directory.resolve("nginx.conf"), """
                daemon off;
                user %1$s;
                pid %2$s/pid;
                error_log stderr;
                events { worker_connections 512; }
                http {
                  %3$s
                  log_format tls '$request_uri|$server_protocol|$ssl_protocol|$ssl_curve|$ssl_session_reused|$ssl_client_s_dn|$connection';
                  access_log %2$s/access.log tls;
                  client_max_body_size 0;
                  server {
                    listen 127.0.0.1:%4$d ssl;
                    http2 on;
                    ssl_certificate %2$s/server.pem;
                    ssl_certificate_key %2$s/server.pem;
                    %5$s
                  }
                }
                """.formatted(
                        System.getProperty("user.name"), directory, temporary, port, directives));
        daemon = new Daemon(
                port,
                directory.resolve("log"),
                Peers.path("nginx/bin/nginx"),
                "-e",
                "stderr",
                "-p",
                directory,
                "-c",
                configuration);
    }

    URI uri() {
        return URI.create("https://127.0.0.1:" + port);
    }

    /** Once it has at least that many entries: nginx logs a request after it has answered. */
    List<Entry> log(int entries) {
        Supplier<List<String>> lines = () -> linesOf(directory.resolve("access.log"));
        Await.until(() -> lines.get().size() >= entries);
        return lines.get().stream()
                .map(line -> line.split("\\|"))
                .map(f -> new Entry(f[0], f[1], f[2], f[3], f[4], f[5], f[6]))
                .toList();
    }

    /** Replaces its worker gracefully, and returns when the old one has gone. */
    void reload() throws IOException, InterruptedException {
        Await.until(() -> daemon.handle().children().count() == 1);
        ProcessHandle old = daemon.handle().children().findFirst().orElseThrow();
        ChildJvm.execute(
                Map.of(), List.of("bash", "-c", "kill -HUP " + daemon.handle().pid()));
        Await.until(() -> !old.isAlive());
    }

    @Override
    public void close() throws InterruptedException {
        daemon.close();
    }
}
