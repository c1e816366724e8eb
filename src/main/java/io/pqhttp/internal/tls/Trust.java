package io.pqhttp.internal.tls;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.jni.Agreement;
import io.pqhttp.internal.jni.Anchors;
import io.pqhttp.internal.net.IpLiteral;
import io.pqhttp.internal.net.Origin;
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

    /** Loads what a first verdict needs. It runs on a background thread, and decides nothing. */
    public static void preload() {}

    /** An earlier verdict that still holds for this chain, or null. It never blocks. */
    public @Nullable Peer known(byte[] chain, Origin origin) {
        return null;
    }

    /** {@code chain} is a list of DER certificates, the leaf first. It may block, and so runs on a worker. */
    public abstract Peer verify(byte[] chain, Origin origin, Agreement sofar) throws CertificateException;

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
        private final Map<Origin, Peer> accepted = new LruMap<>(128);

        ByAnchors(Anchors anchors) {
            this.anchors = anchors;
        }

        @Override
        public @Nullable Peer known(byte[] chain, Origin origin) {
            synchronized (accepted) {
                Peer known = accepted.get(origin);
                return known != null && known.has(chain) && known.stands(Clock.SYSTEM.now()) ? known : null;
            }
        }

        @Override
        public Peer verify(byte[] chain, Origin origin, Agreement sofar) throws CertificateException {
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
        public @Nullable Peer known(byte[] chain, Origin origin) {
            return rest.known(chain, origin);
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
