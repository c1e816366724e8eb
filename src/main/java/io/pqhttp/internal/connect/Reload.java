package io.pqhttp.internal.connect;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.net.Step;
import java.util.concurrent.CompletableFuture;

/** Waits while a worker reads the stores again. If their disk hangs, the connection goes on with those in use. */
final class Reload implements Step {
    private final CompletableFuture<?> reading;
    private final long deadline;

    Reload(Opening opening) {
        reading = opening.signalOn(opening.factory.reloadStores());
        deadline = Clock.after(opening.loop().now(), opening.settings.timeouts().tlsNegotiation());
    }

    @Override
    public boolean advance(long now) {
        return reading.isDone() || now >= deadline;
    }

    @Override
    public long deadline() {
        return deadline;
    }
}
