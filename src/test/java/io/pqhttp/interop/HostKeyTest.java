package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.sftp.PqSftpClient;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EngineIndependent;
import io.pqhttp.support.Peers;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Given one known_hosts file and one sshd, we log in exactly when OpenSSH's ssh accepts the host. */
@Tag("interop")
@EngineIndependent("Host keys are checked above the engine")
class HostKeyTest extends ClientTest {
    private static final String ACCEPTED = "accepted";
    /** Covers the host's name, and the alias that ssh is given. */
    private static final String PRINCIPAL = "*127.0.0.1*";

    private final Random random = new Random(Long.getLong("seed", 1));

    @TempDir
    Path directory;

    private OpenSsh server;
    private PqSftpClient client;
    private Path file;
    private String name;

    private void start(List<String> signing, String... directives) throws Exception {
        server = closing(new OpenSsh(signing, directives));
        file = directory.resolve("known_hosts");
        name = "[127.0.0.1]:" + server.port;
        client = closing(PqSftpClient.builder()
                .knownHosts(file)
                .identity(server.home.resolve("user_ecdsa"))
                .build());
    }

    private String ours() {
        try {
            client.connect(OpenSsh.USER, "127.0.0.1", server.port).close();
            return ACCEPTED;
        } catch (IOException e) {
            return e.getMessage();
        }
    }

    /** It has no credential to send, and so stops after judging the host. */
    private boolean sshAccepts(String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of("sh", "-c", "\"$@\" || true", "sh"));
        command.addAll(List.of(Peers.path("openssh/bin/ssh").toString(), "-Fnone", "-p" + server.port));
        command.addAll(List.of("-oUserKnownHostsFile=" + file, "-oGlobalKnownHostsFile=none", "-oBatchMode=yes"));
        command.addAll(List.of("-oStrictHostKeyChecking=yes", "-oPubkeyAuthentication=no", "-oIdentityAgent=none"));
        command.addAll(List.of(options));
        command.add(OpenSsh.USER + "@127.0.0.1");
        String output = ChildJvm.execute(Map.of(), command);
        assertThat(output).containsAnyOf("Permission denied", "Host key verification failed");
        return output.contains("Permission denied");
    }

    /** Our verdict, once ssh has agreed. With an alias, ssh does not go on to look the host up without its port. */
    private String agreedVerdict(String knownHosts) throws Exception {
        Files.writeString(file, knownHosts);
        String verdict = ours();
        assertThat(verdict.equals(ACCEPTED))
                .as("%s, for%n%s", verdict, knownHosts)
                .isEqualTo(sshAccepts("-oHostKeyAlias=" + name));
        return verdict;
    }

    private String any(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @Test
    void generatedFilesGetTheVerdictOfSsh() throws Exception {
        start(List.of("-s", "user_ed25519", "-h", "-n", PRINCIPAL));
        List<String> verdicts = new ArrayList<>();
        for (int i = 0; i < Integer.getInteger("cases", 60); i++) {
            StringBuilder text = new StringBuilder();
            for (int lines = 1 + random.nextInt(4); lines > 0; lines--) {
                String marker = any("", "", "@revoked ", "@cert-authority ");
                String hosts = any(name, name, "*", "[127.0.0.?]:*", "127.0.0.1", "*,!" + name, "x,*:" + server.port);
                String hostKey = any("host_ed25519", "host_ed25519", "host_ecdsa", "host_rsa", "host_ed25519-cert");
                // The first user key is also the authority, and the others stand for keys that the host once had.
                String otherKey = any("user_ed25519", "user_ed25519", "user_ecdsa", "user_rsa");
                String key = marker.isEmpty() ? any(hostKey, hostKey, otherKey) : any(hostKey, otherKey, otherKey);
                text.append(marker + hosts + " " + server.publicKey(key));
            }
            verdicts.add(agreedVerdict(text.toString()));
        }
        assertThat(String.join("\n", verdicts))
                .contains(ACCEPTED, "is not in", "differs from", "is revoked in", "authority that is revoked");
    }

    @Test
    void keyRevokedForEveryHostIsRefusedOnAnyPort() throws Exception {
        start(List.of());
        for (String kind : OpenSsh.KINDS) {
            String key = server.publicKey("host_" + kind);

            assertThat(agreedVerdict("@revoked * " + key + name + " " + key)).contains("is revoked in");
        }
        assertThat(server.log()).doesNotContain("userauth-request");
    }

    @Test
    void lineForPort22DoesNotVouchForAnotherPortThoughSshFallsBackOnIt() throws Exception {
        start(List.of());
        Files.writeString(file, "127.0.0.1 " + server.publicKey("host_ed25519"));

        assertThat(sshAccepts()).isTrue();
        assertThat(ours()).contains("add a line for " + name, "Line 1 is for port 22");
        Files.writeString(file, name + " " + server.publicKey("host_ed25519"), StandardCharsets.UTF_16);
        assertThat(ours()).contains("is read as UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -h -n *127.0.0.1*                      | accepted
            -h -n *127.0.0.1* -V 20200101:20200102 | expired
            -h -n other.test                       | invalid principal
            -h                                     | no principals
            -n *127.0.0.1*                         | not a host key
            -h -n *127.0.0.1* -t ssh-rsa           | SHA-1
            """)
    void certificateVouchesOnlyIfValidAndOtherwiseLeavesItToTheKey(String signing, String verdict) throws Exception {
        start(List.of(("-s user_rsa " + signing).split(" ", -1)));
        String authority = "@cert-authority * " + server.publicKey("user_rsa");

        assertThat(agreedVerdict(authority)).contains(verdict);
        assertThat(agreedVerdict(authority + name + " " + server.publicKey("host_ed25519")))
                .isEqualTo(ACCEPTED);
        assertThat(agreedVerdict(authority + name + " " + server.publicKey("user_ed25519")))
                .contains(verdict.equals(ACCEPTED) ? ACCEPTED : "differs from");
        assertThat(agreedVerdict(
                        "@revoked * " + server.publicKey("user_rsa") + name + " " + server.publicKey("host_ed25519")))
                .contains("authority that is revoked");
    }

    /** MINA's code for this key exchange has no check of certificates, and so must not take one. */
    @ParameterizedTest
    @ValueSource(strings = {"ssh-ed25519", "ecdsa-sha2-nistp256", "rsa-sha2-512"})
    void anotherHostsCertificateIsRefusedInGroupExchangeToo(String algorithm) throws Exception {
        start(
                List.of("-s", "user_rsa", "-h", "-n", "other.test"),
                "KexAlgorithms diffie-hellman-group-exchange-sha256",
                "HostKeyAlgorithms " + algorithm + "," + algorithm + "-cert-v01@openssh.com");

        assertThat(agreedVerdict("@cert-authority * " + server.publicKey("user_rsa")))
                .startsWith("The SSH handshake");
    }
}
