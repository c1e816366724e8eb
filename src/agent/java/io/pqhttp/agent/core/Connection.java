package io.pqhttp.agent.core;

import io.pqhttp.internal.origin.Origin;
import org.jspecify.annotations.Nullable;

/**
 * A TLS connection that is not pqhttp's.
 *
 * @param stack what does its TLS, such as {@code JSSE}
 * @param origin null if the stack was told no host
 * @param sdkClient the name of the SDK's HTTP client that made it, if one did
 */
record Connection(
        String stack, @Nullable Origin origin, @Nullable String sdkClient) {

    /** {@code handle} is the stack's own object for it. */
    static Connection of(String stack, Object handle, @Nullable String host, int port) {
        Origin origin = originOf(host, port);
        return new Connection(stack, origin, LeftClients.ownerOf(handle, origin));
    }

    private static @Nullable Origin originOf(@Nullable String host, int port) {
        try {
            return Origin.of("https", host, port);
        } catch (IllegalArgumentException noHost) {
            return null;
        }
    }

    /** As an inventory has it. Only of the SDK's clients is it known that they speak HTTP. */
    String peer() {
        if (origin == null) {
            return "*";
        }
        return sdkClient == null ? "tls://" + origin.hostAndPort() : origin.toString();
    }

    String client() {
        return sdkClient == null ? stack : sdkClient;
    }
}
