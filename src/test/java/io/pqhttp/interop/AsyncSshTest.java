package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.sftp.PqSftpClient;
import io.pqhttp.sftp.PqSftpSession;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.NotOnPortable;
import io.pqhttp.support.Peers;
import io.pqhttp.testing.Cert;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Kyber key exchanges against asyncssh with kyber-py, which share no code with MINA or liboqs. */
@Tag("interop")
@NotOnPortable("It has no Kyber")
class AsyncSshTest extends ClientTest {
    @TempDir
    Path remote;

    @TempDir
    Path local;

    @Test
    void eachKyberHybridCarriesAFileBothWays() throws Exception {
        int port = freePort();
        Path knownHosts = local.resolve("known_hosts");
        closing(new Daemon(
                port,
                local.resolve("log"),
                Peers.path("asyncssh/bin/python"),
                "src/test/python/kyber_sftp_server.py",
                port,
                remote,
                knownHosts,
                Cert.PASSWORD));

        for (String only : List.of(
                "ecdh-nistp256-kyber-512r3-sha256-d00@openquantumsafe.org",
                "ecdh-nistp384-kyber-768r3-sha384-d00@openquantumsafe.org",
                "ecdh-nistp521-kyber-1024r3-sha512-d00@openquantumsafe.org",
                "x25519-kyber-512r3-sha256-d00@amazon.com")) {
            PqSftpClient client = closing(PqSftpClient.builder()
                    .keyExchanges(List.of(only))
                    .requirePostQuantum(true)
                    .knownHosts(knownHosts)
                    .password(Cert.PASSWORD)
                    .build());
            // Every other secret of P-521 starts with a zero byte, which both ends must hash.
            for (int i = 0; i < (only.contains("nistp521") ? 12 : 1); i++) {
                try (PqSftpSession session = client.connect("user", "127.0.0.1", port)) {
                    assertThat(session.keyExchange()).isEqualTo(only);
                    carryAFile(session);
                }
            }
        }
    }

    private void carryAFile(PqSftpSession session) throws Exception {
        byte[] content = new byte[100_000];
        new Random().nextBytes(content);
        session.upload(Files.write(local.resolve("sent"), content), "file");
        session.download("file", local.resolve("received"));

        assertThat(remote.resolve("file")).hasBinaryContent(content);
        assertThat(local.resolve("received")).hasBinaryContent(content);
    }
}
