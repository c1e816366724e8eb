package io.pqhttp.internal.client;

import org.crac.Context;
import org.crac.Core;
import org.crac.Resource;

/**
 * Tells a client of checkpoints and restores, through the optional {@code org.crac}, which serves both CRaC and Lambda
 * SnapStart. Only {@link Client} may mention this class, and only when that library is there.
 */
final class Checkpoints implements Resource {
    private final Runnable reset;

    private Checkpoints(Runnable reset) {
        this.reset = reset;
    }

    /** The registry holds the result weakly, so the caller has to keep it. */
    static Object register(Runnable reset) {
        Checkpoints resource = new Checkpoints(reset);
        Core.getGlobalContext().register(resource);
        return resource;
    }

    @Override
    public void beforeCheckpoint(Context<? extends Resource> context) {
        reset.run();
    }

    /** Again, for a request that came between the hook and the snapshot. */
    @Override
    public void afterRestore(Context<? extends Resource> context) {
        reset.run();
    }
}
