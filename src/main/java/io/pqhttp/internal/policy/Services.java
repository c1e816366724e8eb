package io.pqhttp.internal.policy;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells which AWS service a request is for: the one that it is signed for, or else the one that the SDK names in the
 * User-Agent. For a service that it has seen on that kind of connection, it takes no lock and allocates nothing. Safe
 * for any thread.
 */
public final class Services {
    private static final int MAX_ON_ONE_ORIGIN = 64;
    private static final Pattern NAME = Pattern.compile("[\\w -]{1,64}");

    private record Named(String spelling, Traffic traffic) {}

    private final Map<Traffic, Named[]> known = new ConcurrentHashMap<>();

    /** {@code fields} holds the names and values of a request's headers in turn. */
    Traffic add(Traffic traffic, List<String> fields) {
        // AWS4-HMAC-SHA256 Credential=key/date/region/kms/aws4_request, ...
        String signature = header(fields, "Authorization");
        int end = signature.startsWith("AWS4-") ? signature.indexOf("/aws4_request") : -1;
        if (end > 0) {
            return add(traffic, signature, signature.lastIndexOf('/', end - 1) + 1, end);
        }
        // aws-sdk-java/2.59.7 ... api/STS#2.59.x ...
        String agent = header(fields, "User-Agent");
        int start = agent.indexOf(" api/");
        end = start < 0 ? -1 : agent.indexOf('#', start);
        return end < 0 ? traffic : add(traffic, agent, start + " api/".length(), end);
    }

    private Traffic add(Traffic traffic, String header, int start, int end) {
        Named[] seen = known.get(traffic);
        int count = seen == null ? 0 : seen.length;
        for (int i = 0; seen != null && i < count; i++) {
            if (seen[i].spelling.length() == end - start && header.startsWith(seen[i].spelling, start)) {
                return seen[i].traffic;
            }
        }
        if (count == MAX_ON_ONE_ORIGIN) {
            return traffic;
        }
        if (known.size() >= Inventory.CAPACITY) {
            known.clear();
        }
        String spelling = header.substring(start, end);
        Named[] more = seen == null ? new Named[1] : Arrays.copyOf(seen, count + 1);
        more[count] = new Named(spelling, traffic.withService(normalize(spelling)));
        known.put(traffic, more);
        return more[count].traffic;
    }

    /** As a signature spells most services, such as {@code secretsmanager}. Null for what is no name. */
    public static @Nullable String normalize(@Nullable String name) {
        return name == null || !NAME.matcher(name).matches()
                ? null
                : name.toLowerCase(Locale.ROOT).replace("_", "").replace(" ", "");
    }

    private static String header(List<String> fields, String name) {
        for (int i = 0; i < fields.size(); i += 2) {
            if (fields.get(i).equalsIgnoreCase(name)) {
                return fields.get(i + 1);
            }
        }
        return "";
    }
}
