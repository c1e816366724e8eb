package io.pqhttp.internal.pool;

import io.pqhttp.internal.exchange.Exchange;
import java.io.IOException;

/**
 * What the pool leases stream slots of. How it moves bytes, and over how many descriptors, is its own affair. Both
 * methods are for any thread.
 */
public interface Connection {
    /**
     * Takes on an exchange for which a slot was leased, and owes that slot one {@link Slots#release}.
     *
     * @param fromCaller whether this is the exchange's own thread, which may then do the first write itself
     */
    void start(Exchange exchange, boolean fromCaller);

    /** Fails every exchange with {@code cause}, and closes. */
    void shutDown(IOException cause);
}
