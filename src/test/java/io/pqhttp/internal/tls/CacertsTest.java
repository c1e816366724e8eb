package io.pqhttp.internal.tls;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Peers;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.Pki;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The short way through a trust store gives what KeyStore gives, or nothing. */
class CacertsTest extends ClientTest {
    @TempDir
    Path directory;

    private static void assertSameAsKeyStore(Path file) throws Exception {
        KeyStore store = KeyStore.getInstance(file.toFile(), (char[]) null);
        List<byte[]> expected = new ArrayList<>();
        for (String alias : Collections.list(store.aliases())) {
            expected.add(store.getCertificate(alias).getEncoded());
        }
        assertThat(expected).isNotEmpty();
        assertThat(Cacerts.certificates(Files.readAllBytes(file))).containsExactlyInAnyOrderElementsOf(expected);
    }

    private Path saved(String type, boolean withKeys) throws Exception {
        return Cert.save(Cert.store(type, withKeys, Pki.ROOT, Pki.SERVER), directory.resolve(type + withKeys));
    }

    @Test
    void thisJvmsCacerts() throws Exception {
        assertSameAsKeyStore(Path.of(System.getProperty("java.home"), "lib/security/cacerts"));
    }

    @Test
    @Tag("interop")
    void cacertsOfJdk25() throws Exception {
        assertSameAsKeyStore(Peers.path("jdk25/lib/security/cacerts"));
    }

    @Test
    void storeThatIsEncryptedHasKeysOrIsCutShortIsLeftToKeyStore() throws Exception {
        assertThat(Cacerts.certificates(Files.readAllBytes(saved("PKCS12", false))))
                .isNull();
        setProperty("keystore.pkcs12.certProtectionAlgorithm", "NONE");
        setProperty("keystore.pkcs12.macAlgorithm", "NONE");
        for (String type : List.of("JKS", "PKCS12")) {
            assertThat(Cacerts.certificates(Files.readAllBytes(saved(type, true))))
                    .isNull();
            assertSameAsKeyStore(saved(type, false));
            byte[] whole = Files.readAllBytes(saved(type, false));
            for (int length = 0; length < whole.length; length++) {
                assertThat(Cacerts.certificates(Arrays.copyOf(whole, length))).isNull();
            }
        }
    }
}
