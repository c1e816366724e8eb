package io.pqhttp.internal.engine.portable;

import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.engine.Handshake;
import io.pqhttp.internal.engine.KeyLog;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.engine.TlsContext;
import io.pqhttp.internal.origin.Origin;
import org.jspecify.annotations.Nullable;

/** One offer on bctls. It resumes no session. Its own lock guards it. */
final class PortableTlsContext implements TlsContext {
    private final Offer offer;
    private final @Nullable String alpn;
    private final @Nullable KeyLog keyLog;

    /** Made on first use, so that a generator which was seeded before a checkpoint is never used after it. */
    private @Nullable Crypto crypto;

    PortableTlsContext(Offer offer, @Nullable String alpn, @Nullable KeyLog keyLog) {
        this.offer = offer;
        this.alpn = alpn;
        this.keyLog = keyLog;
    }

    @Override
    public Offer offer() {
        return offer;
    }

    @Override
    public Handshake newHandshake(Channel channel, Origin origin, Offer allowed, Handshake.Owner owner) {
        return new PortableHandshake((PortableChannel) channel, origin, allowed, this, owner);
    }

    synchronized BcClient newClient(Origin origin, Offer allowed, BcClient.Certificates certificates) {
        if (crypto == null) {
            crypto = new Crypto(keyLog);
        }
        return new BcClient(crypto, allowed, origin.serverName(), alpn, certificates);
    }
}
