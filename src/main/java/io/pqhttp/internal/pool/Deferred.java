package io.pqhttp.internal.pool;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Calls gathered under a lock, to be made in order after it. Null stands for none, which is the usual case. */
final class Deferred {
    private final List<Runnable> calls = new ArrayList<>(2);

    private Deferred() {}

    static Deferred add(@Nullable Deferred earlier, Runnable call) {
        Deferred deferred = earlier == null ? new Deferred() : earlier;
        deferred.calls.add(call);
        return deferred;
    }

    static void run(@Nullable Deferred deferred) {
        if (deferred != null) {
            for (Runnable call : deferred.calls) {
                call.run();
            }
        }
    }
}
