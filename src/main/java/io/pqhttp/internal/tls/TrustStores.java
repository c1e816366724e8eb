package io.pqhttp.internal.tls;

import io.pqhttp.internal.base.Clock;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads trusted certificates. A store that cannot be read is an error that names it, never a reason to use another. */
public final class TrustStores {
    private static final String PROPERTY = "javax.net.ssl.trustStore";

    private TrustStores() {}

    /** JSSE's choice: the property, if {@code useProperties}, then jssecacerts, then cacerts. */
    public static Reloadable<TrustStore> ofJvm(boolean useProperties) {
        KeyStores.Format format = useProperties ? KeyStores.Format.of(PROPERTY) : KeyStores.Format.DEFAULT;
        String chosen = useProperties ? KeyStores.property(PROPERTY) : null;
        String home = System.getProperty("java.home");
        if (chosen == null && home == null) {
            TrustStore builtIn = ofDefaultManager();
            return () -> builtIn;
        }
        String path = chosen != null ? chosen : jvmFile(new File(home, "lib/security"));
        String name = (chosen != null ? PROPERTY : "The JVM's trust store") + " " + path;
        return ofFile(name, path, file -> {
            List<byte[]> listed = file != null && format.isDefault() ? Cacerts.certificates(file) : null;
            if (listed == null) {
                listed = file != null && Pem.isPem(file) ? fromPem(file) : fromKeyStore(format, file);
            }
            return listed;
        });
    }

    private static String jvmFile(File directory) {
        File preferred = new File(directory, "jssecacerts");
        return (preferred.isFile() ? preferred : new File(directory, "cacerts")).getPath();
    }

    /** A GraalVM native image has no java.home, and holds the authorities that it was built with. */
    private static TrustStore ofDefaultManager() {
        String name = "The default trust manager of JSSE";
        try {
            List<byte[]> certificates = new ArrayList<>();
            for (X509Certificate issuer : TrustManagers.of(null).getAcceptedIssuers()) {
                certificates.add(issuer.getEncoded());
            }
            return new TrustStore(name, certificates);
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException(name + " cannot be used: " + e.getMessage(), e);
        }
    }

    public static Reloadable<TrustStore> ofPemFile(Path bundle) {
        return ofFile(
                "trustedCertificates " + bundle,
                bundle.toAbsolutePath().toString(),
                file -> fromPem(Objects.requireNonNull(file)));
    }

    private static Reloadable<TrustStore> ofFile(String name, String path, StoreFile.Parser<List<byte[]>> listing) {
        StoreFile.Parser<TrustStore> parser = new StoreFile.Parser<>() {
            @Override
            public TrustStore parse(byte @Nullable [] file) throws IOException, GeneralSecurityException {
                return new TrustStore(name, listing.parse(file));
            }

            @Override
            public void verify(TrustStore parsed) throws CertificateException {
                parsed.all();
            }

            /** Only PEM has no mark of its end, and a cut does harm only if it loses a certificate. */
            @Override
            public boolean mayBeCut(byte[] file, TrustStore parsed, TrustStore inUse) {
                return Pem.isPem(file) && !parsed.holdsAllOf(inUse);
            }
        };
        return new StoreFile<>(name, path, parser, Clock.SYSTEM);
    }

    private static List<byte[]> fromPem(byte[] file) throws CertificateException {
        List<byte[]> certificates = Pem.certificates(file);
        if (certificates.isEmpty()) {
            throw new CertificateException(
                    "it holds no -----BEGIN CERTIFICATE----- block, and no TRUSTED CERTIFICATE for servers");
        }
        // So that a bad one fails the build, and not the first request.
        Certificates.parse(certificates);
        return certificates;
    }

    private static List<byte[]> fromKeyStore(KeyStores.Format format, byte @Nullable [] file)
            throws IOException, GeneralSecurityException {
        // JSSE takes an empty password for none. It may also be the real one, without which PKCS #12 shows nothing.
        boolean empty = "".equals(format.password());
        List<byte[]> certificates = empty ? list(format.withoutPassword().load(file)) : List.of();
        if (certificates.isEmpty()) {
            certificates = list(format.load(file));
        }
        if (certificates.isEmpty()) {
            throw new CertificateException("it holds no certificate, or needs " + PROPERTY + "Password");
        }
        return certificates;
    }

    /** As for JSSE, the certificate of a private key is trusted too. */
    private static List<byte[]> list(KeyStore store) throws GeneralSecurityException {
        List<byte[]> certificates = new ArrayList<>();
        for (String alias : Collections.list(store.aliases())) {
            if (store.getCertificate(alias) instanceof X509Certificate certificate) {
                certificates.add(certificate.getEncoded());
            }
        }
        return certificates;
    }
}
