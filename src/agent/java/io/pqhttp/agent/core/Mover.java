package io.pqhttp.agent.core;

import io.pqhttp.internal.policy.Audit;
import io.pqhttp.internal.policy.Fact;
import io.pqhttp.internal.policy.OtherClients;
import io.pqhttp.internal.policy.Property;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides whether a builder of the SDK's gives a client on pqhttp, or its own. */
final class Mover {
    private Mover() {}

    /** Null lets the builder go on. {@code serviceDefaults} is the SDK's {@code AttributeMap}, if it gave one. */
    static @Nullable Object move(Hook hook, Object builder, @Nullable Object serviceDefaults)
            throws ReflectiveOperationException {
        Property.checkAll();
        Audit.watching(Fact.AGENT);
        SdkClient client = Objects.requireNonNull(SdkClient.named(hook.subject()));
        if (new OtherClients().exempts(client.clientName)) {
            LeftClients.leave(client, "it is in " + Property.EXEMPT_CLIENTS);
            return null;
        }
        SdkSide side = SdkLoader.sideFor(builder.getClass());
        try {
            if (client == SdkClient.S3_CRT) {
                return side.s3Client(builder);
            }
            return new Shell(builder.getClass().getDeclaringClass())
                    .around(side.httpClient(client, builder, serviceDefaults));
        } catch (IllegalArgumentException | IllegalStateException | UnsupportedOperationException e) {
            // The client that it would be left on is outside the FIPS module.
            if (Property.REQUIRE_FIPS.is("true")) {
                throw e;
            }
            LeftClients.leave(client, String.valueOf(e.getMessage()));
            return null;
        }
    }
}
