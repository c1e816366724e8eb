package io.pqhttp.sftp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.NotPostQuantumException;
import io.pqhttp.child.KyberLogin;
import io.pqhttp.internal.engine.jni.Kem;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.NotOnPortable;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.KyberServer;
import io.pqhttp.testing.LocalSftpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.sshd.common.kex.KeyExchangeFactory;
import org.apache.sshd.server.ServerBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When Kyber is offered, loaded and refused. Its oracles are in AsyncSshTest and crt-native's kyber_test.c. */
@NotOnPortable("It has no Kyber")
@NotOnFips("requireFips refuses SFTP")
class KyberTest extends ClientTest {
    private static final String P256 = "ecdh-nistp256-kyber-512r3-sha256-d00@openquantumsafe.org";
    private static final String P384 = "ecdh-nistp384-kyber-768r3-sha384-d00@openquantumsafe.org";
    private static final String P521 = "ecdh-nistp521-kyber-1024r3-sha512-d00@openquantumsafe.org";
    private static final String X25519 = "x25519-kyber-512r3-sha256-d00@amazon.com";

    @TempDir
    Path directory;

    private LocalSftpServer serverWith(List<KeyExchangeFactory> keyExchanges) throws IOException {
        return closing(new LocalSftpServer(directory, server -> server.setKeyExchangeFactories(keyExchanges)));
    }

    private PqSftpSession connect(LocalSftpServer server, List<String> offer) throws IOException {
        PqSftpClient client = closing(PqSftpClient.builder()
                .keyExchanges(offer)
                .requirePostQuantum(true)
                .knownHosts(Files.writeString(directory.resolve("known_hosts"), server.knownHostsLine()))
                .password(Cert.PASSWORD)
                .build());
        return closing(client.connect("user", "127.0.0.1", server.port()));
    }

    @ParameterizedTest
    @ValueSource(strings = {P256, P384, P521, X25519})
    void eachIsPostQuantumAndCarriesAFileAfterANewKeyExchange(String only) throws Exception {
        PqSftpSession session = connect(serverWith(KyberServer.keyExchanges()), List.of(only));
        session.sftp().getClientSession().reExchangeKeys().verify(PATIENT.multipliedBy(10));
        session.upload(Files.writeString(directory.resolve("a"), only), "b");

        assertThat(directory.resolve("b")).hasContent(only);
        assertThat(session.keyExchange()).isEqualTo(only);
        assertThat(session.postQuantum()).isTrue();
    }

    @Test
    void serverWithOnlyKyberIsRefusedUntilItIsNamedAndTheErrorSaysSo() throws Exception {
        LocalSftpServer server = serverWith(KyberServer.keyExchanges());

        assertThatThrownBy(() -> connect(server, null))
                .isInstanceOf(NotPostQuantumException.class)
                .hasMessageContainingAll(X25519, "Kyber is offered only when keyExchanges names it");
        assertThat(server.logins()).isZero();
    }

    @Test
    void libraryIsLoadedOnlyWhenNamedAndTheInventoryHasTheMethod() throws Exception {
        LocalSftpServer server = serverWith(Stream.concat(
                        KyberServer.keyExchanges().stream(), ServerBuilder.setUpDefaultKeyExchanges(true).stream())
                .toList());
        Path inventory = directory.resolve("inventory.jsonl");

        assertThat(new ChildJvm()
                        .with("-Dpqhttp.inventory=" + inventory)
                        .run(KyberLogin.class, server.port(), "usual", "mlkem768nistp256-sha256", X25519))
                .containsSubsequence(
                        "mlkem768x25519-sha256, loaded: false",
                        "mlkem768nistp256-sha256, loaded: false",
                        X25519 + ", loaded: true");
        assertThat(Files.readAllLines(inventory))
                .filteredOn(line -> line.contains(X25519))
                .singleElement()
                .asString()
                .contains("\"outcome\":\"post-quantum\"");
    }

    @Test
    void portableEngineRefusesItByName() {
        setProperty("pqhttp.engine", "portable");

        assertThatIllegalArgumentException()
                .isThrownBy(PqSftpClient.builder()
                        .keyExchanges(List.of("mlkem768x25519-sha256", P384))
                        .password("secret")::build)
                .withMessage("keyExchanges [" + P384 + "] contradicts the portable engine, which has no Kyber");
    }

    @ParameterizedTest
    @ValueSource(strings = {P256, X25519})
    void changedCiphertextEndsTheHandshakeBeforeThePassword(String only) throws Exception {
        LocalSftpServer server = serverWith(KyberServer.keyExchanges(ciphertext -> {
            ciphertext[0] ^= 1;
            return ciphertext;
        }));

        assertThatThrownBy(() -> connect(server, List.of(only)))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("signature verification failed");
        assertThat(server.logins()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {P256, X25519})
    void missingCiphertextEndsTheHandshakeBeforeThePassword(String only) throws Exception {
        LocalSftpServer server = serverWith(KyberServer.keyExchanges(ciphertext -> new byte[0]));

        assertThatThrownBy(() -> connect(server, List.of(only)))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("length");
        assertThat(server.logins()).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = "KYBER.*", mode = EnumSource.Mode.MATCH_ALL)
    void keysAreFreshAndGoodForOneCiphertextOnManyThreads(Kem level) {
        assertThat(IntStream.range(0, 200).parallel().mapToObj(i -> {
                    Kem.Key key = level.generate();
                    byte[] ciphertext = new byte[level.ciphertextBytes];
                    byte[] secret = level.encapsulate(key.publicKey(), ciphertext);

                    assertThat(key.decapsulate(ciphertext)).isEqualTo(secret);
                    assertThatThrownBy(() -> key.decapsulate(ciphertext)).hasMessageContaining("has been used");
                    return HexFormat.of().formatHex(key.publicKey());
                }))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @EnumSource(names = "KYBER.*", mode = EnumSource.Mode.MATCH_ALL)
    void ciphertextOfAnotherSizeIsAnError(Kem level) {
        for (int size : new int[] {0, level.ciphertextBytes - 1, level.ciphertextBytes + 1, 100_000}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> level.generate().decapsulate(new byte[size]))
                    .withMessageContaining("the ciphertext is not of Kyber-");
        }
    }
}
