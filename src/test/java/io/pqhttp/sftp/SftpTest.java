package io.pqhttp.sftp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.ClientTest;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalSftpServer;
import io.pqhttp.testing.Relay;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.sftp.common.SftpException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against MINA's server, whose ML-KEM is BouncyCastle's. */
@NotOnFips("requireFips refuses SFTP")
class SftpTest extends ClientTest {
    @TempDir
    Path remote;

    @TempDir
    Path local;

    private LocalSftpServer server;

    @BeforeEach
    void startServer() throws IOException {
        server = closing(new LocalSftpServer(remote));
    }

    private PqSftpClient.Builder knowing(String knownHosts) throws IOException {
        return PqSftpClient.builder()
                .knownHosts(Files.writeString(local.resolve("known_hosts"), knownHosts))
                .password(Cert.PASSWORD);
    }

    private PqSftpSession connect(PqSftpClient.Builder builder) throws IOException {
        return connect(builder, server.port());
    }

    private PqSftpSession connect(PqSftpClient.Builder builder, int port) throws IOException {
        return closing(closing(builder.build()).connect("user", "127.0.0.1", port));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mlkem768x25519-sha256",
                "mlkem768nistp256-sha256",
                "mlkem1024nistp384-sha384",
                "sntrup761x25519-sha512"
            })
    void eachHybridCarriesAFile(String only) throws Exception {
        PqSftpSession session = connect(
                knowing(server.knownHostsLine()).keyExchanges(List.of(only)).requirePostQuantum(true));
        session.upload(Files.writeString(local.resolve("a"), only), "a");

        assertThat(remote.resolve("a")).hasContent(only);
        assertThat(session.keyExchange()).isEqualTo(only);
        assertThat(session.sftp().stat("a").getSize()).isEqualTo(only.length());
    }

    @Test
    void hostKeyThatIsUnknownChangedOrRevokedIsRefusedBeforeThePassword() throws Exception {
        String host = "[127.0.0.1]:" + server.port() + " ";
        String other = PublicKeyEntry.toString(Cert.keys("EC", 256).getPublic());
        for (Map.Entry<String, String> test : Map.of(
                        "",
                        "is not in",
                        "127.0.0.1 " + server.hostKey(),
                        "is not in",
                        "# " + server.knownHostsLine(),
                        "is not in",
                        host + "ecdsa-sha2-nistp256 !!!",
                        "Line 1 could not be read",
                        host + other,
                        "differs from the one in",
                        server.knownHostsLine() + "@revoked " + server.knownHostsLine(),
                        "is revoked in")
                .entrySet()) {
            assertThatThrownBy(() -> connect(knowing(test.getKey())))
                    .isInstanceOf(IOException.class)
                    .hasMessageContainingAll("SHA256:", test.getValue(), "known_hosts");
            assertThat(local.resolve("known_hosts")).hasContent(test.getKey());
        }
        assertThat(server.logins()).isZero();
    }

    @Test
    void verifierThatRefusesOrThrowsStopsTheLogin() {
        PqSftpClient.Builder builder = PqSftpClient.builder().password(Cert.PASSWORD);

        assertThatThrownBy(() -> connect(builder.hostKeyVerifier((session, address, key) -> false)))
                .hasMessageContainingAll("SHA256:", "refused by hostKeyVerifier");
        assertThatThrownBy(() -> connect(builder.hostKeyVerifier((session, address, key) -> {
                    throw new IllegalStateException("no database");
                })))
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll("hostKeyVerifier", "threw", "no database");
        assertThat(server.logins()).isZero();
    }

    @Test
    void laterKeyExchangeWithAnotherHostKeyEndsTheSession() throws Exception {
        AtomicReference<KeyPair> key = new AtomicReference<>(Cert.keys("EC", 256));
        server = closing(new LocalSftpServer(remote, it -> it.setKeyPairProvider(from -> List.of(key.get()))));
        PqSftpSession session =
                connect(knowing("* " + PublicKeyEntry.toString(key.get().getPublic())));
        ClientSession ssh = session.sftp().getClientSession();

        ssh.reExchangeKeys().verify(PATIENT.multipliedBy(10));
        assertThat(session.sftp().stat(".").isDirectory()).isTrue();
        key.set(Cert.keys("EC", 256));
        assertThatThrownBy(() -> ssh.reExchangeKeys().verify(PATIENT.multipliedBy(10)))
                .isInstanceOf(IOException.class);
        assertThatThrownBy(() -> session.sftp().stat(".")).isInstanceOf(IOException.class);
    }

    @Test
    void defaultIsTheUsersOwnFileAndAnEntryForTheAddressDoesNotVouchForAName() throws Exception {
        setProperty("user.home", local);
        PqSftpClient client =
                closing(PqSftpClient.builder().password(Cert.PASSWORD).build());

        assertThatThrownBy(() -> client.connect("user", "127.0.0.1", server.port()))
                .hasMessageContaining("There is no such file");
        Files.writeString(Files.createDirectory(local.resolve(".ssh")).resolve("known_hosts"), server.knownHostsLine());
        assertThat(closing(client.connect("user", "127.0.0.1", server.port())).postQuantum())
                .isTrue();
        assertThatThrownBy(() -> client.connect("user", "localhost", server.port()))
                .hasMessageContaining("is not in");
    }

    @Test
    void knownHostsIsReadAsPeopleSaveIt() throws Exception {
        String line = "a.test,[127.0.0.1]:" + server.port() + "\t" + server.hostKey() + " caf\u00e9";
        for (String text : List.of("\ufeff" + line, "nonsense\r\n\r\n  " + line + "  \r\n")) {
            assertThat(connect(knowing(text)).postQuantum()).isTrue();
        }
    }

    @Test
    void failedTransferLosesNothingOnEitherSide() throws Exception {
        PqSftpSession session = connect(knowing(server.knownHostsLine()));
        Path kept = Files.writeString(local.resolve("kept"), "local");
        Files.writeString(remote.resolve("kept"), "remote");

        assertThatThrownBy(() -> session.download("missing", kept))
                .isInstanceOf(SftpException.class)
                .hasMessageContaining("missing on the server");
        assertThatThrownBy(() -> session.upload(local.resolve("missing"), "kept"))
                .isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> session.upload(local, "kept")).hasMessageContaining("is a directory");
        assertThat(kept).hasContent("local");
        assertThat(remote.resolve("kept")).hasContent("remote");
        assertThat(local).isDirectoryNotContaining("glob:**.part");
    }

    @Test
    void serverThatFallsSilentInADownloadIsGivenUpAndLeavesNoPartialFile() throws Exception {
        Files.write(remote.resolve("large"), new byte[20 << 20]);
        AtomicLong passed = new AtomicLong();
        Relay relay =
                closing(new Relay(URI.create("sftp://127.0.0.1:" + server.port()), number -> (toServer, piece, to) -> {
                    if (passed.addAndGet(piece.length) < 1 << 20) {
                        Relay.FAITHFUL.pass(toServer, piece, to);
                    }
                }));
        int port = relay.uri().getPort();
        PqSftpSession session =
                connect(knowing("[127.0.0.1]:" + port + " " + server.hostKey()).timeout(PATIENT), port);

        assertThatThrownBy(() -> session.download("large", local.resolve("large")))
                .isInstanceOf(IOException.class);
        assertThat(local.toFile().list()).containsExactly("known_hosts");
    }

    @Test
    void eachFailureToConnectNamesItsStep() throws Exception {
        PqSftpClient.Builder builder = knowing(server.knownHostsLine());

        assertThatThrownBy(() -> connect(builder, freePort()))
                .isInstanceOf(ConnectException.class)
                .hasMessageContaining("refused");
        assertThatThrownBy(() -> connect(builder.password("wrong")))
                .hasMessageContaining("Could not log in as \"user\"")
                .hasMessageNotContaining("wrong");
        assertThatThrownBy(() -> connect(builder.timeout(SHORT), silentServer().getPort()))
                .hasMessageContaining("300 ms (timeout)");
    }

    @Test
    void impossibleSettingsAreRefusedByName() throws Exception {
        Path notAKey = Files.writeString(local.resolve("key.pub"), server.hostKey());
        Map.<String, UnaryOperator<PqSftpClient.Builder>>of(
                        "keyExchanges must be", b -> b.keyExchanges(List.of("rot13")),
                        "requirePostQuantum(true) contradicts",
                                b -> b.keyExchanges(List.of("curve25519-sha256"))
                                        .requirePostQuantum(true),
                        "legacyAlgorithms must be", b -> b.legacyAlgorithms(List.of("none")),
                        "timeout", b -> b.timeout(Duration.ZERO),
                        "identity or password", b -> b.password(null),
                        "no private key", b -> b.identity(notAKey),
                        "hostKeyVerifier contradicts",
                                b -> b.knownHosts(notAKey).hostKeyVerifier((session, address, key) -> true))
                .forEach((message, setting) -> assertThatThrownBy(
                                setting.apply(PqSftpClient.builder().password("x"))::build)
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining(message));
    }
}
