package io.pqhttp.internal.tls;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.jni.Agreement;
import io.pqhttp.internal.jni.Bytes;
import io.pqhttp.internal.net.Origin;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Judges a server's chain, the same way for every engine, and says how long the verdict stands. A chain is a list of
 * DER certificates, the leaf first. Safe for any thread.
 */
public abstract class Trust {
    private Trust() {}

    public static Trust of(Reloadable<TrustStore> store) {
        return new ByStore(store);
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

    /** Does ahead of time what makes the first verdict in a JVM slow. It throws nothing. */
    public static void preload() {
        JdkPreload.run();
    }

    /** As {@link Reloadable#reload}, for trust that comes from a file. */
    public void reload() {}

    /** The verdict, if it takes no work. Never blocks. */
    public @Nullable Peer known(byte[] chain, Origin origin, Agreement sofar) {
        return null;
    }

    /** Belongs on a worker: it may run the user's code, or fetch a revocation list. */
    public abstract Peer verify(byte[] chain, Origin origin, Agreement sofar) throws CertificateException;

    /** When the JVM checks revocation, each connection gets a verdict of its own, and so none is resumed. */
    private static Peer accepted(byte[] chain, ServerChain parsed, long lifetime, BooleanSupplier storeInUse) {
        return new Peer(chain, parsed.expiresAtSeconds(), checksRevocation() ? 0 : lifetime, storeInUse);
    }

    private static boolean checksRevocation() {
        return Boolean.getBoolean("com.sun.net.ssl.checkRevocation");
    }

    private static final class ByStore extends Trust {
        private final Reloadable<TrustStore> source;
        /** By origin and authentication type. Guarded by its own lock. */
        private final Map<List<Object>, Peer> accepted = new LruMap<>(128);

        ByStore(Reloadable<TrustStore> source) {
            this.source = source;
        }

        private static List<Object> key(Origin origin, Agreement sofar) {
            return List.of(origin, ServerChain.authType(sofar));
        }

        @Override
        public void reload() {
            source.reload();
        }

        @Override
        public @Nullable Peer known(byte[] chain, Origin origin, Agreement sofar) {
            synchronized (accepted) {
                Peer peer = accepted.get(key(origin, sofar));
                return peer != null && peer.has(chain) && peer.stands(Clock.SYSTEM.now()) ? peer : null;
            }
        }

        @Override
        public Peer verify(byte[] chain, Origin origin, Agreement sofar) throws CertificateException {
            ServerChain parsed = new ServerChain(chain, origin, sofar);
            TrustStore store = source.current();
            // These settings make the JDK follow names that are not in the chain.
            boolean fetches = checksRevocation() || Boolean.getBoolean("com.sun.security.enableAIAcaIssuers");
            parsed.checkByJdk(fetches ? store.all() : store.namedIn(Bytes.split(chain)));
            Peer peer = Trust.accepted(chain, parsed, Peer.LONGEST_VERDICT, () -> store.equals(source.current()));
            synchronized (accepted) {
                accepted.put(key(origin, sofar), peer);
            }
            return peer;
        }
    }

    private static final class ByManager extends Trust {
        /**
         * For tickets, since every full handshake asks the manager. It may check revocation unknown to us, and this is
         * how long the JDK keeps a revocation list before it looks for a newer one.
         */
        private static final long LIFETIME = 30 * Clock.SECOND;

        private final X509TrustManager manager;

        ByManager(X509TrustManager manager) {
            this.manager = manager;
        }

        @Override
        public Peer verify(byte[] chain, Origin origin, Agreement sofar) throws CertificateException {
            ServerChain parsed = new ServerChain(chain, origin, sofar);
            parsed.checkByUser(manager);
            return Trust.accepted(chain, parsed, LIFETIME, () -> true);
        }
    }

    private static final class OnlyMlDsa87 extends Trust {
        private final Trust rest;

        OnlyMlDsa87(Trust rest) {
            this.rest = rest;
        }

        @Override
        public void reload() {
            rest.reload();
        }

        /** TRUST_ALL_CERTIFICATES knows every chain, and any other trust only those that have passed here. */
        @Override
        public @Nullable Peer known(byte[] chain, Origin origin, Agreement sofar) {
            return rest instanceof Everyone ? null : rest.known(chain, origin, sofar);
        }

        /** Each issuer's key made one of these signatures, and the leaf's signs the handshake. */
        @Override
        public Peer verify(byte[] chain, Origin origin, Agreement sofar) throws CertificateException {
            for (X509Certificate certificate : Certificates.parse(Bytes.split(chain))) {
                if (!certificate.getSigAlgOID().equals(PostQuantumCertificate.ML_DSA_87)) {
                    throw new CertificateException("TLS_CIPHER_PREF_CNSA_2 allows only ML-DSA-87, but the certificate "
                            + Text.quote(certificate.getSubjectX500Principal().getName()) + " is signed with "
                            + certificate.getSigAlgName());
                }
            }
            return rest.verify(chain, origin, sofar);
        }
    }

    private static final class Everyone extends Trust {
        @Override
        public Peer known(byte[] chain, Origin origin, Agreement sofar) {
            return new Peer(chain, Long.MAX_VALUE);
        }

        @Override
        public Peer verify(byte[] chain, Origin origin, Agreement sofar) {
            return known(chain, origin, sofar);
        }
    }
}
