package io.pqhttp.internal.tls;

import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.base.KeyLog;
import io.pqhttp.internal.jni.Engine;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.jni.Offer;
import io.pqhttp.internal.jni.TlsConfig;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One offer and ALPN protocol, with a native configuration and tickets for each client certificate. Own lock. */
public final class Profile {
    /** The oldest goes when certificates rotate. */
    private static final int MAX_IDENTITIES = 32;

    private final Offer offer;
    private final boolean resumes;
    private final @Nullable String alpn;
    private final @Nullable KeyLog keyLog;
    private final Map<String, Shared> byChain = new LinkedHashMap<>(4, 0.75f, true);
    private boolean closed;

    /** {@code tickets} is null when sessions are not resumed. */
    public record Shared(TlsConfig config, @Nullable Tickets tickets) {}

    public Profile(Offer offer, boolean resumption, @Nullable String alpn, @Nullable KeyLog keyLog) {
        this.offer = offer;
        this.resumes = resumption && offer.engine() == Engine.CURRENT;
        this.alpn = alpn;
        this.keyLog = keyLog;
    }

    public @Nullable KeyLog keyLog() {
        return keyLog;
    }

    public @Nullable String alpn() {
        return alpn;
    }

    public Offer offer() {
        return offer;
    }

    public synchronized Shared with(@Nullable Identity identity) throws IOException {
        if (closed) {
            throw Failures.clientClosed();
        }
        String chain = identity == null ? "" : identity.chainPem();
        Shared shared = byChain.get(chain);
        if (shared == null) {
            shared = add(chain);
        }
        if (byChain.size() > MAX_IDENTITIES) {
            release(byChain.remove(byChain.keySet().iterator().next()));
        }
        return shared;
    }

    private Shared add(String chain) throws NativeException {
        TlsConfig config = new TlsConfig(offer, resumes, alpn, chain.isEmpty() ? null : chain, keyLog);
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

    public synchronized void close() {
        closed = true;
        byChain.values().forEach(Profile::release);
        byChain.clear();
    }
}
