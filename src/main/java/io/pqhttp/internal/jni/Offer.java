package io.pqhttp.internal.jni;

import org.jspecify.annotations.Nullable;

/**
 * What a ClientHello offers: an s2n security policy, narrowed.
 *
 * @param keyExchange the only one to offer, or null for all that the policy has
 * @param minVersion 12 or 13, as is {@code maxVersion}
 */
public record Offer(
        Engine engine, String policy, @Nullable String keyExchange, int minVersion, int maxVersion, boolean aeadOnly) {

    public Offer on(Engine other) {
        return new Offer(other, policy, keyExchange, minVersion, maxVersion, aeadOnly);
    }

    public Offer atLeast(int version) {
        return new Offer(engine, policy, keyExchange, Math.max(minVersion, version), maxVersion, aeadOnly);
    }
}
