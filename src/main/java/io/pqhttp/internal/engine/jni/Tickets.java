package io.pqhttp.internal.engine.jni;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.trust.VerifiedChain;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The session tickets of one TLS configuration, by origin, in memory only. Resumption skips the certificate checks, so
 * a ticket carries the verdict on its peer and ends with it. Guarded by its own lock.
 */
public final class Tickets {
    private static final int MAX_ORIGINS = 128;
    private static final int MAX_PER_ORIGIN = 64;
    /** In bytes, for one origin. */
    private static final int MAX_SIZE_PER_ORIGIN = 128 * 1024;
    /** For TLS 1.2, where a lifetime of zero means that the server does not say. */
    private static final long UNSTATED_LIFETIME_SECONDS = 300;

    private final Map<Origin, ArrayDeque<Ticket>> byOrigin = new LruMap<>(MAX_ORIGINS);

    /** The key exchange and the version are those of the session which it resumes. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Ticket(byte[] session, VerifiedChain peer, String keyExchange, int version, long expires) {
        @Override
        public String toString() {
            return "Ticket";
        }
    }

    /** Removes and returns the newest that is still valid: a TLS 1.3 ticket is for one use (RFC 8446 appendix C.4). */
    public synchronized @Nullable Ticket take(Origin origin, long now) {
        ArrayDeque<Ticket> tickets = byOrigin.get(origin);
        while (tickets != null && !tickets.isEmpty()) {
            Ticket ticket = tickets.removeLast();
            if (now < ticket.expires() && ticket.peer().stands(now)) {
                return ticket;
            }
        }
        return null;
    }

    /** Each of {@code issued} is a lifetime in seconds, then the session. */
    public void addAll(Origin origin, List<byte[]> issued, VerifiedChain peer, String keyExchange, int version) {
        for (byte[] item : issued) {
            long lifetime = Integer.toUnsignedLong(ByteBuffer.wrap(item).getInt());
            lifetime = lifetime == 0 && version == 12 ? UNSTATED_LIFETIME_SECONDS : lifetime;
            byte[] session = Arrays.copyOfRange(item, Integer.BYTES, item.length);
            add(origin, new Ticket(session, peer, keyExchange, version, Clock.SYSTEM.now() + lifetime * Clock.SECOND));
        }
    }

    public synchronized void add(Origin origin, Ticket ticket) {
        ArrayDeque<Ticket> tickets = byOrigin.get(origin);
        if (tickets == null) {
            tickets = new ArrayDeque<>();
            byOrigin.put(origin, tickets);
        }
        tickets.add(ticket);
        int size = 0;
        for (Ticket held : tickets) {
            size += held.session().length;
        }
        while (tickets.size() > MAX_PER_ORIGIN || size > MAX_SIZE_PER_ORIGIN) {
            size -= tickets.removeFirst().session().length;
        }
    }

    synchronized void clear() {
        byOrigin.clear();
    }
}
