package io.pqhttp.internal.connect;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.net.Origin;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Which engine an origin is served by under a legacy preference. While that is unknown, one connection finds out and
 * the others wait for it. Guarded by its own lock.
 */
final class EngineMemory {
    /** After this, the server may have changed. */
    private static final long REMEMBER_FOR = 3600 * Clock.SECOND;

    private record Finding(boolean switched, long expires) {}

    private final Map<Origin, Finding> findings = new LruMap<>(1024);
    private final Map<Origin, CompletableFuture<@Nullable Void>> scouts = new HashMap<>();

    /**
     * @param scouting true if the asker is the one to find out, and owes a {@link #report}
     * @param pending completes when another connection has found out, if one is at it
     */
    record Advice(boolean scouting, @Nullable CompletableFuture<@Nullable Void> pending) {}

    synchronized Advice ask(Origin origin, long now) {
        if (known(origin, now) != null) {
            return new Advice(false, null);
        }
        CompletableFuture<@Nullable Void> running = scouts.putIfAbsent(origin, new CompletableFuture<>());
        return new Advice(running == null, running);
    }

    /** Whether to go straight to the current engine. */
    synchronized boolean hasSwitched(Origin origin, long now) {
        Finding finding = known(origin, now);
        return finding != null && finding.switched();
    }

    private @Nullable Finding known(Origin origin, long now) {
        Finding finding = findings.get(origin);
        return finding != null && now < finding.expires() ? finding : null;
    }

    /** {@code switched} is true only if the current engine gave ML-KEM. */
    synchronized void remember(Origin origin, boolean switched, long now) {
        Finding finding = known(origin, now);
        if (finding == null || finding.switched() != switched) {
            findings.put(origin, new Finding(switched, now + REMEMBER_FOR));
        }
    }

    /** The scout is done, with or without a finding. */
    void report(Origin origin) {
        CompletableFuture<@Nullable Void> waiting;
        synchronized (this) {
            waiting = scouts.remove(origin);
        }
        if (waiting != null) {
            waiting.complete(null);
        }
    }
}
