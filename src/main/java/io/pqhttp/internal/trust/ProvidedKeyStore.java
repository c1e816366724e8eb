package io.pqhttp.internal.trust;

import io.pqhttp.internal.base.Clock;
import javax.net.ssl.KeyManager;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.FileStoreTlsKeyManagersProvider;

/**
 * The key store of the SDK's file provider. That does not tell its path, and decrypts the file for each call, so it is
 * asked again only now and then. Its own lock guards it, but is not held while the file is read.
 */
final class ProvidedKeyStore implements Reloadable<X509KeyManager> {
    static final long INTERVAL = 10 * Clock.SECOND;

    private final FileStoreTlsKeyManagersProvider provider;
    private final Clock clock;
    private volatile X509KeyManager inUse;
    private volatile long askedAt;

    ProvidedKeyStore(FileStoreTlsKeyManagersProvider provider, Clock clock) {
        this.provider = provider;
        this.clock = clock;
        KeyManager[] managers = provider.keyManagers();
        if (managers == null) {
            throw new IllegalArgumentException(
                    "tlsKeyManagersProvider could not load its key store: check its path, type and password");
        }
        inUse = Identities.x509(managers);
        askedAt = clock.now();
    }

    @Override
    public X509KeyManager current() {
        return inUse;
    }

    @Override
    public void reload() {
        long startedAt = clock.now();
        if (startedAt - askedAt >= INTERVAL) {
            // The provider logs a failure, and returns null.
            KeyManager[] managers = provider.keyManagers();
            take(managers == null ? null : Identities.x509(managers), startedAt);
        }
    }

    /** A reading that hung must not undo a later one. */
    private synchronized void take(@Nullable X509KeyManager manager, long startedAt) {
        if (startedAt >= askedAt) {
            inUse = manager == null ? inUse : manager;
            askedAt = startedAt;
        }
    }
}
