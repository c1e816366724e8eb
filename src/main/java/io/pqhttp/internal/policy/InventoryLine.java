package io.pqhttp.internal.policy;

import io.pqhttp.internal.base.Text;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a line of an inventory, in ASCII and with its line feed, in the format of docs/inventory.md. A field may be
 * added under the same version, since readers keep those that they do not know. It goes before the two times, by which
 * a reader finds a line's end in a log. Any other change needs a new version.
 */
public final class InventoryLine {
    /** Of a line that counts calls. */
    public static final int VERSION = 1;
    /** Of a line that describes a process. */
    public static final int PROCESS_VERSION = 2;
    /** Begins every line and stands nowhere else in one, so a reader can find a line that follows a torn one. */
    public static final String START = "{\"version\":";

    /** Keeps every line within what a reader takes. */
    private static final int MAX_VALUE = 2000;

    private InventoryLine() {}

    static String of(Traffic traffic, Count count, ThisProcess process) {
        return START + VERSION
                + field("origin", traffic.origin())
                + field("client", traffic.client())
                + field("engine", traffic.engine())
                + field("fipsModule", traffic.fipsModule())
                + field("protocol", traffic.protocol())
                + field("keyExchange", traffic.keyExchange())
                + field("outcome", traffic.outcome().toString())
                // On each line, so that it cannot be lost with the process's own.
                + field(Fact.SECRECY_VOIDED_BY.field, process.facts().get(Fact.SECRECY_VOIDED_BY.field))
                + field("service", traffic.service())
                + field("cipher", traffic.cipher())
                + field("certificateSignature", traffic.certificateSignature())
                + field("application", process.application)
                + field("process", process.id)
                + ",\"calls\":" + count.calls()
                + field("first", Instant.ofEpochMilli(count.first()).toString())
                + field("last", Instant.ofEpochMilli(count.last()).toString())
                + "}\n";
    }

    static String of(ThisProcess process, long nowMillis) {
        return START + PROCESS_VERSION
                + field("process", process.id)
                + fields(process.facts())
                + field("application", process.application)
                + fields(process.identity())
                + field("running", Instant.ofEpochMilli(nowMillis).toString())
                + "}\n";
    }

    private static String fields(Map<String, @Nullable String> values) {
        StringBuilder text = new StringBuilder();
        for (Map.Entry<String, @Nullable String> value : values.entrySet()) {
            text.append(field(value.getKey(), value.getValue()));
        }
        return text.toString();
    }

    private static String field(String name, @Nullable String value) {
        if (value == null) {
            return "";
        }
        String kept = value.length() > MAX_VALUE ? value.substring(0, MAX_VALUE) + "..." : value;
        return ",\"" + name + "\":\"" + Text.escape(kept.replace("\\", "\\\\").replace("\"", "\\\"")) + "\"";
    }
}
