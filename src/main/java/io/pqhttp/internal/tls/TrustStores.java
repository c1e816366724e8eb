package io.pqhttp.internal.tls;

import io.pqhttp.internal.jni.Anchors;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** Reads trusted certificates. A store that cannot be read is an error that names it, never a reason to use another. */
public final class TrustStores {
    private static final String PROPERTY = "javax.net.ssl.trustStore";

    private TrustStores() {}

    /** JSSE's choice: the property, if {@code useProperty}, then jssecacerts, then cacerts. */
    public static Anchors ofJvm(boolean useProperty) {
        String chosen = useProperty ? KeyStores.property(PROPERTY) : null;
        if (chosen != null) {
            return load(chosen, PROPERTY, PROPERTY);
        }
        String home = System.getProperty("java.home");
        if (home == null) {
            return ofDefaultManager();
        }
        File security = new File(home, "lib/security");
        File preferred = new File(security, "jssecacerts");
        File store = preferred.isFile() ? preferred : new File(security, "cacerts");
        return load(store.getPath(), "The JVM's trust store", useProperty ? PROPERTY : "unset");
    }

    /** A GraalVM native image has no java.home, and holds the authorities that it was built with. */
    private static Anchors ofDefaultManager() {
        try {
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init((KeyStore) null);
            List<byte[]> certificates = new ArrayList<>();
            for (X509Certificate issuer : ((X509TrustManager) factory.getTrustManagers()[0]).getAcceptedIssuers()) {
                certificates.add(issuer.getEncoded());
            }
            return new Anchors(certificates);
        } catch (IOException | GeneralSecurityException e) {
            throw unusable("The default trust manager", "of JSSE", e);
        }
    }

    public static Anchors ofPemFile(Path bundle) {
        try {
            return fromPem(Objects.requireNonNull(
                    KeyStores.read(bundle.toAbsolutePath().toString())));
        } catch (IOException | GeneralSecurityException e) {
            throw unusable("trustedCertificates", bundle.toString(), e);
        }
    }

    private static Anchors load(String path, String setting, String propertyPrefix) {
        try {
            byte[] file = KeyStores.read(path);
            boolean plain = KeyStores.password(propertyPrefix) == null
                    && KeyStores.property(propertyPrefix + "Provider") == null;
            List<byte[]> listed = file != null && plain ? OpenStores.certificates(file) : null;
            if (listed != null) {
                return new Anchors(listed);
            }
            return file != null && Pem.isPem(file) ? fromPem(file) : fromKeyStore(KeyStores.load(propertyPrefix, file));
        } catch (IOException | GeneralSecurityException e) {
            throw unusable(setting, path, e);
        }
    }

    private static IllegalArgumentException unusable(String setting, String path, Exception cause) {
        return new IllegalArgumentException(setting + " " + path + " cannot be used: " + cause.getMessage(), cause);
    }

    private static Anchors fromPem(byte[] file) throws IOException, CertificateException {
        List<byte[]> certificates = Pem.certificates(file);
        if (certificates.isEmpty()) {
            throw new CertificateException("it holds no -----BEGIN CERTIFICATE----- block");
        }
        Anchors anchors = new Anchors(certificates);
        if (anchors.firstUnusable() > 0) {
            anchors.close();
            throw new CertificateException("its certificate number " + anchors.firstUnusable() + " cannot be parsed");
        }
        return anchors;
    }

    /** One that the JDK can parse and AWS-LC cannot is left out: it would otherwise take the whole store with it. */
    private static Anchors fromKeyStore(KeyStore store) throws IOException, GeneralSecurityException {
        List<byte[]> certificates = new ArrayList<>();
        for (String alias : Collections.list(store.aliases())) {
            Certificate certificate = store.getCertificate(alias);
            if (certificate != null) {
                certificates.add(certificate.getEncoded());
            }
        }
        if (certificates.isEmpty()) {
            throw new CertificateException("it holds no certificate, or needs " + PROPERTY + "Password");
        }
        return new Anchors(certificates);
    }
}
