package io.pqhttp.internal.connect;

import io.pqhttp.TlsInfo;
import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.engine.Algorithm;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.origin.Origin;
import java.util.Map;

/**
 * Remembers which key share each origin asked for, so that the next hello has it and needs no HelloRetryRequest. A
 * hello has one post-quantum share and one classical share, and a remembered one replaces only that of its own kind.
 * Nothing is learned but from a handshake that was verified and admitted. Guarded by its own lock.
 */
final class KeyShares {
    /** A server that has gained a hybrid may settle for the classical share that it is sent, so that memory ends. */
    private static final long CLASSICAL_FOR = 600 * Clock.SECOND;

    private record Asked(Algorithm group, long until) {}

    private final Map<Origin, Asked> byOrigin = new LruMap<>(1024);

    /** What a handshake would offer a stranger, and the same in the order that it is sent. */
    record Hello(Offer usual, Offer sent) {}

    synchronized Hello helloFor(Origin origin, Offer usual, long now) {
        Asked asked = byOrigin.get(origin);
        return new Hello(usual, asked == null || now >= asked.until() ? usual : usual.withShareFor(asked.group()));
    }

    synchronized void onAdmitted(Origin origin, Hello hello, TlsInfo agreed, long now) {
        Offer sent = hello.sent();
        if (sent.legacy() || !agreed.protocol().equals("TLSv1.3")) {
            return;
        }
        for (Algorithm group : sent.groups()) {
            // ML-KEM by itself would take the place of the hybrid share.
            if (group.name().equals(agreed.keyExchange())
                    && !group.isPureKem()
                    && !sent.keyShares().contains(group.name())) {
                byOrigin.put(origin, new Asked(group, group.isCurve() ? now + CLASSICAL_FOR : Clock.NEVER));
            }
        }
    }

    /**
     * Whether a handshake has to be made again, because it ended classical and the usual hybrid share was not sent. The
     * origin's memory is then dropped.
     */
    synchronized boolean mustRetry(Origin origin, Hello hello, TlsInfo agreed) {
        Algorithm first = hello.usual().groups().get(0);
        boolean retry = !agreed.postQuantum()
                && !first.isCurve()
                && !hello.sent().keyShares().contains(first.name());
        if (retry) {
            forget(origin);
        }
        return retry;
    }

    synchronized void forget(Origin origin) {
        byOrigin.remove(origin);
    }
}
