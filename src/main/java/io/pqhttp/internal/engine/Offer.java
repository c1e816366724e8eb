package io.pqhttp.internal.engine;

import org.jspecify.annotations.Nullable;

/**
 * What a ClientHello offers: an s2n security policy, narrowed.
 *
 * @param legacy whether the policy is one of the s2n-tls of 2022
 * @param keyExchange the only one to offer, or null for all that the policy has
 * @param minVersion 12 or 13, as is {@code maxVersion}
 */
public record Offer(
        boolean legacy, String policy, @Nullable String keyExchange, int minVersion, int maxVersion, boolean aeadOnly) {

    /** What an engine must have to make this offer, if anything. */
    public @Nullable Feature needs() {
        if (legacy) {
            return Feature.LEGACY_KEY_EXCHANGES;
        }
        return "x25519".equals(keyExchange) ? Feature.PLAIN_X25519 : Offers.isCnsa2(this) ? Feature.ML_DSA : null;
    }

    public Offer atLeast(int version) {
        return new Offer(legacy, policy, keyExchange, Math.max(minVersion, version), maxVersion, aeadOnly);
    }
}
