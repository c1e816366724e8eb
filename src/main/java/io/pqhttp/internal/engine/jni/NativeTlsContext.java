package io.pqhttp.internal.engine.jni;

import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.engine.Handshake;
import io.pqhttp.internal.engine.KeyLog;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.engine.TlsContext;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.trust.Identity;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One offer and ALPN protocol, with a native configuration and tickets for each client certificate. Its own lock guards
 * it.
 */
final class NativeTlsContext implements TlsContext {
    /** The oldest goes when certificates rotate. */
    private static final int MAX_IDENTITIES = 32;

    private final Offer offer;
    private final boolean resumes;
    private final @Nullable String alpn;
    private final @Nullable KeyLog keyLog;
    private final Map<String, Shared> byChain = new LinkedHashMap<>(4, 0.75f, true);
    private boolean closed;

    /** {@code tickets} is null when sessions are not resumed. */
    record Shared(TlsConfig config, @Nullable Tickets tickets) {}

    NativeTlsContext(Offer offer, boolean resumes, @Nullable String alpn, @Nullable KeyLog keyLog) {
        this.offer = offer;
        this.resumes = resumes;
        this.alpn = alpn;
        this.keyLog = keyLog;
    }

    @Override
    public Offer offer() {
        return offer;
    }

    @Override
    public Handshake newHandshake(Channel channel, Origin origin, Offer allowed, Handshake.Owner owner) {
        return new NativeHandshake((NativeChannel) channel, origin, allowed, this, owner);
    }

    synchronized Shared with(Offer allowed, @Nullable Identity identity) throws IOException {
        if (closed) {
            throw Failures.clientClosed();
        }
        String chain = identity == null ? "" : identity.chainPem();
        Shared shared = byChain.get(chain);
        if (shared == null) {
            shared = add(allowed, chain);
        }
        if (byChain.size() > MAX_IDENTITIES) {
            release(byChain.remove(byChain.keySet().iterator().next()));
        }
        return shared;
    }

    private Shared add(Offer allowed, String chain) throws NativeException {
        TlsConfig config = new TlsConfig(allowed, resumes, alpn, chain.isEmpty() ? null : chain, keyLog);
        try {
            Shared shared = new Shared(config, resumes ? new Tickets() : null);
            byChain.put(chain, shared);
            return shared;
        } catch (OutOfMemoryError e) {
            byChain.remove(chain);
            config.close();
            throw e;
        }
    }

    private static void release(@Nullable Shared shared) {
        if (shared != null) {
            shared.config().close();
            if (shared.tickets() != null) {
                shared.tickets().clear();
            }
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        byChain.values().forEach(NativeTlsContext::release);
        byChain.clear();
    }
}
