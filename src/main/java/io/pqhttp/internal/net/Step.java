package io.pqhttp.internal.net;

import java.io.IOException;

/** One stage of opening a connection. It never waits, and belongs to one thread at a time. */
public interface Step {
    /** Goes as far as it can, and returns whether it is done. Throws on a failure, and past its deadline. */
    boolean advance(long now) throws IOException;

    /** When {@link #advance} is due even if nothing happens. */
    long deadline();

    /** Frees what the step holds, when it is given up. Safe to repeat. */
    default void abandon() {}
}
