package io.pqhttp.internal.trust;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.policy.Audit;
import io.pqhttp.internal.policy.Fact;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Judges a server's chain, the same way for every engine, and says how long the verdict stands. Safe for any thread.
 */
public abstract class Trust {
    private Trust() {}

    public static Trust of(Reloadable<TrustStore> store, MlDsaVerifier engine) {
        return new ByStore(store, engine);
    }

    public static Trust of(X509TrustManager manager, MlDsaVerifier engine) {
        return new ByManager(manager, engine);
    }

    /** The SDK's TRUST_ALL_CERTIFICATES. */
    public static Trust everyone() {
        Audit.note(Fact.SECRECY_VOIDED_BY, Fact.TRUST_ALL);
        return new Everyone();
    }

    /** Also holds the chain to CNSA 2.0. s2n's policy would, but the verdict is not s2n's. */
    public final Trust onlyMlDsa87() {
        return new OnlyMlDsa87(this);
    }

    /** As {@link Reloadable#reload}, for trust that comes from a file. */
    public void reload() {}

    /** The verdict, if it takes no work. Never blocks. */
    public @Nullable VerifiedChain known(SentChain chain) {
        return null;
    }

    /** Belongs on a worker: it may run the user's code, or fetch a revocation list. */
    public abstract VerifiedChain verify(SentChain chain) throws CertificateException;

    /** When the JVM checks revocation, each connection gets a verdict of its own, and so none is resumed. */
    private static VerifiedChain accepted(
            SentChain chain, ServerChain parsed, long lifetime, BooleanSupplier storeInUse) {
        return new VerifiedChain(
                chain.certificates(), parsed.expiresAtSeconds(), checksRevocation() ? 0 : lifetime, storeInUse);
    }

    private static boolean checksRevocation() {
        return Boolean.getBoolean("com.sun.net.ssl.checkRevocation");
    }

    private static final class ByStore extends Trust {
        private final Reloadable<TrustStore> source;
        /** By origin and authentication type. Guarded by its own lock. */
        private final Map<List<Object>, VerifiedChain> accepted = new LruMap<>(128);

        private final MlDsaVerifier engine;

        ByStore(Reloadable<TrustStore> source, MlDsaVerifier engine) {
            this.engine = engine;
            this.source = source;
        }

        private static List<Object> key(SentChain chain) {
            return List.of(chain.origin(), chain.authType());
        }

        @Override
        public void reload() {
            source.reload();
        }

        @Override
        public @Nullable VerifiedChain known(SentChain chain) {
            synchronized (accepted) {
                VerifiedChain peer = accepted.get(key(chain));
                return peer != null && peer.has(chain.certificates()) && peer.stands(Clock.SYSTEM.now()) ? peer : null;
            }
        }

        @Override
        public VerifiedChain verify(SentChain chain) throws CertificateException {
            ServerChain parsed = new ServerChain(chain, engine);
            TrustStore store = source.current();
            parsed.checkByJdk(store);
            VerifiedChain peer =
                    Trust.accepted(chain, parsed, VerifiedChain.LONGEST_VERDICT, () -> store.equals(source.current()));
            synchronized (accepted) {
                accepted.put(key(chain), peer);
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

        private final MlDsaVerifier engine;

        ByManager(X509TrustManager manager, MlDsaVerifier engine) {
            this.engine = engine;
            this.manager = manager;
        }

        @Override
        public VerifiedChain verify(SentChain chain) throws CertificateException {
            ServerChain parsed = new ServerChain(chain, engine);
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
        public @Nullable VerifiedChain known(SentChain chain) {
            return rest instanceof Everyone ? null : rest.known(chain);
        }

        /** Each issuer's key made one of these signatures, and the leaf's signs the handshake. */
        @Override
        public VerifiedChain verify(SentChain chain) throws CertificateException {
            for (X509Certificate certificate : Certificates.parse(chain.certificates())) {
                if (!certificate.getSigAlgOID().equals(PostQuantumCertificate.ML_DSA_87)) {
                    throw new CertificateException("TLS_CIPHER_PREF_CNSA_2 allows only ML-DSA-87, but the certificate "
                            + Text.quote(certificate.getSubjectX500Principal().getName()) + " is signed with "
                            + certificate.getSigAlgName());
                }
            }
            return rest.verify(chain);
        }
    }

    private static final class Everyone extends Trust {
        @Override
        public VerifiedChain known(SentChain chain) {
            return new VerifiedChain(chain.certificates(), Long.MAX_VALUE);
        }

        @Override
        public VerifiedChain verify(SentChain chain) {
            return known(chain);
        }
    }
}
