package io.pqhttp.internal.tls;

import java.security.GeneralSecurityException;
import java.security.cert.CertPathValidator;
import java.security.cert.X509Certificate;
import java.util.HashSet;
import java.util.Set;
import javax.net.ssl.TrustManagerFactory;

/**
 * Has the JDK parse its own trust store, which its host check reads whatever store is in use, and load what a verdict
 * needs. It validates no path: the JDK reads its settings for revocation and algorithms once, at the first validation,
 * and the application may not have made them yet.
 */
final class JdkPreload {
    /** The signatures of most servers' chains. */
    private static final Set<String> SIGNATURES = Set.of("SHA256withRSA", "SHA384withECDSA");

    private JdkPreload() {}

    static void run() {
        try {
            Set<String> untried = new HashSet<>(SIGNATURES);
            for (X509Certificate root : TrustStores.ofJvm(false).parse()) {
                if (untried.remove(root.getSigAlgName())) {
                    root.verify(root.getPublicKey());
                }
            }
            TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            CertPathValidator.getInstance("PKIX");
        } catch (GeneralSecurityException | RuntimeException e) {
            // What matters of this fails again where it is needed, and is reported there.
        }
    }
}
