package io.pqhttp.internal.engine;

import io.pqhttp.internal.policy.KeyExchanges;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * What a ClientHello offers, in order. Every engine builds its hello from this. The versions are those of the suites.
 *
 * @param legacy whether it is for the s2n-tls of 2022
 * @param keyExchange the only one to accept, or null for any that is offered
 * @param groups the key exchanges, and the KEMs of TLS 1.2's legacy hybrids
 */
public record Offer(
        boolean legacy,
        @Nullable String keyExchange,
        List<Algorithm> suites,
        List<Algorithm> groups,
        List<Algorithm> signatures) {

    /** What an engine must have to make this offer, if anything. */
    public @Nullable Feature needs() {
        if (legacy) {
            return Feature.LEGACY_KEY_EXCHANGES;
        }
        return "x25519".equals(keyExchange) ? Feature.PLAIN_X25519 : isCnsa2() ? Feature.ML_DSA : null;
    }

    public boolean isCnsa2() {
        return signatures.size() == 1 && signatures.get(0).name().equals("mldsa87");
    }

    /** An unpinned legacy offer always can, by way of the current engine. */
    public boolean canBePostQuantum() {
        return (legacy && keyExchange == null)
                || groups.stream().anyMatch(group -> KeyExchanges.isPostQuantum(group.name()));
    }

    /** {@code version} is 12 or 13. */
    public boolean has(int version) {
        return suites.stream().anyMatch(suite -> suite.version() == version);
    }

    public Offer atLeast(int version) {
        List<Algorithm> kept =
                suites.stream().filter(suite -> suite.version() >= version).toList();
        return new Offer(legacy, keyExchange, kept, groups, signatures);
    }

    /** Names the groups that a hello has a key share for: the first, and the first classical one, as in s2n-tls. */
    public List<String> keyShares() {
        List<String> names = new ArrayList<>(2);
        for (Algorithm group : groups) {
            if (names.isEmpty() || group.isCurve()) {
                names.add(group.name());
            }
            if (group.isCurve()) {
                break;
            }
        }
        return names;
    }

    /** Puts one of its groups first among its kind, classical or not. Any other group changes nothing. */
    public Offer withShareFor(Algorithm group) {
        if (legacy || !groups.contains(group)) {
            return this;
        }
        int first = 0;
        while (groups.get(first).isCurve() != group.isCurve()) {
            first++;
        }
        List<Algorithm> reordered = new ArrayList<>(groups);
        reordered.remove(group);
        reordered.add(first, group);
        return new Offer(legacy, keyExchange, suites, List.copyOf(reordered), signatures);
    }

    /** As crt-native's pq_policy_init takes it. */
    public String encoded() {
        StringJoiner words = new StringJoiner(" ");
        suites.forEach(suite -> words.add(suite.name()));
        groups.forEach(group -> words.add(group.name()));
        signatures.forEach(scheme -> words.add(Integer.toString(scheme.code())));
        return words.toString();
    }
}
