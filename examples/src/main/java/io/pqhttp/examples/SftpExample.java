package io.pqhttp.examples;

import io.pqhttp.sftp.PqSftpClient;
import io.pqhttp.sftp.PqSftpSession;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalSftpServer;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sftp",
        description =
                "Uploads a file, downloads it again and compares the two. It uses a local server, unless URL names yours.")
final class SftpExample implements Callable<Integer> {
    @Parameters(
            arity = "0..1",
            paramLabel = "URL",
            description = "sftp://user@host:port, whose key ~/.ssh/known_hosts has")
    private @Nullable URI server;

    @Option(names = "--identity", paramLabel = "FILE", description = "The private key to log in with.")
    private @Nullable Path identity;

    @Override
    public Integer call() throws IOException {
        PqSftpClient.Builder builder = PqSftpClient.builder().requirePostQuantum(true);
        Path directory = Files.createTempDirectory("pqhttp-example");
        try {
            if (server == null) {
                try (LocalSftpServer local = new LocalSftpServer(directory)) {
                    Path knownHosts = Files.writeString(directory.resolve("known_hosts"), local.knownHostsLine());
                    builder.knownHosts(knownHosts).password(Cert.PASSWORD);
                    return roundTrip(builder, URI.create("sftp://user@127.0.0.1:" + local.port()), directory);
                }
            }
            if (identity == null || server.getUserInfo() == null) {
                throw new IllegalArgumentException("Give the server as sftp://user@host, and a key with --identity");
            }
            return roundTrip(builder.identity(identity), server, directory);
        } finally {
            Stream.of(Objects.requireNonNull(directory.toFile().listFiles())).forEach(File::delete);
            Files.delete(directory);
        }
    }

    private static int roundTrip(PqSftpClient.Builder builder, URI uri, Path directory) throws IOException {
        Path sent = Files.writeString(directory.resolve("sent.txt"), "Sent at " + Instant.now());
        Path received = directory.resolve("received.txt");
        String remote = "pqhttp-example-" + UUID.randomUUID() + ".txt";
        try (PqSftpClient client = builder.build();
                PqSftpSession session = client.connect(uri.getUserInfo(), uri.getHost(), uri.getPort())) {
            System.out.println("Key exchange: " + session.keyExchange());
            session.upload(sent, remote);
            session.download(remote, received);
            session.sftp().remove(remote);
        }
        boolean same = Files.mismatch(sent, received) < 0;
        System.out.println(same ? "The file came back intact" : "The file came back changed");
        return same ? 0 : 1;
    }
}
