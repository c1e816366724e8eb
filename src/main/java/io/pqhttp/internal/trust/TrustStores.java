package io.pqhttp.internal.trust;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.LruMap;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads trusted certificates. A store that cannot be read is an error that names it, never a reason to use another. */
public final class TrustStores {
    private static final String PROPERTY = "javax.net.ssl.trustStore";

    /**
     * The JVM's own store as it was last read. Clients share it, since it takes a fresh JVM a tenth of a second to
     * parse.
     */
    private static final Map<ByteBuffer, TrustStore> SHARED = Collections.synchronizedMap(new LruMap<>(1));

    private TrustStores() {}

    /**
     * Parses the JVM's store ahead of its first use. It judges no chain, which would fix the JVM's security settings.
     */
    public static void preload() {
        try {
            if (KeyStores.property(PROPERTY) == null) {
                ofJvm(false).current().manager();
            }
        } catch (CertificateException | IllegalArgumentException e) {
            // It fails again where it is needed, and is reported there.
        }
    }

    /** JSSE's choice: the property, if {@code useProperties}, then jssecacerts, then cacerts. */
    public static Reloadable<TrustStore> ofJvm(boolean useProperties) {
        KeyStores.Format format = useProperties ? KeyStores.Format.of(PROPERTY) : KeyStores.Format.DEFAULT;
        String chosen = useProperties ? KeyStores.property(PROPERTY) : null;
        String home = System.getProperty("java.home");
        if (chosen == null && home == null) {
            // A GraalVM native image has no java.home, and holds the authorities that it was built with.
            TrustStore builtIn = new TrustStore(
                    "The default trust manager of JSSE",
                    () -> List.of(TrustManagers.of(null).getAcceptedIssuers()));
            return () -> builtIn;
        }
        String path = chosen != null ? chosen : jvmFile(new File(home, "lib/security"));
        String name = (chosen != null ? PROPERTY : "The JVM's trust store") + " " + path;
        if (chosen != null || !format.isDefault()) {
            return ofFile(name, path, file -> parsedNow(name, fromFile(format, file)));
        }
        // A worker parses this one, at the first verdict or before.
        return ofFile(
                name,
                path,
                file -> SHARED.computeIfAbsent(
                        ByteBuffer.wrap(Objects.requireNonNull(file)),
                        key -> new TrustStore(name, () -> fromFile(format, file))));
    }

    private static String jvmFile(File directory) {
        File preferred = new File(directory, "jssecacerts");
        return (preferred.isFile() ? preferred : new File(directory, "cacerts")).getPath();
    }

    public static Reloadable<TrustStore> ofPemFile(Path bundle) {
        String name = "trustedCertificates " + bundle;
        return ofFile(
                name,
                bundle.toAbsolutePath().toString(),
                file -> parsedNow(name, fromPem(Objects.requireNonNull(file))));
    }

    private static TrustStore parsedNow(String name, List<X509Certificate> certificates) {
        return new TrustStore(name, () -> certificates);
    }

    private static List<X509Certificate> fromFile(KeyStores.Format format, byte @Nullable [] file)
            throws IOException, GeneralSecurityException {
        return file != null && Pem.isPem(file) ? fromPem(file) : fromKeyStore(format, file);
    }

    private static Reloadable<TrustStore> ofFile(String name, String path, StoreFile.Parser<TrustStore> reader) {
        StoreFile.Parser<TrustStore> parser = new StoreFile.Parser<>() {
            @Override
            public TrustStore parse(byte @Nullable [] file) throws IOException, GeneralSecurityException {
                return reader.parse(file);
            }

            @Override
            public void verify(TrustStore parsed) throws CertificateException {
                parsed.all();
            }

            /** Only PEM has no mark of its end, and a cut does harm only if it loses a certificate. */
            @Override
            public boolean mayBeCut(byte[] file, TrustStore parsed, TrustStore inUse) throws CertificateException {
                return Pem.isPem(file) && !Set.copyOf(parsed.all()).containsAll(inUse.all());
            }
        };
        return new StoreFile<>(name, path, parser, Clock.SYSTEM);
    }

    private static List<X509Certificate> fromPem(byte[] file) throws CertificateException {
        List<byte[]> certificates = Pem.certificates(file);
        if (certificates.isEmpty()) {
            throw new CertificateException(
                    "it holds no -----BEGIN CERTIFICATE----- block, and no TRUSTED CERTIFICATE for servers");
        }
        return Certificates.parse(certificates);
    }

    private static List<X509Certificate> fromKeyStore(KeyStores.Format format, byte @Nullable [] file)
            throws IOException, GeneralSecurityException {
        // JSSE takes an empty password for none. It may also be the real one, without which PKCS #12 shows nothing.
        boolean empty = "".equals(format.password());
        List<X509Certificate> certificates =
                empty ? list(format.withoutPassword().load(file)) : List.of();
        if (certificates.isEmpty()) {
            certificates = list(format.load(file));
        }
        if (certificates.isEmpty()) {
            throw new CertificateException("it holds no certificate, or needs " + PROPERTY + "Password");
        }
        return certificates;
    }

    /** As for JSSE, the certificate of a private key is trusted too. */
    private static List<X509Certificate> list(KeyStore store) throws GeneralSecurityException {
        List<X509Certificate> certificates = new ArrayList<>();
        for (String alias : Collections.list(store.aliases())) {
            if (store.getCertificate(alias) instanceof X509Certificate certificate) {
                certificates.add(certificate);
            }
        }
        return certificates;
    }
}
