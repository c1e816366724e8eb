package io.pqhttp.internal.connect;

import java.io.IOException;

/** One stage of opening a connection. It never waits, and belongs to the owner of its {@link Opening}. */
interface Step {
    /** Goes as far as it can, and returns whether it is done. Throws on a failure, and past its deadline. */
    boolean advance(long now) throws IOException;

    /** When {@link #advance} is due even if nothing happens. */
    long deadline();

    /** Frees what the step holds, when the opening ends in the middle of it. */
    default void abandon() {}
}
