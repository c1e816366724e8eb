package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;

import io.pqhttp.TlsCipherPreference;
import io.pqhttp.support.Await;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.Peers;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.logging.Level;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The oracle is the key log that Go's TLS writes on the server's side, in caddy. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It checks POSIX permissions")
@NotOnFips("requireFips refuses a key log")
class KeyLogTest extends ClientTest {
    @TempDir
    Path directory;

    private Path ours;

    @BeforeEach
    void turnOn() {
        ours = directory.resolve("our keys");
        setProperty("pqhttp.keyLogFile", ours);
    }

    private URI caddy(String protocol) throws IOException {
        int port = freePort();
        Files.writeString(directory.resolve("server.pem"), Cert.pem(Pki.SERVER.chain()) + Pki.SERVER.keyPem());
        Path configuration =
                Files.writeString(directory.resolve("Caddyfile"), """
                {
                  admin off
                  auto_https off
                  ocsp_stapling off
                  persist_config off
                  storage file_system %1$s/storage
                }
                https://:%2$d {
                  bind 127.0.0.1
                  tls %1$s/server.pem %1$s/server.pem {
                    protocols %3$s %3$s
                    insecure_secrets_log %1$s/theirs
                  }
                  respond ok
                }
                """.formatted(directory, port, protocol));
        Path log = directory.resolve("log");
        closing(new Daemon(
                port, log, "env", "HOME=" + directory, Peers.path("caddy/bin/caddy"), "run", "-c", configuration));
        Await.until(() -> contentOf(log.toFile()).contains("serving initial configuration"));
        return URI.create("https://127.0.0.1:" + port);
    }

    /** The legacy engine finds none of its hybrids there, so a second handshake follows on the current one. */
    @Tag("interop")
    @ParameterizedTest
    @CsvSource({
        "SYNC, tls1.3, TLS_CIPHER_PQ_DEFAULT, 4",
        "HTTP2, tls1.2, TLS_CIPHER_PQ_DEFAULT, 1",
        "HTTP3, tls1.3, TLS_CIPHER_PQ_DEFAULT, 4",
        "ASYNC, tls1.3, TLS_CIPHER_PREF_PQ_TLSv1_0_2021_05, 8",
        "ASYNC, tls1.2, TLS_CIPHER_PREF_PQ_TLSv1_0_2021_05, 2"
    })
    void theLinesAreThoseOfTheServer(Flavor flavor, String protocol, TlsCipherPreference preference, int lines)
            throws Exception {
        URI uri = caddy(protocol);

        assertThat(client(flavor, b -> b.tlsCipherPreference(preference))
                        .get(uri)
                        .text())
                .isEqualTo("ok");

        // Go logs no exporter secret.
        List<String> logged = Files.readAllLines(ours).stream()
                .filter(line -> !line.startsWith("EXPORTER_SECRET "))
                .toList();
        assertThat(logged)
                .hasSize(lines)
                .containsExactlyInAnyOrderElementsOf(Files.readAllLines(directory.resolve("theirs")));
    }

    @Test
    void itWarnsAndIsForItsOwnerOnlyEvenWhenMadeAnew() throws Exception {
        TestClient client = client(Flavor.SYNC);
        assertThat(logs.at(Level.WARNING)).singleElement().asString().contains("pqhttp.keyLogFile", "decrypt");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(ours)))
                .isEqualTo("rw-------");

        Files.delete(ours);
        client.get(server(Flavor.SYNC, ClientTest::ok).uri()).text();

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(ours)))
                .isEqualTo("rw-------");
        assertThat(logs.all()).doesNotContain(Files.readAllLines(ours).get(0).split(" ")[2]);
    }

    @Test
    void aHandshakeThatFailsLeavesTheSecretsThatItHad() throws Exception {
        Path stranger = Cert.bundle(Cert.ca("stranger").selfSigned());
        URI uri = server(Flavor.SYNC, ClientTest::ok).uri();

        assertThatThrownBy(client(Flavor.SYNC, b -> b.trustedCertificates(stranger))
                        .get(uri)::head)
                .hasMessageContaining("certificate is refused");
        assertThat(ours).content().contains("SERVER_HANDSHAKE_TRAFFIC_SECRET ");
    }

    @Test
    void aFileThatIsOpenToOthersOrALinkFailsTheBuild() throws Exception {
        Files.setPosixFilePermissions(Files.createFile(ours), PosixFilePermissions.fromString("rw-r--r--"));
        assertThatThrownBy(() -> client(Flavor.SYNC)).hasMessageContainingAll("pqhttp.keyLogFile", "not 600");

        Files.delete(ours);
        Files.createSymbolicLink(ours, directory.resolve("elsewhere"));
        assertThatThrownBy(() -> client(Flavor.SYNC)).hasMessageContainingAll("pqhttp.keyLogFile", "link");
    }

    @Test
    void aFileThatCannotBeWrittenCostsOneWarningAndNoRequest() throws Exception {
        TestClient client = client(Flavor.SYNC);
        Files.setPosixFilePermissions(ours, PosixFilePermissions.fromString("rw-r--r--"));
        logs.clear();

        assertThat(client.get(server(Flavor.SYNC, ClientTest::ok).uri()).text()).isEqualTo("ok");
        assertThat(logs.at(Level.WARNING)).singleElement().asString().contains("cannot be written");
        assertThat(ours).isEmptyFile();
    }
}
