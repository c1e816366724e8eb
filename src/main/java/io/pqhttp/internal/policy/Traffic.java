package io.pqhttp.internal.policy;

import io.pqhttp.internal.origin.Origin;
import org.jspecify.annotations.Nullable;

/**
 * One kind of call, which an inventory counts as one. It must hold no path, header or secret.
 *
 * @param client the HTTP client's name in the SDK, or {@code PqSftp}
 * @param engine which of our implementations made the connection, or null for another client
 * @param fipsModule the name and version of the FIPS module that it ran on, or null
 * @param protocol such as {@code TLSv1.3}; like the key exchange, null if none was agreed or it is not known
 */
public record Traffic(
        String origin,
        String client,
        @Nullable String engine,
        @Nullable String fipsModule,
        @Nullable String protocol,
        @Nullable String keyExchange,
        Outcome outcome) {

    /** The {@code clientName()} of both our HTTP clients. */
    public static final String OUR_CLIENT = "PqHttp";

    public static Traffic ofOtherClient(Origin origin, String client, Outcome outcome) {
        return new Traffic(origin.toString(), client, null, null, null, null, outcome);
    }

    /** Stands for calls with this outcome whose origin and client an inventory cannot give. */
    public static Traffic anonymous(Outcome outcome) {
        return new Traffic("*", "*", null, null, null, null, outcome);
    }
}
