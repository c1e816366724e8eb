package io.pqhttp.internal.trust;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/** Makes JSSE's default trust manager, which applies all of the JVM's security settings. */
final class TrustManagers {
    private TrustManagers() {}

    static X509ExtendedTrustManager trusting(List<X509Certificate> anchors) throws CertificateException {
        try {
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            for (int i = 0; i < anchors.size(); i++) {
                store.setCertificateEntry(Integer.toString(i), anchors.get(i));
            }
            return of(store);
        } catch (IOException | GeneralSecurityException e) {
            throw new CertificateException("the JDK could not make a trust manager: " + e.getMessage(), e);
        }
    }

    /** With null, JSSE chooses the store. */
    static X509ExtendedTrustManager of(@Nullable KeyStore store) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        if (factory.getTrustManagers()[0] instanceof X509ExtendedTrustManager manager) {
            return manager;
        }
        throw new GeneralSecurityException("that of " + factory.getProvider() + " cannot check a host name");
    }
}
