package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.NotPostQuantumException;
import io.pqhttp.child.SftpLogin;
import io.pqhttp.sftp.PqSftpClient;
import io.pqhttp.sftp.PqSftpSession;
import io.pqhttp.support.Body;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Jars;
import io.pqhttp.support.NotOnPortable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.logging.Level;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("interop")
class OpenSshTest extends ClientTest {
    private static final String CLASSICAL = "KexAlgorithms curve25519-sha256,ecdh-sha2-nistp256";

    @TempDir
    Path directory;

    private PqSftpClient.Builder builder(OpenSsh server) throws IOException {
        return PqSftpClient.builder()
                .knownHosts(server.knownHosts("ecdsa"))
                .identity(server.home.resolve("user_ecdsa"));
    }

    private PqSftpSession connect(PqSftpClient.Builder builder, OpenSsh server) throws IOException {
        return closing(closing(builder.build()).connect(OpenSsh.USER, "127.0.0.1", server.port));
    }

    @ParameterizedTest
    @ValueSource(strings = {"mlkem768x25519-sha256", "mlkem768nistp256-sha256"})
    void fileMakesTheRoundTripAcrossSeveralKeyExchanges(String only) throws Exception {
        OpenSsh server = closing(new OpenSsh("KexAlgorithms curve25519-sha256," + only, "RekeyLimit 1M"));
        byte[] bytes = Body.random(6 << 20);
        PqSftpSession session = connect(builder(server).requirePostQuantum(true), server);

        session.upload(Files.write(directory.resolve("up"), bytes), "a file; $(with) a name");
        session.download("a file; $(with) a name", directory.resolve("down"));
        assertThat(server.home.resolve("a file; $(with) a name")).hasBinaryContent(bytes);
        assertThat(directory.resolve("down")).hasBinaryContent(bytes);
        assertThat(session.keyExchange()).isEqualTo(only);
        assertThat(session.postQuantum()).isTrue();
        assertThat(server.log().lines().filter(line -> line.contains("kex: algorithm: ")))
                .hasSizeGreaterThan(2)
                .allMatch(line -> line.contains(only));
    }

    @Test
    void serverThatForbidsStatStillTakesAndGivesFiles() throws Exception {
        OpenSsh server = closing(new OpenSsh("ForceCommand internal-sftp -P stat,lstat,fstat,realpath,opendir"));
        PqSftpSession session = connect(builder(server), server);

        // Around the size of one read, and beyond all the reads that are sent ahead.
        for (int size : new int[] {0, 1, 32_754, 32_755, 32_756, 65_510, 3_000_001}) {
            byte[] bytes = Body.random(size);
            session.upload(Files.write(directory.resolve("up"), bytes), "file" + size);
            session.download("file" + size, directory.resolve("down"));
            assertThat(directory.resolve("down")).hasBinaryContent(bytes);
        }
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(directory.resolve("down"))))
                .isEqualTo("rw-------");
        assertThatThrownBy(() -> session.sftp().stat("file0")).hasMessageContaining("Permission denied");
        assertThatThrownBy(() -> session.download("missing", directory.resolve("down")))
                .hasMessageContaining("missing on the server: No such file");
    }

    @Test
    void addressThatRefusesOrNeverAnswersIsPassedOver() throws Exception {
        OpenSsh server = closing(new OpenSsh(List.of("-s", "user_ecdsa", "-h", "-n", "sftp.test")));
        closing(new Socket()).bind(new InetSocketAddress("127.0.0.2", server.port));
        // Linux drops a SYN when the backlog is full.
        ServerSocket full = closing(new ServerSocket(server.port, 1, InetAddress.getByName("127.0.0.3")));
        for (int i = 0; i < 2; i++) {
            closing(new Socket(full.getInetAddress(), server.port));
        }
        Path hosts = Files.writeString(
                directory.resolve("hosts"), "127.0.0.2 sftp.test\n127.0.0.3 sftp.test\n127.0.0.1 sftp.test\n");
        Path known =
                Files.writeString(directory.resolve("known"), "@cert-authority * " + server.publicKey("user_ecdsa"));

        assertThat(new ChildJvm()
                        .with("-Djdk.net.hosts.file=" + hosts, "-Dhost=SFTP.test")
                        .run(SftpLogin.class, server.port, known, server.home.resolve("user_ecdsa")))
                .contains("result: mlkem768x25519-sha256");
    }

    @Test
    void classicalServerIsRefusedBeforeAnyLoginOrWarnedOfOnce() throws Exception {
        OpenSsh server = closing(new OpenSsh(CLASSICAL));
        String origin = "sftp://127.0.0.1:" + server.port;

        assertThatThrownBy(() -> connect(builder(server).requirePostQuantum(true), server))
                .isInstanceOfSatisfying(
                        NotPostQuantumException.class,
                        refusal -> assertThat(refusal.origin()).isEqualTo(origin))
                .hasMessageContainingAll("requirePostQuantum", "curve25519-sha256");
        assertThat(server.log()).doesNotContain("userauth");

        PqSftpClient lenient = closing(builder(server).build());
        for (int i = 0; i < 2; i++) {
            assertThat(closing(lenient.connect(OpenSsh.USER, "127.0.0.1", server.port))
                            .postQuantum())
                    .isFalse();
        }
        // The refusal has a line of its own.
        assertThat(logs.at(Level.WARNING))
                .hasSize(2)
                .filteredOn(line -> !line.startsWith("requirePostQuantum is set"))
                .containsExactly(origin + " is not post-quantum: it negotiated curve25519-sha256 in SSH-2.0");
    }

    @Test
    void jvmsRequirementIsAFloorThatOnlyItsOwnExemptionLowers() throws Exception {
        OpenSsh server = closing(new OpenSsh(CLASSICAL));
        setProperty("pqhttp.requirePostQuantum", "true");

        for (Boolean asked : new Boolean[] {null, false, true}) {
            assertThatThrownBy(() -> connect(builder(server).requirePostQuantum(asked), server))
                    .isInstanceOf(NotPostQuantumException.class)
                    .hasMessageContaining("pqhttp.postQuantumExemptHosts");
        }
        PqSftpClient.Builder classical =
                builder(server).requirePostQuantum(false).keyExchanges(List.of("curve25519-sha256"));
        assertThatThrownBy(classical::build).hasMessageContaining("contradicts keyExchanges");
        setProperty("pqhttp.postQuantumExemptHosts", "other.test");
        assertThatThrownBy(() -> connect(classical, server)).isInstanceOf(NotPostQuantumException.class);
        assertThat(server.log()).doesNotContain("userauth");

        setProperty("pqhttp.postQuantumExemptHosts", "127.0.0.1");
        assertThat(connect(builder(server), server).keyExchange()).isEqualTo("curve25519-sha256");
    }

    @Test
    void hostThatIsKnownOnlyByItsCertificateShowsItAgainInALaterKeyExchange() throws Exception {
        OpenSsh server = closing(new OpenSsh(List.of("-s", "user_ecdsa", "-h", "-n", "127.0.0.1"), "RekeyLimit 64K"));
        Path known =
                Files.writeString(directory.resolve("known"), "@cert-authority * " + server.publicKey("user_ecdsa"));
        byte[] bytes = Body.random(1 << 20);

        connect(builder(server).knownHosts(known), server).upload(Files.write(directory.resolve("up"), bytes), "up");
        assertThat(server.home.resolve("up")).hasBinaryContent(bytes);
        assertThat(server.log().lines().filter(line -> line.contains("kex: host key algorithm: ")))
                .hasSizeGreaterThan(1)
                .allMatch(line -> line.contains("-cert-v01"));
    }

    @Test
    void shellThatGreetsBeforeSftpIsQuoted() throws Exception {
        OpenSsh server = closing(new OpenSsh("ForceCommand echo Welcome aboard; cat >/dev/null"));

        assertThatThrownBy(() -> connect(builder(server), server))
                .hasMessageContainingAll("Could not start SFTP", "printed \"Welcome aboard", "shell");
    }

    @Test
    void anyOneKindOfKeyOnFileWillDoHashedOrNot() throws Exception {
        OpenSsh server = closing(new OpenSsh());
        for (String kind : List.of("ed25519", "ecdsa", "rsa")) {
            Path known = server.knownHosts(kind);
            if (kind.equals("rsa")) {
                server.keygen("-H", "-f", known.toString());
                server.keygen("-p", "-N", "open sesame", "-f", "user_rsa");
            }
            PqSftpClient.Builder builder = PqSftpClient.builder()
                    .knownHosts(known)
                    .identity(server.home.resolve("user_" + kind), "open sesame");

            assertThat(connect(builder, server).keyExchange()).isEqualTo("mlkem768x25519-sha256");
        }
        assertThatThrownBy(builder(server).identity(server.home.resolve("user_rsa"), "wrong")::build)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("user_rsa");
    }

    @Test
    @NotOnPortable("It does need BouncyCastle")
    void mlKemNeedsNoBouncyCastleAndEd25519SaysThatItDoes() throws Exception {
        OpenSsh server = closing(new OpenSsh());
        Path key = server.home.resolve("user_ecdsa");
        String output = new ChildJvm()
                .classPath(Jars.leastClassPath("sshd-osgi", "sshd-sftp") + ":" + Jars.library())
                .run(
                        SftpLogin.class,
                        server.port,
                        server.knownHosts("ecdsa"),
                        key,
                        server.knownHosts("ed25519"),
                        key,
                        server.knownHosts("ecdsa"),
                        server.home.resolve("user_ed25519"));

        assertThat(output.lines().filter(line -> line.startsWith("result: ")))
                .satisfiesExactly(
                        line -> assertThat(line).endsWith(" mlkem768x25519-sha256"),
                        line -> assertThat(line).contains("Line 1 was passed over", "bcprov"),
                        line -> assertThat(line).contains("user_ed25519 cannot be used", "bcprov"));
    }
}
