package io.pqhttp.internal.trust;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.policy.Audit;
import io.pqhttp.internal.policy.Fact;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Judges a server's chain, the same way for every engine, and says how long the verdict stands. Safe for any thread.
 */
public final class Trust {
    /**
     * How long a ticket may stand in for a user's trust manager, which every full handshake asks. That may check
     * revocation unknown to us, and this is how long the JDK keeps a revocation list.
     */
    private static final long MANAGERS_VERDICT = 30 * Clock.SECOND;

    private final @Nullable Reloadable<TrustStore> stores;
    private final @Nullable X509TrustManager manager;
    private final MlDsaVerifier engine;
    private final boolean onlyMlDsa87;

    /** A store's verdicts, by origin, authentication type and chain, since each node may have its own. */
    private final Map<List<Object>, VerifiedChain> accepted = Collections.synchronizedMap(new LruMap<>(128));

    private Trust(
            @Nullable Reloadable<TrustStore> stores,
            @Nullable X509TrustManager manager,
            MlDsaVerifier engine,
            boolean onlyMlDsa87) {
        this.stores = stores;
        this.manager = manager;
        this.engine = engine;
        this.onlyMlDsa87 = onlyMlDsa87;
    }

    public static Trust of(Reloadable<TrustStore> stores, MlDsaVerifier engine) {
        return new Trust(stores, null, engine, false);
    }

    public static Trust of(X509TrustManager manager, MlDsaVerifier engine) {
        return new Trust(null, manager, engine, false);
    }

    /** The SDK's TRUST_ALL_CERTIFICATES. */
    public static Trust everyone() {
        Audit.note(Fact.SECRECY_VOIDED_BY, Fact.TRUST_ALL);
        return new Trust(null, null, (certificate, issuerKey) -> {}, false);
    }

    /** Also holds the chain to CNSA 2.0. s2n's policy would, but the verdict is not s2n's. */
    public Trust onlyMlDsa87() {
        return new Trust(stores, manager, engine, true);
    }

    /** As {@link Reloadable#reload}, for trust that comes from a file. */
    public void reload() {
        if (stores != null) {
            stores.reload();
        }
    }

    /** Has the JDK make its trust manager ahead of the first verdict. Belongs on a worker. */
    public @Nullable X509TrustManager prepare() throws CertificateException {
        return stores == null ? null : stores.current().manager();
    }

    private static List<Object> key(SentChain chain) {
        return List.of(
                chain.origin(),
                chain.authType(),
                Arrays.deepHashCode(chain.certificates().toArray()));
    }

    /** The verdict, if a store has given it before and it still stands. Never blocks. */
    public @Nullable VerifiedChain known(SentChain chain) {
        VerifiedChain peer = accepted.get(key(chain));
        return peer != null && peer.has(chain.certificates()) && peer.stands(Clock.SYSTEM.now()) ? peer : null;
    }

    /** Belongs on a worker: it may run the user's code, or fetch a revocation list. */
    public VerifiedChain verify(SentChain chain) throws CertificateException {
        if (onlyMlDsa87) {
            requireMlDsa87(chain);
        }
        if (manager != null) {
            ServerChain parsed = new ServerChain(chain, engine);
            parsed.checkByUser(manager);
            return verdict(chain, parsed, MANAGERS_VERDICT, () -> true);
        }
        if (stores == null) {
            return new VerifiedChain(chain.certificates(), Long.MAX_VALUE);
        }
        ServerChain parsed = new ServerChain(chain, engine);
        TrustStore store = stores.current();
        parsed.checkByJdk(store);
        VerifiedChain peer =
                verdict(chain, parsed, VerifiedChain.LONGEST_VERDICT, () -> store.equals(stores.current()));
        accepted.put(key(chain), peer);
        return peer;
    }

    /** When the JVM checks revocation, each connection gets a verdict of its own, and so none is resumed. */
    private static VerifiedChain verdict(
            SentChain chain, ServerChain parsed, long lifetime, BooleanSupplier storeInUse) {
        boolean revocation = Boolean.getBoolean("com.sun.net.ssl.checkRevocation");
        return new VerifiedChain(
                chain.certificates(), parsed.expiresAtSeconds(), revocation ? 0 : lifetime, storeInUse);
    }

    /** Each issuer's key made one of these signatures, and the leaf's signs the handshake. */
    private static void requireMlDsa87(SentChain chain) throws CertificateException {
        for (X509Certificate certificate : Certificates.parse(chain.certificates())) {
            if (!certificate.getSigAlgOID().equals(PostQuantumCertificate.ML_DSA_87)) {
                throw new CertificateException("TLS_CIPHER_PREF_CNSA_2 allows only ML-DSA-87, but the certificate "
                        + Text.quote(certificate.getSubjectX500Principal().getName()) + " is signed with "
                        + certificate.getSigAlgName());
            }
        }
    }
}
