package io.pqhttp.internal.trust;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.support.ClientTest;
import io.pqhttp.testing.Cert;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.http.FileStoreTlsKeyManagersProvider;

class HalfWrittenStoreTest extends ClientTest {
    private static final Cert OLD = Cert.ca("old").selfSigned();
    private static final Cert NEW = Cert.ca("new").selfSigned();

    @TempDir
    Path directory;

    private final AtomicLong now = new AtomicLong();

    /** With a time that stays recent, however slow the machine is. */
    private static Path write(Path file, byte[] content) throws Exception {
        return Files.setLastModifiedTime(
                Files.write(file, content), FileTime.from(Instant.now().plusSeconds(3600)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"PEM", "JKS", "PKCS12"})
    void noCutOfATrustStoreLosesACertificate(String type) throws Exception {
        byte[] whole = Files.readAllBytes(
                type.equals("PEM")
                        ? Cert.bundle(NEW, OLD)
                        : Cert.save(Cert.store(type, false, NEW, OLD), directory.resolve("whole")));
        Path file = Files.copy(Cert.bundle(OLD), directory.resolve("store"));
        setProperty("javax.net.ssl.trustStore", file);
        setProperty("javax.net.ssl.trustStorePassword", Cert.PASSWORD);
        Reloadable<TrustStore> store = TrustStores.ofJvm(true);

        for (int size = 0; size <= whole.length; size++) {
            write(file, Arrays.copyOf(whole, size));
            store.reload();
            assertThat(store.current().all()).as("cut at %d", size).contains(OLD.certificate());
        }
        assertThat(store.current().all()).contains(NEW.certificate());
    }

    @Test
    void aBundleThatEndsInItsBeginLineIsNeverTaken() throws Exception {
        Path file = Files.writeString(directory.resolve("store"), OLD.pem());
        Reloadable<TrustStore> store = TrustStores.ofPemFile(file);

        Files.setLastModifiedTime(Files.writeString(file, NEW.pem() + "-----BEGIN CERT"), FileTime.fromMillis(1000));
        store.reload();

        assertThat(store.current().all()).containsExactly(OLD.certificate());
    }

    @Test
    void aFileThatMayBeCutIsTakenOnceItHasStayedTheSame() throws Exception {
        Path file = write(directory.resolve("store"), new byte[1]);
        StoreFile.Parser<Integer> sizes = new StoreFile.Parser<>() {
            @Override
            public Integer parse(byte[] content) {
                return content.length;
            }

            @Override
            public boolean mayBeCut(byte[] content, Integer parsed, Integer inUse) {
                return true;
            }
        };
        StoreFile<Integer> store = new StoreFile<>("test", file.toString(), sizes, now::get);

        for (int size : new int[] {2, 3, 3}) {
            now.addAndGet(StoreFile.SETTLE_TIME - 1);
            write(file, new byte[size]);
            store.reload();
            assertThat(store.current()).isEqualTo(1);
        }
        now.incrementAndGet();
        store.reload();
        assertThat(store.current()).isEqualTo(3);
    }

    @Test
    void theSdksFileProviderIsAskedAgainAfterAWhile() throws Exception {
        Path file = Cert.save(Cert.store("JKS", true, OLD), directory.resolve("keys"));
        ProvidedKeyStore store =
                new ProvidedKeyStore(FileStoreTlsKeyManagersProvider.create(file, "JKS", Cert.PASSWORD), now::get);

        Files.write(file, new byte[0]);
        now.addAndGet(ProvidedKeyStore.INTERVAL);
        store.reload();
        Cert.save(Cert.store("JKS", true, NEW), file);
        store.reload();
        assertThat(store.current().getCertificateChain("key0")).containsExactly(OLD.certificate());

        now.addAndGet(ProvidedKeyStore.INTERVAL);
        store.reload();
        assertThat(store.current().getCertificateChain("key0")).containsExactly(NEW.certificate());
    }
}
