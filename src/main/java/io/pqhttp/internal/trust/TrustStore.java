package io.pqhttp.internal.trust;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/**
 * The certificates that a store held when it was read, and the JDK's trust manager for them. Its own lock guards it.
 */
public final class TrustStore {
    /** Parses what was read. */
    interface Loader {
        List<X509Certificate> load() throws IOException, GeneralSecurityException;
    }

    private final String name;
    private final Loader loader;
    private @Nullable List<X509Certificate> certificates;
    private @Nullable X509ExtendedTrustManager manager;

    /** {@code name} is the setting and the file, for messages. {@code loader} runs at the first use. */
    TrustStore(String name, Loader loader) {
        this.name = name;
        this.loader = loader;
    }

    synchronized List<X509Certificate> all() throws CertificateException {
        if (certificates == null) {
            try {
                certificates = loader.load();
            } catch (IOException | GeneralSecurityException e) {
                throw new CertificateException(name + " cannot be used: " + e.getMessage(), e);
            }
        }
        return certificates;
    }

    synchronized X509ExtendedTrustManager manager() throws CertificateException {
        if (manager == null) {
            manager = TrustManagers.trusting(all());
        }
        return manager;
    }
}
