package io.pqhttp.internal.trust;

import io.pqhttp.internal.origin.IpLiteral;
import io.pqhttp.internal.origin.Origin;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;

/** The certificates that a server sent in one handshake, put to a trust manager as a JSSE client puts them. */
final class ServerChain {

    private final X509Certificate[] sent;
    private final Origin origin;
    private final SentChain source;
    private final long startedAtSeconds = System.currentTimeMillis() / 1000;

    ServerChain(SentChain source, MlDsaVerifier engine) throws CertificateException {
        this.source = source;
        origin = source.origin();
        sent = Certificates.parse(source.certificates()).toArray(new X509Certificate[0]);
        if (sent.length == 0) {
            throw new CertificateException("the server sent no certificate");
        }
        for (int i = 0; i < sent.length; i++) {
            sent[i] = PostQuantumCertificate.verifiable(sent[i], engine);
        }
    }

    /** The verdict of JSSE's default trust manager, with a refusal put in words that name the cause. */
    void checkByJdk(TrustStore store) throws CertificateException {
        X509ExtendedTrustManager manager = store.manager();
        try {
            manager.checkServerTrusted(sent, source.authType(), engine(true));
        } catch (CertificateException refusal) {
            throw explained(manager, store.all(), refusal);
        }
        refuseCommonName();
    }

    /** The host is checked whether or not the user's manager does so. */
    void checkByUser(X509TrustManager manager) throws CertificateException {
        checkHost();
        try {
            if (manager instanceof X509ExtendedTrustManager extended) {
                extended.checkServerTrusted(sent.clone(), source.authType(), engine(true));
            } else {
                manager.checkServerTrusted(sent.clone(), source.authType());
                checkAlgorithms(manager);
            }
        } catch (CertificateException refusal) {
            // The manager's own words come first, since it may have had another reason.
            for (X509Certificate certificate : sent) {
                if (SlhDsa.lacksProvider(certificate)) {
                    throw new CertificateException(
                            refusal.getMessage() + "; " + Refusals.noProvider(certificate), refusal);
                }
            }
            throw refusal;
        }
    }

    /**
     * JSSE holds a chain to its settings even when a manager that sees no handshake has accepted it. Here the JDK's own
     * manager does that, under the issuer that the user's names, or else under the last certificate that was sent.
     */
    private void checkAlgorithms(X509TrustManager manager) throws CertificateException {
        List<X509Certificate> named =
                Arrays.asList(Objects.requireNonNullElse(manager.getAcceptedIssuers(), new X509Certificate[0]));
        X509Certificate[] path = Refusals.likelyPath(sent, named);
        X509Certificate top = path[path.length - 1];
        List<X509Certificate> anchor = List.of(Objects.requireNonNullElse(Refusals.issuerOf(top, named), top));
        try {
            TrustManagers.trusting(anchor).checkServerTrusted(path, source.authType(), engine(false));
        } catch (CertificateException e) {
            if (e.getCause() instanceof CertPathValidatorException invalid
                    && invalid.getReason() == CertPathValidatorException.BasicReason.ALGORITHM_CONSTRAINED) {
                throw new CertificateException(Refusals.describe(e, path, anchor), e);
            }
        }
    }

    /** When the first certificate expires, of those that have not yet. One that has was not needed for the verdict. */
    @SuppressWarnings("JavaUtilDate")
    long expiresAtSeconds() {
        long first = Long.MAX_VALUE;
        for (X509Certificate certificate : sent) {
            long end = certificate.getNotAfter().getTime() / 1000;
            first = end >= startedAtSeconds ? Math.min(first, end) : first;
        }
        return first;
    }

    private HandshakeEngine engine(boolean checkHost) throws CertificateException {
        String[] signatures = CertificateSignatures.allowedIn(sent, source.protocol());
        return new HandshakeEngine(new HandshakeSession(signatures, source), checkHost);
    }

    /** A trust manager that trusts the leaf itself has only the host left to check. */
    private void checkHost() throws CertificateException {

        refuseCommonName();
        X509ExtendedTrustManager manager = TrustManagers.trusting(List.of(sent[0]));
        try {
            manager.checkServerTrusted(new X509Certificate[] {sent[0]}, SentChain.SIGNING, engine(true));
        } catch (CertificateException e) {
            throw new CertificateException(Refusals.wrongHost(sent[0], origin, e), e);
        }
    }

    /** The JDK reads the host from the common name of a certificate that has no DNS name, which RFC 9525 forbids. */
    private void refuseCommonName() throws CertificateException {
        int type = IpLiteral.parse(origin.host()) == null ? Certificates.DNS_NAME : Certificates.IP_ADDRESS;
        if (Certificates.alternativeNames(sent[0], type).isEmpty()) {
            throw new CertificateException(Refusals.wrongHost(sent[0], origin, null));
        }
    }

    private CertificateException explained(
            X509ExtendedTrustManager manager, List<X509Certificate> anchors, CertificateException refusal)
            throws CertificateException {
        // The JDK refuses a path with a subclass, and a host with this class itself.
        if (refusal.getClass() == CertificateException.class) {
            checkHost();
        }
        X509Certificate[] path = Refusals.likelyPath(sent, anchors);
        CertificateException detailed = refusal;
        if (Refusals.isNoPathFound(refusal)) {
            // The JDK says what is wrong with a path only if it is given that path in order.
            try {
                manager.checkServerTrusted(path, source.authType(), engine(false));
            } catch (CertificateException e) {
                detailed = e;
            }
        }
        return new CertificateException(Refusals.describe(detailed, path, anchors), detailed);
    }
}
