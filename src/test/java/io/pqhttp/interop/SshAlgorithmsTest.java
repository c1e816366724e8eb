package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.sftp.PqSftpClient;
import io.pqhttp.sftp.PqSftpSession;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Peers;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalSftpServer;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.kex.BuiltinDHFactories;
import org.apache.sshd.common.kex.DHG;
import org.apache.sshd.common.kex.DHGroupData;
import org.apache.sshd.common.kex.KexProposalOption;
import org.apache.sshd.common.kex.KeyExchange;
import org.apache.sshd.common.kex.KeyExchangeFactory;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.kex.DHGEXServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What OpenSSH's client refuses by default is refused here too, until legacyAlgorithms names it. */
@Tag("interop")
class SshAlgorithmsTest extends ClientTest {
    @TempDir
    Path directory;

    private static String ssh(String... arguments) throws Exception {
        String command = Peers.path("openssh/bin/ssh") + " -Fnone -T " + String.join(" ", arguments) + " || true";
        return ChildJvm.execute(Map.of(), List.of("sh", "-c", command));
    }

    private static String sshAt(int port, String... options) throws Exception {
        return ssh(
                "-oBatchMode=yes -oIdentityAgent=none -oUserKnownHostsFile=/dev/null -oStrictHostKeyChecking=no",
                "-oPubkeyAuthentication=no -p" + port,
                String.join(" ", options),
                "tester@127.0.0.1 true");
    }

    private static PqSftpClient.Builder trustingAnyKey() {
        return PqSftpClient.builder().hostKeyVerifier((session, address, key) -> true);
    }

    private PqSftpSession connect(PqSftpClient.Builder builder, int port) throws IOException {
        return closing(closing(builder.build()).connect(OpenSsh.USER, "127.0.0.1", port));
    }

    private void assertNeeds(String name, PqSftpClient.Builder builder, int port) throws IOException {
        assertThatThrownBy(() -> connect(builder, port)).hasMessageContaining("add " + name + " to legacyAlgorithms");
        assertThat(connect(builder.legacyAlgorithms(List.of(name)), port).sftp().isOpen())
                .isTrue();
    }

    @Test
    void defaultOfferIsWithinThatOfSsh() throws Exception {
        LocalSftpServer server = closing(new LocalSftpServer(directory));
        ClientSession session = connect(trustingAnyKey().password(Cert.PASSWORD), server.port())
                .sftp()
                .getClientSession();
        List<String> settings = ssh("-G", "127.0.0.1").lines().toList();
        // Two more ML-KEM hybrids, and two flags that are no algorithms.
        String beyond = "mlkem768nistp256-sha256|mlkem1024nistp384-sha384|ext-info-c|kex-strict-c-v00@openssh.com";

        Map.of(
                        "kexalgorithms ", KexProposalOption.ALGORITHMS,
                        "hostkeyalgorithms ", KexProposalOption.SERVERKEYS,
                        "pubkeyacceptedalgorithms ", KexProposalOption.SERVERKEYS,
                        "ciphers ", KexProposalOption.C2SENC,
                        "macs ", KexProposalOption.S2CMAC)
                .forEach((setting, kind) -> {
                    String theirs = settings.stream()
                            .filter(line -> line.startsWith(setting))
                            .findFirst()
                            .orElseThrow();
                    assertThat(session.getClientKexProposals().get(kind).split(",", -1))
                            .filteredOn(name -> !name.matches(beyond))
                            .hasSizeGreaterThan(5)
                            .isSubsetOf(theirs.split("[ ,]", -1));
                });
    }

    @ParameterizedTest
    @CsvSource({
        "kex, KexAlgorithms, diffie-hellman-group14-sha1",
        "cipher, Ciphers, aes128-cbc",
        "mac, MACs, hmac-md5",
        "key-sig, HostKeyAlgorithms, ssh-rsa"
    })
    void serverWithOnlyAnOldAlgorithm(String query, String directive, String name) throws Exception {
        OpenSsh server = closing(new OpenSsh(directive + " " + name, "Ciphers aes128-ctr"));

        assertThat(ssh("-Q", query).lines()).contains(name);
        assertThat(sshAt(server.port)).contains("no matching");
        assertNeeds(name, trustingAnyKey().identity(server.home.resolve("user_ecdsa")), server.port);
    }

    @Test
    void serverThatTakesOnlySha1ForALogin() throws Exception {
        OpenSsh server = closing(new OpenSsh("PubkeyAcceptedAlgorithms ssh-rsa"));

        assertNeeds("ssh-rsa", trustingAnyKey().identity(server.home.resolve("user_rsa")), server.port);
    }

    @Test
    void certificateThatIsSignedWithSha1() throws Exception {
        OpenSsh server = closing(new OpenSsh(List.of("-s", "user_rsa", "-t", "ssh-rsa", "-h", "-n", "127.0.0.1")));
        Path known = Files.writeString(directory.resolve("known"), "@cert-authority * " + server.publicKey("user_rsa"));
        Path key = server.home.resolve("user_ecdsa");

        assertNeeds("ssh-rsa", PqSftpClient.builder().knownHosts(known).identity(key), server.port);
        assertNeeds("ssh-rsa", trustingAnyKey().identity(key), server.port);
    }

    private static KeyPair rsa768() throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA", "SunRsaSign");
        generator.initialize(768);
        return generator.generateKeyPair();
    }

    /** OpenSSH's own server cannot be made this weak. */
    private void assertPasswordNeeds(String name, String sshSays, Consumer<SshServer> weaken) throws Exception {
        LocalSftpServer server = closing(new LocalSftpServer(directory, weaken));

        assertThat(sshAt(server.port())).contains(sshSays);
        assertNeeds(name, trustingAnyKey().password(Cert.PASSWORD), server.port());
        assertThat(server.logins()).isOne();
    }

    @Test
    void hostKeyThatIsTooSmall() throws Exception {
        KeyPair small = rsa768();

        assertPasswordNeeds("rsa-768", "Invalid key length", it -> it.setKeyPairProvider(KeyPairProvider.wrap(small)));
    }

    @Test
    void groupThatIsTooSmall() throws Exception {
        KeyExchangeFactory small = new KeyExchangeFactory() {
            @Override
            public String getName() {
                return BuiltinDHFactories.dhgex256.getName();
            }

            @Override
            public KeyExchange createKeyExchange(Session session) {
                return new DHGEXServer(BuiltinDHFactories.dhgex256, session) {
                    @Override
                    protected DHG chooseDH(int min, int preferred, int max) throws Exception {
                        return getDH(new BigInteger(DHGroupData.getP1()), BigInteger.TWO);
                    }
                };
            }
        };

        assertPasswordNeeds("dh-1024", "group out of range", it -> it.setKeyExchangeFactories(List.of(small)));
    }

    @Test
    void identityThatIsTooSmall() throws Exception {
        LocalSftpServer server =
                closing(new LocalSftpServer(directory, it -> it.setPublickeyAuthenticator((user, key, from) -> true)));

        assertNeeds("rsa-768", trustingAnyKey().identity(rsa768()), server.port());
    }
}
