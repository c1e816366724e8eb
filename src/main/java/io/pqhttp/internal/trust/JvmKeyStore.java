package io.pqhttp.internal.trust;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Log;
import java.security.UnrecoverableKeyException;
import java.util.Objects;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/**
 * The store that {@code javax.net.ssl.keyStore} names. That is often set for another library, so a store that cannot be
 * used stops no client, and the reason is kept for a server that wants a certificate.
 */
final class JvmKeyStore implements Reloadable<X509KeyManager> {
    static final String PROPERTY = "javax.net.ssl.keyStore";

    private final KeyStores.Format format = KeyStores.Format.of(PROPERTY);
    private final String path;
    /** Null until it could be read. */
    private volatile @Nullable StoreFile<X509KeyManager> file;

    private volatile @Nullable String problem;
    private volatile boolean hasKey;

    JvmKeyStore(String path) {
        this.path = path;
        reload();
        if (problem != null) {
            Log.warn("No client certificate will be sent, since " + problem);
        }
    }

    /** For a builder that asks for this store by name. One that cannot be used is then an error. */
    static StoreFile<X509KeyManager> required(String path) {
        return open(path, KeyStores.Format.of(PROPERTY));
    }

    private static StoreFile<X509KeyManager> open(String path, KeyStores.Format format) {
        StoreFile.Parser<X509KeyManager> parser = content -> {
            KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            try {
                factory.init(format.load(content), format.passwordChars());
            } catch (UnrecoverableKeyException e) {
                throw format.password() == null
                        ? new UnrecoverableKeyException("it needs " + PROPERTY + "Password")
                        : e;
            }
            return Identities.x509(factory.getKeyManagers());
        };
        return new StoreFile<>(PROPERTY + " " + path, path, parser, Clock.SYSTEM);
    }

    /** Null if it is in use. */
    @Nullable
    String problem() {
        return file == null ? problem : null;
    }

    /** Never blocks. */
    boolean hasKey() {
        return hasKey;
    }

    /** Only if there is no {@link #problem}. */
    @Override
    public X509KeyManager current() {
        return Objects.requireNonNull(file).current();
    }

    @Override
    public void reload() {
        try {
            StoreFile<X509KeyManager> opened = file;
            if (opened == null) {
                takeFirst(open(path, format));
            } else {
                opened.reload();
            }
            hasKey = Identities.alias(current(), null) != null;
        } catch (IllegalArgumentException e) {
            problem = e.getMessage();
        } catch (RuntimeException fromProvider) {
            problem = PROPERTY + " " + path + " cannot be used: " + fromProvider;
        }
    }

    /** A reading that hung must not undo a later one. */
    private synchronized void takeFirst(StoreFile<X509KeyManager> opened) {
        if (file == null) {
            file = opened;
        }
    }
}
