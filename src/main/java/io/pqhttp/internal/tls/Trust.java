package io.pqhttp.internal.tls;

import io.pqhttp.internal.Recent;
import io.pqhttp.internal.Text;
import io.pqhttp.internal.dns.IpLiteral;
import io.pqhttp.internal.exchange.Origin;
import io.pqhttp.internal.jni.Agreement;
import io.pqhttp.internal.jni.Anchors;
import io.pqhttp.internal.loop.Clock;
import java.net.InetAddress;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Map;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Judges a server's chain, the same way for every engine. Safe for any thread. */
public abstract class Trust {
    private Trust() {}

    public static Trust of(Anchors anchors) {
        return new ByAnchors(anchors);
    }

    public static Trust of(X509TrustManager manager) {
        return new ByManager(manager);
    }

    /** The SDK's TRUST_ALL_CERTIFICATES. */
    public static Trust everyone() {
        return new Everyone();
    }

    /** Also holds the chain to CNSA 2.0. s2n's policy would, but the verdict is not s2n's. */
    public final Trust onlyMlDsa87() {
        return new OnlyMlDsa87(this);
    }

    /** {@code chain} is a list of DER certificates, the leaf first. */
    public abstract Peer verify(byte[] chain, Origin origin, Agreement sofar) throws CertificateException;

    /** Whether {@link #verify} runs the user's code, and so belongs on a worker. */
    public boolean mayBlock() {
        return false;
    }

    public void close() {}

    private static byte @Nullable [] ip(Origin origin) {
        InetAddress literal = IpLiteral.parse(origin.host());
        return literal == null ? null : literal.getAddress();
    }

    private static final class ByAnchors extends Trust {
        private final Anchors anchors;
        /**
         * With fixed anchors and no revocation, the same chain for the same host keeps its verdict until it expires.
         */
        private final Map<Origin, Peer> accepted = new Recent<>(128);

        ByAnchors(Anchors anchors) {
            this.anchors = anchors;
        }

        @Override
        public Peer verify(byte[] chain, Origin origin, Agreement sofar) throws CertificateException {
            synchronized (accepted) {
                Peer known = accepted.get(origin);
                if (known != null && known.has(chain) && known.stands(Clock.now())) {
                    return known;
                }
            }
            long nowSeconds = System.currentTimeMillis() / 1000;
            Peer peer = new Peer(chain, anchors.verify(chain, origin.certificateName(), ip(origin), nowSeconds));
            synchronized (accepted) {
                accepted.put(origin, peer);
            }
            return peer;
        }

        @Override
        public void close() {
            anchors.close();
        }
    }

    private static final class ByManager extends Trust {
        private final X509TrustManager manager;

        ByManager(X509TrustManager manager) {
            this.manager = manager;
        }

        @Override
        public Peer verify(byte[] chain, Origin origin, Agreement sofar) throws CertificateException {
            X509Certificate[] certificates = Peer.parse(chain).toArray(new X509Certificate[0]);
            manager.checkServerTrusted(certificates, authType(sofar));
            // Without a socket or an engine, a trust manager knows of no host.
            return new Peer(chain, Anchors.verifyHost(chain, origin.certificateName(), ip(origin)));
        }

        /** As JSSE names it. */
        private static String authType(Agreement sofar) {
            if (sofar.version() == 13) {
                return "UNKNOWN";
            }
            if (sofar.cipher().startsWith("ECDHE-")) {
                return sofar.cipher().contains("-ECDSA-") ? "ECDHE_ECDSA" : "ECDHE_RSA";
            }
            return sofar.cipher().startsWith("DHE-") ? "DHE_RSA" : "RSA";
        }

        @Override
        public boolean mayBlock() {
            return true;
        }
    }

    private static final class OnlyMlDsa87 extends Trust {
        private static final String OID = "2.16.840.1.101.3.4.3.19";

        private final Trust rest;

        OnlyMlDsa87(Trust rest) {
            this.rest = rest;
        }

        /** Each issuer's key made one of these signatures, and the leaf's signs the handshake. */
        @Override
        public Peer verify(byte[] chain, Origin origin, Agreement sofar) throws CertificateException {
            for (X509Certificate certificate : Peer.parse(chain)) {
                if (!certificate.getSigAlgOID().equals(OID)) {
                    throw new CertificateException("TLS_CIPHER_PREF_CNSA_2 allows only ML-DSA-87, but the certificate "
                            + Text.quote(certificate.getSubjectX500Principal().getName()) + " is signed with "
                            + certificate.getSigAlgName());
                }
            }
            return rest.verify(chain, origin, sofar);
        }

        @Override
        public boolean mayBlock() {
            return rest.mayBlock();
        }

        @Override
        public void close() {
            rest.close();
        }
    }

    private static final class Everyone extends Trust {
        @Override
        public Peer verify(byte[] chain, Origin origin, Agreement sofar) {
            return new Peer(chain, Long.MAX_VALUE);
        }
    }
}
