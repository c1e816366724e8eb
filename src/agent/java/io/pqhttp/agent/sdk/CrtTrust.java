package io.pqhttp.agent.sdk;

import io.pqhttp.PqClientBuilder;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * The CRT trusts the system's certificates and those that OpenSSL's two variables name. It trusts the JVM's store only
 * if {@code useTrustStoreSystemProperties} says so, and then nothing else.
 */
final class CrtTrust {
    /** The CRT takes the first of each list that exists. */
    private static final List<String> BUNDLES = List.of(
            "/etc/ssl/certs/ca-certificates.crt",
            "/etc/pki/tls/certs/ca-bundle.crt",
            "/etc/ssl/ca-bundle.pem",
            "/etc/pki/tls/cacert.pem",
            "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
            "/etc/ssl/cert.pem");

    private static final List<String> DIRECTORIES = List.of("/etc/ssl/certs", "/etc/pki/tls/certs");

    private CrtTrust() {}

    static void apply(PqClientBuilder<?> ours, @Nullable Boolean useTrustStore) {
        boolean jvms = Boolean.TRUE.equals(useTrustStore) && System.getProperty("javax.net.ssl.trustStore") != null;
        List<File> files = jvms ? List.of() : files();
        if (files.isEmpty()) {
            // On Windows the system's certificates are in no file, so the JVM's stand in.
            ours.useTrustStoreSystemProperties(useTrustStore);
        } else {
            TrustManager[] managers = trusting(files);
            ours.tlsTrustManagersProvider(() -> managers);
        }
    }

    private static List<File> files() {
        Stream<File> bundles =
                Stream.concat(Stream.ofNullable(System.getenv("SSL_CERT_FILE")).map(File::new), firstOf(BUNDLES));
        Stream<File> directories = Stream.concat(
                Stream.ofNullable(System.getenv("SSL_CERT_DIR"))
                        .flatMap(list -> Stream.of(list.split(File.pathSeparator, -1)))
                        .map(File::new),
                firstOf(DIRECTORIES));
        return Stream.concat(bundles, directories.flatMap(CrtTrust::hashedIn))
                .filter(file -> file.isFile() && file.canRead())
                .toList();
    }

    private static Stream<File> firstOf(List<String> paths) {
        return paths.stream().map(File::new).filter(File::exists).limit(1);
    }

    /** In a directory, only a file that is named by a hash of its subject counts. */
    private static Stream<File> hashedIn(File directory) {
        File[] files = directory.listFiles((parent, name) -> name.matches("[0-9a-f]{8}\\.\\d+"));
        return Stream.of(Objects.requireNonNullElse(files, new File[0]));
    }

    private static TrustManager[] trusting(List<File> files) {
        try {
            Set<Certificate> anchors = new HashSet<>();
            for (File file : files) {
                anchors.addAll(CertificateFactory.getInstance("X.509")
                        .generateCertificates(new ByteArrayInputStream(Files.readAllBytes(file.toPath()))));
            }
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (Certificate anchor : anchors) {
                store.setCertificateEntry(Integer.toString(store.size()), anchor);
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(store);
            return factory.getTrustManagers();
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalArgumentException("The certificates that the CRT trusts cannot be read: " + e, e);
        }
    }
}
