package io.pqhttp.internal.trust;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.origin.Origin;
import java.security.GeneralSecurityException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.security.interfaces.EdECPublicKey;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManager;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509KeyManager;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.FileStoreTlsKeyManagersProvider;
import software.amazon.awssdk.http.SystemPropertyTlsKeyManagersProvider;
import software.amazon.awssdk.http.TlsKeyManagersProvider;

/**
 * Chooses a client certificate through a key manager, which is the user's code and so runs on a worker. s2n needs the
 * certificate before the server has named the issuers it accepts, so the choice goes by what the origin named last.
 */
public final class Identities {
    private static final List<String> KEY_TYPES = List.of("EC", "RSA", "RSASSA-PSS");
    /** They are asked for only so that an error can name them. */
    private static final List<String> OTHER_KEY_TYPES = List.of("EdDSA", "Ed25519", "Ed448", "DSA", "ML-DSA");

    /** We hear a server's issuers only when we offer a certificate, so after this long we offer one again. */
    private static final long LONGEST_WITHOUT_OFFER = 60 * Clock.SECOND;

    /** The issuers that a server named, and when. */
    private record Request(List<X500Principal> issuers, long time) {}

    private final Reloadable<X509KeyManager> source;
    private final Clock clock;
    /** Guarded by its own lock. */
    private final Map<Origin, Request> requests = new LruMap<>(128);

    /** Why the key manager's last choice could not be used, or null. */
    private volatile @Nullable String unusableKey;

    Identities(Reloadable<X509KeyManager> source, Clock clock) {
        this.clock = clock;
        this.source = source;
    }

    /** For a builder that names no provider. Null if the JVM names no key store either. It never throws. */
    public static @Nullable Identities ofJvm() {
        String path = KeyStores.property(JvmKeyStore.PROPERTY);
        return path == null ? null : new Identities(new JvmKeyStore(path), Clock.SYSTEM);
    }

    /** Null if there is no client certificate. One that was asked for and cannot be had is an error. */
    public static @Nullable Identities of(TlsKeyManagersProvider provider) {
        // The SDK's own reader of the properties only logs a failure, and cannot open a token.
        if (provider instanceof SystemPropertyTlsKeyManagersProvider) {
            String path = KeyStores.property(JvmKeyStore.PROPERTY);
            return path == null ? null : new Identities(JvmKeyStore.required(path), Clock.SYSTEM);
        }
        if (provider instanceof FileStoreTlsKeyManagersProvider fileStore) {
            return new Identities(new ProvidedKeyStore(fileStore, Clock.SYSTEM), Clock.SYSTEM);
        }
        KeyManager[] managers = provider.keyManagers();
        if (managers == null || managers.length == 0) {
            return null;
        }
        X509KeyManager manager = x509(managers);
        return new Identities(() -> manager, Clock.SYSTEM);
    }

    static X509KeyManager x509(KeyManager[] managers) {
        for (KeyManager candidate : managers) {
            if (candidate instanceof X509KeyManager x509) {
                return x509;
            }
        }
        throw new IllegalArgumentException("tlsKeyManagersProvider gave no X509KeyManager");
    }

    /** Whether there may be a certificate to send. Never blocks. */
    public boolean mayHaveOne() {
        return !(source instanceof JvmKeyStore store) || store.hasKey();
    }

    /** Whether the key manager can be asked. Never blocks. */
    public boolean isUsable() {
        return !(source instanceof JvmKeyStore store) || store.problem() == null;
    }

    /**
     * A sentence to add to a failure that the lack of a client certificate may have caused, or nothing.
     *
     * @param unable what the connection runs on, if that cannot send a certificate
     */
    public String hint(@Nullable String unable) {
        String reason = source instanceof JvmKeyStore store ? store.problem() : null;
        reason = reason == null ? unusableKey : reason;
        if (reason == null && unable != null && mayHaveOne()) {
            reason = unable + " cannot send that of " + JvmKeyStore.PROPERTY;
        }
        return reason == null ? "" : ". If the server needs a client certificate: there was none, since " + reason;
    }

    /** As {@link Reloadable#reload}. Tickets are kept by client certificate, so a new one resumes no old session. */
    public void reload() {
        source.reload();
    }

    /** Null if the key manager has none, or none from the issuers that the origin named. */
    public @Nullable Identity choose(Origin origin) throws GeneralSecurityException {
        X509KeyManager manager = source.current();
        Request last;
        synchronized (requests) {
            last = requests.get(origin);
        }
        String alias = last == null ? null : alias(manager, last.issuers().toArray(new Principal[0]));
        if (alias == null && (last == null || clock.now() - last.time() > LONGEST_WITHOUT_OFFER)) {
            alias = alias(manager, null);
        }
        return identityOf(manager, alias);
    }

    /** For an engine that can wait to hear the issuers, as DER names. With none named, any will do. */
    public @Nullable Identity chooseFor(List<byte[]> issuers) throws GeneralSecurityException {
        Principal[] names = issuers.stream().map(X500Principal::new).toArray(Principal[]::new);
        X509KeyManager manager = source.current();
        return identityOf(manager, alias(manager, names.length == 0 ? null : names));
    }

    private @Nullable Identity identityOf(X509KeyManager manager, @Nullable String alias)
            throws GeneralSecurityException {
        if (alias == null) {
            return null;
        }
        X509Certificate[] chain = manager.getCertificateChain(alias);
        PrivateKey key = manager.getPrivateKey(alias);
        if (chain == null || chain.length == 0 || key == null) {
            throw new GeneralSecurityException("the key manager has no chain or no key for its alias " + alias);
        }
        PublicKey own = chain[0].getPublicKey();
        if (!KEY_TYPES.contains(own.getAlgorithm())) {
            String kind =
                    own instanceof EdECPublicKey edwards ? edwards.getParams().getName() : own.getAlgorithm();
            unusableKey = "the key " + Text.quote(alias) + " is " + kind + ", and only RSA and EC keys are supported";
            return null;
        }
        unusableKey = null;
        return new Identity(chain, key);
    }

    /** Notes the issuers that the origin accepts, and returns whether the key manager now prefers another, or none. */
    public boolean prefersAnother(Origin origin, Identity offered, List<byte[]> accepted)
            throws GeneralSecurityException {
        if (accepted.isEmpty()) {
            return false;
        }
        Request request = new Request(accepted.stream().map(X500Principal::new).toList(), clock.now());
        synchronized (requests) {
            requests.put(origin, request);
        }
        Identity preferred = choose(origin);
        return preferred == null || !preferred.chainPem().equals(offered.chainPem());
    }

    static @Nullable String alias(X509KeyManager manager, Principal @Nullable [] names) {
        String usable = alias(manager, KEY_TYPES, names);
        return usable != null ? usable : alias(manager, OTHER_KEY_TYPES, names);
    }

    private static @Nullable String alias(X509KeyManager manager, List<String> types, Principal @Nullable [] names) {
        String[] keyTypes = types.toArray(new String[0]);
        String alias = manager instanceof X509ExtendedKeyManager extended
                ? extended.chooseEngineClientAlias(keyTypes, names, null)
                : null;
        return alias != null ? alias : manager.chooseClientAlias(keyTypes, names, null);
    }
}
