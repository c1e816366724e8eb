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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One offer and ALPN protocol, with native configurations and tickets for each client certificate. Its own lock guards
 * it.
 */
final class NativeTlsContext implements TlsContext {
    /** The oldest goes when certificates rotate. */
    private static final int MAX_IDENTITIES = 32;

    private final Offer offer;
    private final boolean resumes;
    private final @Nullable String alpn;
    private final @Nullable KeyLog keyLog;
    private final Map<String, OfIdentity> byChain = new LinkedHashMap<>(4, 0.75f, true);
    private boolean closed;

    /** {@code tickets} is null when sessions are not resumed. */
    record Shared(TlsConfig config, @Nullable Tickets tickets) {}

    private record OfIdentity(Map<List<String>, TlsConfig> byKeyShares, Tickets tickets) {}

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
        OfIdentity held = byChain.computeIfAbsent(chain, key -> new OfIdentity(new HashMap<>(), new Tickets()));
        if (byChain.size() > MAX_IDENTITIES) {
            release(byChain.remove(byChain.keySet().iterator().next()));
        }
        TlsConfig config = held.byKeyShares().get(allowed.keyShares());
        return new Shared(config != null ? config : add(held, allowed, chain), resumes ? held.tickets() : null);
    }

    private TlsConfig add(OfIdentity held, Offer allowed, String chain) throws NativeException {
        List<String> shares = allowed.keyShares();
        TlsConfig config = new TlsConfig(allowed, resumes, alpn, chain.isEmpty() ? null : chain, keyLog);
        try {
            held.byKeyShares().put(shares, config);
            return config;
        } catch (OutOfMemoryError e) {
            held.byKeyShares().remove(shares);
            config.close();
            throw e;
        }
    }

    private static void release(@Nullable OfIdentity held) {
        if (held != null) {
            held.byKeyShares().values().forEach(TlsConfig::close);
            held.tickets().clear();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        byChain.values().forEach(NativeTlsContext::release);
        byChain.clear();
    }
}
