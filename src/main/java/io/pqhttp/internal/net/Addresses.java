package io.pqhttp.internal.net;

import io.pqhttp.DnsResolver;
import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.loop.Workers;
import io.pqhttp.internal.origin.IpLiteral;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.Security;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Finds a host's addresses, in the order to try them. Each new connection asks the resolver, whose cache and TTL rule,
 * except that an answer of the JVM's is shared for half a second unless its cache is off. Safe for any thread.
 */
public final class Addresses {
    private static final long TRY_LAST_FOR = 60 * Clock.SECOND;

    /** Going to a worker costs a tenth of a resumed handshake, only to hear from the JVM's cache. */
    private static final long SHARE_FOR = 500 * Clock.MILLISECOND;

    @SuppressWarnings("ArrayRecordComponent")
    private record Answer(InetAddress[] addresses, long until) {}

    private final Map<String, Answer> answers = Collections.synchronizedMap(new LruMap<>(128));
    private final @Nullable DnsResolver resolver;
    private final Workers workers;
    /** The last lookup of each host. One that is under way is shared, until it is done or cancelled. */
    private final Map<String, CompletableFuture<InetAddress[]>> lookups =
            Collections.synchronizedMap(new LruMap<>(128));

    private final Map<InetAddress, Long> failedUntil = new LruMap<>(256);
    /** For IPv4 and IPv6: until when it is known to work. */
    private final Map<Class<?>, Long> worksUntil = new HashMap<>();

    /** A null resolver is the JVM's. */
    public Addresses(@Nullable DnsResolver resolver, Executor threads) {
        this(resolver, new Workers(threads));
    }

    public Addresses(@Nullable DnsResolver resolver, Workers workers) {
        this.resolver = resolver;
        this.workers = workers;
    }

    public CompletableFuture<InetAddress[]> resolve(String host) {
        InetAddress literal = IpLiteral.parse(host);
        if (literal != null) {
            return CompletableFuture.completedFuture(new InetAddress[] {literal});
        }
        Answer recent = answers.get(host);
        if (recent != null && Clock.SYSTEM.now() < recent.until()) {
            return CompletableFuture.completedFuture(recent.addresses());
        }
        CompletableFuture<InetAddress[]> lookup = lookups.get(host);
        if (lookup == null || lookup.isDone()) {
            lookup = workers.submit("the resolver", host, () -> lookUp(host));
            lookups.put(host, lookup);
        }
        return lookup;
    }

    /** Whether connections are spread over a host's addresses. A user's own resolver gives them best first. */
    public boolean spreads(String host) {
        return resolver == null && IpLiteral.parse(host) == null;
    }

    /** Asks the resolver for the addresses that a connection would choose among now. No connection waits for this. */
    public CompletableFuture<List<InetAddress>> candidates(String host) {
        return workers.submit("the resolver", host, () -> {
            long now = Clock.SYSTEM.now();
            return leadingGroup(order(lookUp(host), now), now);
        });
    }

    private InetAddress[] lookUp(String host) throws UnknownHostException {
        InetAddress[] found = resolver == null ? InetAddress.getAllByName(host) : resolver.resolve(host);
        if (found == null || found.length == 0) {
            throw new UnknownHostException(host + ": the resolver gave no address");
        }
        if (resolver == null && jvmCaches()) {
            answers.put(host, new Answer(found, Clock.SYSTEM.now() + SHARE_FOR));
        }
        return found;
    }

    private static boolean jvmCaches() {
        String ttl = Security.getProperty("networkaddress.cache.ttl");
        return !"0".equals(ttl != null ? ttl.trim() : System.getProperty("sun.net.inetaddr.ttl"));
    }

    /**
     * The resolver's order, with the two families in turn (RFC 8305 section 4), and those that failed lately last. With
     * the JVM's resolver, the family that works comes first.
     */
    public synchronized List<InetAddress> order(InetAddress[] found, long now) {
        List<InetAddress> first = new ArrayList<>();
        List<InetAddress> second = new ArrayList<>();
        List<InetAddress> last = new ArrayList<>();
        for (InetAddress address : found) {
            boolean sameFamily =
                    first.isEmpty() || address.getClass() == first.get(0).getClass();
            (found.length > 1 && hasFailed(address, now) ? last : sameFamily ? first : second).add(address);
        }
        if (resolver == null && !second.isEmpty() && isFamilyDown(first.get(0), second.get(0), last, now)) {
            List<InetAddress> down = first;
            first = second;
            second = down;
        }
        for (int i = 0; i < second.size(); i++) {
            first.add(Math.min(2 * i + 1, first.size()), second.get(i));
        }
        first.addAll(last);
        return first;
    }

    /** Otherwise each address of a family with no route would cost one connection its head start. */
    private boolean isFamilyDown(InetAddress one, InetAddress other, List<InetAddress> failed, long now) {
        return worksUntil.getOrDefault(one.getClass(), now) <= now
                && worksUntil.getOrDefault(other.getClass(), now) > now
                && failed.stream().anyMatch(each -> each.getClass() == one.getClass());
    }

    /** The addresses that rank with the first: they are of its family, and like it have or have not failed lately. */
    synchronized List<InetAddress> leadingGroup(List<InetAddress> ordered, long now) {
        InetAddress first = ordered.get(0);
        List<InetAddress> alike = new ArrayList<>(ordered.size());
        for (InetAddress address : ordered) {
            if (address.getClass() == first.getClass() && hasFailed(address, now) == hasFailed(first, now)) {
                alike.add(address);
            }
        }
        return alike;
    }

    synchronized void markConnected(InetAddress address, long now) {
        worksUntil.put(address.getClass(), now + TRY_LAST_FOR);
    }

    private boolean hasFailed(InetAddress address, long now) {
        return failedUntil.getOrDefault(address, 0L) > now;
    }

    /** The address refused, was slow, or broke off a handshake. */
    public synchronized void markFailed(InetAddress address, long now) {
        failedUntil.put(address, now + TRY_LAST_FOR);
    }
}
