package io.pqhttp.agent.sdk;

import io.pqhttp.PqClientBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * The CRT trusts the system's bundle, and not the JVM's store. A company's CA may be in either, so a client that is
 * moved from the CRT trusts both, unless its {@code useTrustStoreSystemProperties} has chosen.
 */
final class CrtTrust {
    private CrtTrust() {}

    static void apply(PqClientBuilder<?> ours, @Nullable Boolean useTrustStore) {
        Path bundle = systemBundle();
        boolean jvmOnly = Boolean.TRUE.equals(useTrustStore) && System.getProperty("javax.net.ssl.trustStore") != null;
        if (bundle == null || jvmOnly) {
            ours.useTrustStoreSystemProperties(useTrustStore);
        } else if (useTrustStore != null) {
            ours.trustedCertificates(bundle);
        } else {
            TrustManager[] both = withJvms(bundle);
            ours.tlsTrustManagersProvider(() -> both);
        }
    }

    private static @Nullable Path systemBundle() {
        return Stream.of(
                        System.getenv("SSL_CERT_FILE"),
                        "/etc/ssl/certs/ca-certificates.crt",
                        "/etc/pki/tls/certs/ca-bundle.crt",
                        "/etc/ssl/ca-bundle.pem",
                        "/etc/ssl/cert.pem")
                .filter(Objects::nonNull)
                .map(Path::of)
                .filter(Files::isRegularFile)
                .findFirst()
                .orElse(null);
    }

    private static TrustManager[] withJvms(Path bundle) {
        try (InputStream in = Files.newInputStream(bundle)) {
            List<Certificate> anchors =
                    new ArrayList<>(CertificateFactory.getInstance("X.509").generateCertificates(in));
            for (TrustManager jvms : managersOf(null)) {
                if (jvms instanceof X509TrustManager x509) {
                    anchors.addAll(List.of(x509.getAcceptedIssuers()));
                }
            }
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (int i = 0; i < anchors.size(); i++) {
                store.setCertificateEntry(Integer.toString(i), anchors.get(i));
            }
            return managersOf(store);
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalArgumentException(
                    "The certificates of " + bundle + " and the JVM cannot be read: " + e, e);
        }
    }

    private static TrustManager[] managersOf(@Nullable KeyStore store) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }
}
