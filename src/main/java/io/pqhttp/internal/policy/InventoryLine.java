package io.pqhttp.internal.policy;

import io.pqhttp.internal.base.Text;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Writes a line of an inventory, in the format of docs/inventory.md. A field may be added under the same version, since
 * readers keep those that they do not know. Any other change needs a new version.
 */
public final class InventoryLine {
    public static final int VERSION = 1;
    /** Begins every line and stands nowhere else in one, so a reader can find a line that follows a torn one. */
    public static final String START = "{\"version\":";

    private InventoryLine() {}

    /** In ASCII, with its line feed. */
    static String of(Traffic traffic, Count count) {
        return START + VERSION
                + field("origin", traffic.origin())
                + field("client", traffic.client())
                + field("engine", traffic.engine())
                + field("fipsModule", traffic.fipsModule())
                + field("protocol", traffic.protocol())
                + field("keyExchange", traffic.keyExchange())
                + field("outcome", traffic.outcome().toString())
                + ",\"calls\":" + count.calls()
                + field("first", Instant.ofEpochMilli(count.first()).toString())
                + field("last", Instant.ofEpochMilli(count.last()).toString())
                + "}\n";
    }

    private static String field(String name, @Nullable String value) {
        return value == null
                ? ""
                : ",\"" + name + "\":\""
                        + Text.escape(value.replace("\\", "\\\\").replace("\"", "\\\"")) + "\"";
    }
}
