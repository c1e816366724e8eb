package io.pqhttp.internal.engine.jni;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.trust.VerifiedChain;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The session tickets of one client and certificate, by origin, in memory only. Resumption skips the certificate
 * checks, so a ticket carries the verdict on its peer and ends with it. Guarded by its own lock.
 */
public final class Tickets {
    private static final int MAX_ORIGINS = 128;
    private static final int MAX_PER_ORIGIN = 64;
    /** In bytes, for one origin. */
    private static final int MAX_SIZE_PER_ORIGIN = 128 * 1024;
    /** For TLS 1.2, where a lifetime of zero means that the server does not say. */
    private static final long UNSTATED_LIFETIME_SECONDS = 300;

    private final Map<Origin, OfOrigin> byOrigin = new LruMap<>(MAX_ORIGINS);

    /** The key exchange and the version are those of the session which it resumes. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Ticket(
            byte[] session, InetAddress issuer, VerifiedChain peer, String keyExchange, int version, long expires) {
        @Override
        public String toString() {
            return "Ticket";
        }
    }

    private static final class OfOrigin {
        /** The oldest first. */
        final List<Ticket> tickets = new ArrayList<>();
        /** Until one address has turned down another's ticket. */
        boolean addressesShare = true;
    }

    /**
     * Removes and returns one that is still valid: a TLS 1.3 ticket is for one use (RFC 8446 appendix C.4). That is the
     * newest from {@code address}, or else the newest of all, if the origin's addresses take each other's.
     */
    public synchronized @Nullable Ticket take(Origin origin, InetAddress address, long now) {
        OfOrigin held = byOrigin.get(origin);
        while (held != null && !held.tickets.isEmpty()) {
            int own = held.tickets.size() - 1;
            while (own >= 0 && !held.tickets.get(own).issuer().equals(address)) {
                own--;
            }
            if (own < 0 && !held.addressesShare) {
                break;
            }
            Ticket ticket = held.tickets.remove(own >= 0 ? own : held.tickets.size() - 1);
            if (now < ticket.expires() && ticket.peer().stands(now)) {
                return ticket;
            }
        }
        return null;
    }

    /** A server has made a full handshake, though it was offered the ticket of another address. */
    synchronized void onNotShared(Origin origin) {
        byOrigin.computeIfAbsent(origin, key -> new OfOrigin()).addressesShare = false;
    }

    /** Each of {@code issued} is a lifetime in seconds, then the session. */
    public void addAll(
            Origin origin,
            InetAddress issuer,
            List<byte[]> issued,
            VerifiedChain peer,
            String keyExchange,
            int version) {
        for (byte[] item : issued) {
            long lifetime = Integer.toUnsignedLong(ByteBuffer.wrap(item).getInt());
            lifetime = lifetime == 0 && version == 12 ? UNSTATED_LIFETIME_SECONDS : lifetime;
            byte[] session = Arrays.copyOfRange(item, Integer.BYTES, item.length);
            long expires = Clock.SYSTEM.now() + lifetime * Clock.SECOND;
            add(origin, new Ticket(session, issuer, peer, keyExchange, version, expires));
        }
    }

    public synchronized void add(Origin origin, Ticket ticket) {
        List<Ticket> tickets = byOrigin.computeIfAbsent(origin, key -> new OfOrigin()).tickets;
        tickets.add(ticket);
        int size = 0;
        for (Ticket held : tickets) {
            size += held.session().length;
        }
        while (tickets.size() > MAX_PER_ORIGIN || size > MAX_SIZE_PER_ORIGIN) {
            size -= tickets.remove(0).session().length;
        }
    }

    synchronized void clear() {
        byOrigin.clear();
    }
}
