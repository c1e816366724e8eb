package io.pqhttp.internal.tls;

import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.net.Origin;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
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
    private static final String PROPERTY = "javax.net.ssl.keyStore";

    private final X509KeyManager manager;
    private final Map<Origin, Principal[]> issuers = new LruMap<>(128);

    private Identities(X509KeyManager manager) {
        this.manager = manager;
    }

    /** Null if there is no client certificate. One that was asked for and cannot be had is an error. */
    public static @Nullable Identities of(@Nullable TlsKeyManagersProvider provider) {
        // The SDK's own reader of the properties only logs a failure, and cannot open a token.
        boolean byProperties = provider == null || provider instanceof SystemPropertyTlsKeyManagersProvider;
        KeyManager[] managers = provider == null || byProperties ? fromProperties() : provider.keyManagers();
        if (managers == null && provider instanceof FileStoreTlsKeyManagersProvider) {
            throw new IllegalArgumentException(
                    "tlsKeyManagersProvider could not load its key store: check its path, type and password");
        }
        if (managers == null || managers.length == 0) {
            return null;
        }
        for (KeyManager candidate : managers) {
            if (candidate instanceof X509KeyManager x509) {
                return new Identities(x509);
            }
        }
        throw new IllegalArgumentException("tlsKeyManagersProvider gave no X509KeyManager");
    }

    private static KeyManager @Nullable [] fromProperties() {
        String path = KeyStores.property(PROPERTY);
        if (path == null) {
            return null;
        }
        try {
            KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            factory.init(KeyStores.load(PROPERTY, KeyStores.read(path)), KeyStores.password(PROPERTY));
            return factory.getKeyManagers();
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalArgumentException(PROPERTY + " " + path + " cannot be used: " + e.getMessage(), e);
        }
    }

    /** Null if the key manager has none. */
    public @Nullable Identity choose(Origin origin) throws GeneralSecurityException {
        Principal[] known;
        synchronized (issuers) {
            known = issuers.get(origin);
        }
        String alias = known == null ? null : alias(known);
        alias = alias != null ? alias : alias(null);
        if (alias == null) {
            return null;
        }
        X509Certificate[] chain = manager.getCertificateChain(alias);
        PrivateKey key = manager.getPrivateKey(alias);
        if (chain == null || chain.length == 0 || key == null) {
            throw new GeneralSecurityException("the key manager has no chain or no key for its alias " + alias);
        }
        return new Identity(chain, key);
    }

    /** Notes the issuers that the origin accepts, and returns whether the key manager now prefers another. */
    public boolean prefersAnother(Origin origin, Identity offered, List<byte[]> accepted)
            throws GeneralSecurityException {
        if (accepted.isEmpty()) {
            return false;
        }
        Principal[] names = accepted.stream().map(X500Principal::new).toArray(Principal[]::new);
        synchronized (issuers) {
            issuers.put(origin, names);
        }
        Identity preferred = choose(origin);
        return preferred != null && !preferred.chainPem().equals(offered.chainPem());
    }

    private @Nullable String alias(Principal @Nullable [] names) {
        String[] keyTypes = {"EC", "RSA", "RSASSA-PSS"};
        String alias = manager instanceof X509ExtendedKeyManager extended
                ? extended.chooseEngineClientAlias(keyTypes, names, null)
                : null;
        return alias != null ? alias : manager.chooseClientAlias(keyTypes, names, null);
    }
}
