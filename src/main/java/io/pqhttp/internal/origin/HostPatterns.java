package io.pqhttp.internal.origin;

import io.pqhttp.internal.base.Text;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** A list of hosts in the forms of {@code no_proxy} and {@code http.nonProxyHosts}. It never looks a name up. */
public final class HostPatterns {
    private final List<Predicate<Origin>> patterns = new ArrayList<>();

    /**
     * Each entry may itself be a list, split by commas, bars or white space.
     *
     * @param namesCoverSubdomains whether {@code example.com} also matches {@code a.example.com}, as it does for curl
     */
    public HostPatterns(Collection<String> entries, boolean namesCoverSubdomains) {
        for (String entry : entries) {
            Pattern regex = asRegex(entry.trim());
            if (regex != null) {
                patterns.add(origin -> regex.matcher(origin.certificateName()).matches());
                continue;
            }
            for (String item : entry.toLowerCase(Locale.ROOT).split("[,|\\s\"']+", -1)) {
                if (!item.isEmpty()) {
                    patterns.add(withPort(item, namesCoverSubdomains));
                }
            }
        }
    }

    public boolean isEmpty() {
        return patterns.isEmpty();
    }

    public boolean matches(Origin origin) {
        for (Predicate<Origin> pattern : patterns) {
            if (pattern.test(origin)) {
                return true;
            }
        }
        return false;
    }

    /** The Netty and Apache builders take regular expressions. Only what can be nothing else is read as one. */
    private static @Nullable Pattern asRegex(String entry) {
        if (!entry.startsWith(".*") && !entry.contains(".*?") && !entry.contains("\\") && !entry.contains("(")) {
            return null;
        }
        try {
            return Pattern.compile(entry, Pattern.CASE_INSENSITIVE);
        } catch (PatternSyntaxException e) {
            return null;
        }
    }

    private static Predicate<Origin> withPort(String item, boolean subdomains) {
        int colon = item.lastIndexOf(':');
        boolean hasPort = colon > 0 && (item.indexOf(':') == colon || item.charAt(colon - 1) == ']');
        long port = hasPort ? Text.parseNumber(item.substring(colon + 1)) : -1;
        Predicate<Origin> host =
                host((port >= 0 ? item.substring(0, colon) : item).replaceAll("[\\[\\]]", ""), subdomains);
        return port < 0 ? host : origin -> origin.port() == port && host.test(origin);
    }

    private static Predicate<Origin> host(String item, boolean subdomains) {
        int slash = item.indexOf('/');
        InetAddress network = IpLiteral.parse(slash < 0 ? item : item.substring(0, slash));
        if (network != null) {
            byte[] prefix = network.getAddress();
            long bits = slash < 0 ? prefix.length * 8L : Text.parseNumber(item.substring(slash + 1));
            return origin -> isInNetwork(IpLiteral.parse(origin.host()), prefix, bits);
        }
        if (item.contains("*")) {
            return origin -> matchesGlob(item, origin.certificateName());
        }
        String name = item.replaceAll("^\\.|\\.$", "");
        boolean suffix = subdomains || item.startsWith(".");
        return origin -> origin.certificateName().equals(name)
                || (suffix && origin.certificateName().endsWith("." + name) && IpLiteral.parse(origin.host()) == null);
    }

    private static boolean isInNetwork(@Nullable InetAddress address, byte[] prefix, long bits) {
        byte[] bytes = address == null ? new byte[0] : address.getAddress();
        if (bytes.length != prefix.length || bits < 0 || bits > prefix.length * 8L) {
            return false;
        }
        for (int bit = 0; bit < bits; bit++) {
            if (((bytes[bit / 8] ^ prefix[bit / 8]) & (0x80 >> (bit % 8))) != 0) {
                return false;
            }
        }
        return true;
    }

    private static boolean matchesGlob(String glob, String name) {
        String[] parts = glob.split("\\*", -1);
        if (!name.startsWith(parts[0])) {
            return false;
        }
        int from = parts[0].length();
        for (int i = 1; i < parts.length - 1; i++) {
            from = name.indexOf(parts[i], from);
            if (from < 0) {
                return false;
            }
            from += parts[i].length();
        }
        return name.substring(from).endsWith(parts[parts.length - 1]);
    }
}
