package io.pqhttp.internal.connect;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.origin.Origin;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Whether an origin speaks a legacy preference, or needs the current offer. While that is unknown, one connection makes
 * a trial and the others wait for it. Safe for any thread; its own lock guards it.
 */
final class LegacyFallback {
    /** After this, the server may have changed. */
    private static final long REMEMBER_FOR = 3600 * Clock.SECOND;

    private record Finding(boolean switched, long expires) {}

    private final Map<Origin, Finding> findings = new LruMap<>(1024);
    private final Map<Origin, CompletableFuture<?>> trials = new LruMap<>(1024);

    /**
     * Returns another connection's trial to wait for, if there is one.
     *
     * @param own completes when the asker has opened or failed, in case others have to wait for it
     */
    synchronized @Nullable CompletableFuture<?> awaitOrTry(Origin origin, CompletableFuture<?> own, long now) {
        if (known(origin, now) != null) {
            return null;
        }
        CompletableFuture<?> running = trials.get(origin);
        if (running != null && !running.isDone()) {
            return running;
        }
        trials.put(origin, own);
        return null;
    }

    /** Whether to go straight to the current offer. */
    synchronized boolean hasSwitched(Origin origin, long now) {
        Finding finding = known(origin, now);
        return finding != null && finding.switched();
    }

    private @Nullable Finding known(Origin origin, long now) {
        Finding finding = findings.get(origin);
        return finding != null && now < finding.expires() ? finding : null;
    }

    /** {@code switched} is true only if the current offer gave ML-KEM. */
    synchronized void remember(Origin origin, boolean switched, long now) {
        Finding finding = known(origin, now);
        if (finding == null || finding.switched() != switched) {
            findings.put(origin, new Finding(switched, now + REMEMBER_FOR));
        }
    }
}
