package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.logging.Level;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It swaps symbolic links, as Kubernetes does")
class RotationTest extends ClientTest {
    private static final Cert OTHER_ROOT = Cert.ca("another root").selfSigned();
    private static final FileTime LONG_AGO = FileTime.from(Instant.now().minusSeconds(3600));

    enum Replacement {
        IN_PLACE,
        RENAME,
        /** As Kubernetes does for a secret: the file is a link through ..data, which is swapped. */
        LINK_SWAP
    }

    @TempDir
    Path directory;

    private Path file;

    @BeforeEach
    void layOutAsKubernetesDoes() throws IOException {
        Files.createSymbolicLink(directory.resolve("..data"), Files.createTempDirectory(directory, "..version"));
        file = Files.createSymbolicLink(directory.resolve("store"), Path.of("..data/store"));
    }

    /** Each version has the same time, so only the content tells them apart. */
    private void replace(Replacement how, byte[] content) throws IOException {
        Path version = Files.createTempDirectory(directory, "..version");
        Path written = Files.write(how == Replacement.IN_PLACE ? file : version.resolve("store"), content);
        Files.setLastModifiedTime(written, LONG_AGO);
        if (how == Replacement.RENAME) {
            Files.move(written, file, StandardCopyOption.ATOMIC_MOVE);
        } else if (how == Replacement.LINK_SWAP) {
            Path link = Files.createSymbolicLink(directory.resolve("..data_tmp"), version);
            Files.move(link, directory.resolve("..data"), StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private byte[] store(String type, boolean withKeys, Cert... certs) throws Exception {
        return Files.readAllBytes(
                type.equals("PEM")
                        ? Cert.bundle(certs)
                        : Cert.save(Cert.store(type, withKeys, certs), directory.resolve("scratch")));
    }

    private URI oneRequestEach() {
        return server(Flavor.SYNC, LocalServer.builder().tickets(), call -> call.reply("ok", "Connection", "close"))
                .uri();
    }

    @ParameterizedTest
    @CsvSource({"PEM, IN_PLACE", "PEM, RENAME", "PEM, LINK_SWAP", "JKS, IN_PLACE", "PKCS12, LINK_SWAP"})
    void noVerdictOrTicketOutlivesItsStore(String type, Replacement how) throws Exception {
        replace(Replacement.IN_PLACE, store(type, false, Pki.ROOT));
        setProperty("javax.net.ssl.trustStore", file);
        setProperty("javax.net.ssl.trustStorePassword", Cert.PASSWORD);
        setProperty("pqhttp.reloadCertificates", true);
        TestClient client = client(Flavor.SYNC, b -> b.trustedCertificates(null));
        TestClient fixed = client(Flavor.SYNC, b -> b.trustedCertificates(null).reloadCertificates(false));
        URI uri = oneRequestEach();
        client.get(uri).text();
        client.get(uri).text();

        replace(how, store(type, false, OTHER_ROOT));
        assertThatThrownBy(client.get(uri)::head).hasMessageContaining("certificate is refused");
        assertThat(fixed.get(uri).text()).isEqualTo("ok");

        replace(how, store(type, false, OTHER_ROOT, Pki.ROOT));
        client.get(uri).text();
        assertThat(client.handshakes()).extracting(TlsInfo::resumed).containsExactly(false, !isPortable(), false);
    }

    @Test
    void aStoreWithADamagedCertificateDoesNotReplaceAGoodOne() throws Exception {
        byte[] store = store("JKS", false, Pki.ROOT);
        replace(Replacement.IN_PLACE, store);
        setProperty("javax.net.ssl.trustStore", file);
        TestClient client = client(Flavor.SYNC, b -> b.trustedCertificates(null).reloadCertificates(true));

        replace(Replacement.RENAME, Pki.ROOT.damagedIn(store));

        assertThat(client.get(oneRequestEach()).text()).isEqualTo("ok");
        assertThat(logs.at(Level.WARNING)).singleElement().asString().contains(file.toString(), "stays in use");
    }

    @ParameterizedTest
    @EnumSource(names = {"ASYNC", "HTTP2", "HTTP3"})
    void aNewAuthorityIsTrustedAtOnce(Flavor flavor) throws Exception {
        replace(Replacement.IN_PLACE, store("PEM", false, OTHER_ROOT));
        TestClient client = client(flavor, b -> b.trustedCertificates(file).reloadCertificates(true));
        URI uri = server(flavor, ClientTest::ok).uri();
        assertThatThrownBy(client.get(uri)::head).hasMessageContaining("TLS");

        Files.write(file, store("PEM", false, OTHER_ROOT, Pki.ROOT));
        assertThat(client.get(uri).text()).isEqualTo("ok");
    }

    @Test
    void aKeyStoreIsTakenOnlyWhenItIsWhole() throws Exception {
        URI uri = closing(JsseServer.speaking("TLSv1.3", OTHER_ROOT)).uri();
        replace(Replacement.IN_PLACE, store("PKCS12", true, Cert.named("old").issuedBy(OTHER_ROOT)));
        setProperty("javax.net.ssl.keyStore", file);
        setProperty("javax.net.ssl.keyStorePassword", Cert.PASSWORD);
        TestClient client = client(Flavor.SYNC, b -> b.reloadCertificates(true));
        byte[] renewed = store("PKCS12", true, Cert.named("new").issuedBy(OTHER_ROOT));

        replace(Replacement.IN_PLACE, Arrays.copyOf(renewed, renewed.length - 1));
        assertThat(client.get(uri).text()).isEqualTo("CN=old");
        assertThat(client.get(uri).text()).isEqualTo("CN=old");
        assertThat(logs.at(Level.WARNING)).singleElement().asString().contains(file.toString(), "stays in use");
        Files.delete(file);
        assertThat(client.get(uri).text()).isEqualTo("CN=old");

        replace(Replacement.RENAME, renewed);
        assertThat(client.get(uri).text()).isEqualTo("CN=new");
    }

    @Test
    void aMistypedPropertyIsNamed() {
        setProperty("pqhttp.reloadCertificates", "yes");

        assertThatThrownBy(() -> client(Flavor.SYNC)).hasMessageContaining("-Dpqhttp.reloadCertificates must be");
    }
}
