package io.pqhttp.internal.engine.jni;

import io.pqhttp.internal.engine.KeyLog;
import io.pqhttp.internal.engine.Offer;
import org.jspecify.annotations.Nullable;

/**
 * An engine's configuration, shared by many connections. Those that are open outlive its close. Safe for any thread.
 */
public final class TlsConfig implements AutoCloseable {
    final @Nullable KeyLog keyLog;

    private final long engine;
    private long handle;

    public TlsConfig(
            Offer offer,
            boolean tickets,
            @Nullable String alpn,
            @Nullable String clientChainPem,
            @Nullable KeyLog keyLog)
            throws NativeException {
        this.keyLog = keyLog;
        engine = (offer.legacy() ? TlsLibrary.LEGACY : TlsLibrary.CURRENT).handle();
        String[] failure = new String[1];
        handle = NativeException.requireMade(
                Native.configNew(
                        engine,
                        Bytes.of(offer.encoded()),
                        tickets,
                        Bytes.orNull(alpn),
                        Bytes.orNull(clientChainPem),
                        keyLog != null,
                        failure),
                failure);
    }

    synchronized int start(long channel, @Nullable String serverName, byte @Nullable [] ticket) throws NativeException {
        if (handle == 0) {
            throw new NativeException(Status.SYSTEM, Bytes.of("the TLS configuration is closed"));
        }
        return Native.tlsStart(channel, engine, handle, Bytes.orNull(serverName), ticket);
    }

    @Override
    public synchronized void close() {
        long freed = handle;
        handle = 0;
        if (freed != 0) {
            Native.configRelease(engine, freed);
        }
    }
}
