package io.pqhttp.internal.tls;

import java.security.GeneralSecurityException;
import java.security.cert.CertPathValidator;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.security.auth.x500.X500Principal;

/**
 * Loads the JDK's classes that a verdict needs. It validates no path: the JDK reads its settings for revocation and
 * algorithms once, at the first validation, and the application may not have made them yet.
 */
final class JdkPreload {
    /** The larger ones that a validation uses. They are loaded and not initialized. */
    private static final String CLASSES = "validator.PKIXValidator validator.EndEntityChecker validator.SimpleValidator"
            + " ssl.ProtocolVersion ssl.SSLAlgorithmConstraints ssl.SSLAlgorithmDecomposer ssl.SSLEngineImpl"
            + " util.DisabledAlgorithmConstraints util.KeyUtil provider.certpath.PKIXExtendedParameters"
            + " provider.certpath.AlgorithmChecker provider.certpath.X509CertPath provider.certpath.PolicyChecker"
            + " provider.certpath.AdaptableX509CertSelector provider.certpath.ConstraintsChecker"
            + " provider.certpath.BasicChecker provider.certpath.PolicyNodeImpl";

    private JdkPreload() {}

    static void run() {
        try {
            X509Certificate root = rsaRoot();
            root.verify(root.getPublicKey());
            // Comparing names loads the Unicode tables.
            root.getSubjectX500Principal().getName(X500Principal.CANONICAL);
            TrustManagers.trusting(List.of(root));
            CertPathValidator.getInstance("PKIX");
            for (String name : CLASSES.split(" ", -1)) {
                Class.forName("sun.security." + name, false, null);
            }
        } catch (GeneralSecurityException | ClassNotFoundException | RuntimeException e) {
            // What matters of this fails again where it is needed, and is reported there.
        }
    }

    /** Most servers' chains are signed with RSA. */
    private static X509Certificate rsaRoot() throws GeneralSecurityException {
        for (byte[] der : TrustStores.ofJvm(false).current().encoded()) {
            X509Certificate root = Certificates.parse(List.of(der)).get(0);
            if (root.getSigAlgName().endsWith("withRSA")) {
                return root;
            }
        }
        throw new GeneralSecurityException("no RSA root");
    }
}
