package io.pqhttp.internal.pool;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.exchange.Exchange;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The exchanges that wait for a slot, with their deadlines. Those that had one already go first. The pool guards it.
 */
final class Waiters {
    /** How often to look at an exchange that is overdue, but has a connection on its way. */
    private static final long OVERDUE_RECHECK = 100 * Clock.MILLISECOND;

    private final Map<Exchange, Long> returned = new LinkedHashMap<>();
    private final Map<Exchange, Long> arrived = new LinkedHashMap<>();

    boolean isEmpty() {
        return size() == 0;
    }

    int size() {
        return returned.size() + arrived.size();
    }

    void add(Exchange exchange, long deadline, boolean first) {
        (first ? returned : arrived).put(exchange, deadline);
    }

    boolean remove(Exchange exchange) {
        return returned.remove(exchange) != null || arrived.remove(exchange) != null;
    }

    Exchange takeFirst() {
        Iterator<Exchange> queue =
                (returned.isEmpty() ? arrived : returned).keySet().iterator();
        Exchange first = queue.next();
        queue.remove();
        return first;
    }

    /** Removes the overdue, but for the first {@code spared} in the queue. */
    List<Exchange> takeExpired(long now, long spared) {
        List<Exchange> expired = new ArrayList<>();
        takeExpired(returned, now, spared, expired);
        takeExpired(arrived, now, spared - returned.size(), expired);
        return expired;
    }

    private static void takeExpired(Map<Exchange, Long> queue, long now, long spared, List<Exchange> expired) {
        long position = 0;
        for (Iterator<Map.Entry<Exchange, Long>> entries = queue.entrySet().iterator(); entries.hasNext(); ) {
            Map.Entry<Exchange, Long> entry = entries.next();
            if (entry.getValue() > now) {
                return;
            }
            if (position++ >= spared) {
                expired.add(entry.getKey());
                entries.remove();
            }
        }
    }

    long nextCheck(long now) {
        long first = Math.min(firstDeadline(returned), firstDeadline(arrived));
        return first > now ? first : now + OVERDUE_RECHECK;
    }

    private static long firstDeadline(Map<Exchange, Long> queue) {
        return queue.isEmpty() ? Clock.NEVER : queue.values().iterator().next();
    }
}
