package io.pqhttp.frameworks;

import io.pqhttp.support.ChildJvm;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A real PostgreSQL on loopback, whose TLS takes one group. It takes plain connections too, as most do. */
final class Postgres implements AutoCloseable {
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    private final Path data = Files.createTempDirectory("postgres");
    private final int port;

    Postgres(String group) throws Exception {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        giveAway();
        run("initdb", "--no-sync", "--auth=trust", "--username=test", "--locale=C");
        Cert identity = Pki.SERVER;
        Files.writeString(data.resolve("server.crt"), Cert.pem(identity.chain()));
        Files.setPosixFilePermissions(
                Files.writeString(data.resolve("server.key"), identity.keyPem()),
                PosixFilePermissions.fromString("rw-------"));
        Files.write(
                data.resolve("postgresql.conf"),
                List.of(
                        "listen_addresses = '127.0.0.1'",
                        "port = " + port,
                        "unix_socket_directories = ''",
                        "fsync = off",
                        "ssl = on",
                        "ssl_min_protocol_version = 'TLSv1.3'",
                        "ssl_groups = '" + group + "'",
                        "log_connections = 'authorization'",
                        "log_statement = 'all'"),
                StandardOpenOption.APPEND);
        giveAway();
        run("pg_ctl", "start", "--log=" + data.resolve("server.log"));
    }

    /** PostgreSQL refuses to run as root. */
    private void giveAway() throws Exception {
        if (ROOT) {
            ChildJvm.execute(Map.of(), List.of("chown", "-R", "nobody", data.toString()));
        }
    }

    private void run(String program, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(ROOT ? List.of("runuser", "-u", "nobody", "--") : List.of());
        command.addAll(List.of("env", "--chdir=/", System.getProperty("postgres") + "/bin/" + program));
        command.addAll(List.of(arguments));
        ChildJvm.execute(Map.of("PGDATA", data.toString()), command);
    }

    URI uri() {
        return URI.create("tls://127.0.0.1:" + port);
    }

    String log() throws IOException {
        return Files.readString(data.resolve("server.log"));
    }

    @Override
    public void close() throws IOException, InterruptedException {
        run("pg_ctl", "stop", "--mode=immediate");
        ChildJvm.execute(Map.of(), List.of("rm", "-r", data.toString()));
    }
}
