package io.pqhttp.internal.policy;

import io.pqhttp.internal.base.Text;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Every {@code pqhttp.} system property, and the only code that reads one. Spaces around a value do not count. A
 * property that takes one of a few words ignores their case and refuses any other value, the empty one included, so
 * that a slip never passes for "off". For a path, a name or a list, an empty value is the same as none.
 */
public enum Property {
    REQUIRE_POST_QUANTUM("requirePostQuantum", "true", "warn", "false"),
    EXEMPT_HOSTS("postQuantumExemptHosts"),
    OTHER_CLIENTS("otherClients", "ignore", "warn", "refuse"),
    EXEMPT_CLIENTS("exemptClients"),
    REQUIRE_FIPS("requireFips", "true", "false"),
    INVENTORY("inventory"),
    APPLICATION("application"),
    TLS_CIPHER_PREFERENCE("tlsCipherPreference"),
    RELOAD_CERTIFICATES("reloadCertificates", "true", "false"),
    KEY_LOG_FILE("keyLogFile"),
    ENGINE("engine", "auto", "portable"),
    CPU("cpu", "auto", "portable"),
    PLATFORM("platform"),
    TMPDIR("tmpdir");

    private static final String PREFIX = "pqhttp.";

    /** A name outside the prefix is taken for a misspelling of ours with up to one slip in this many letters. */
    private static final int LETTERS_PER_SLIP = 10;

    private final String key;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> words;

    Property(String name, String... words) {
        key = PREFIX + name;
        this.words = List.of(words);
    }

    /**
     * Throws {@link IllegalArgumentException} for a property that is misspelled, or has a value that it does not take.
     */
    public static void checkAll() {
        Set<String> others = new TreeSet<>(System.getProperties().stringPropertyNames());
        for (Property property : values()) {
            property.value();
            others.remove(property.key);
        }
        for (String name : others) {
            String lower = name.toLowerCase(Locale.ROOT);
            if (lower.contains("pq") || lower.contains("http")) {
                refuseIfMeantForUs(name, lower);
            }
        }
    }

    private static void refuseIfMeantForUs(String name, String lower) {
        Property nearest = REQUIRE_POST_QUANTUM;
        int fewest = Integer.MAX_VALUE;
        for (Property property : values()) {
            String key = property.key.toLowerCase(Locale.ROOT);
            int slips = lower.equals("io." + key) ? 0 : editDistance(lower, key);
            if (slips < fewest) {
                nearest = property;
                fewest = slips;
            }
        }
        if (lower.startsWith(PREFIX) || fewest <= nearest.key.length() / LETTERS_PER_SLIP) {
            throw new IllegalArgumentException(
                    "-D" + Text.escape(name) + " is not a property of pqhttp. The nearest is " + nearest);
        }
    }

    /** Levenshtein's: how many letters have to be added, dropped or changed. */
    private static int editDistance(String from, String to) {
        int[] row = new int[to.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int changed = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(changed, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }

    /** Null if it is not set. One of the property's words is given in lower case. */
    public @Nullable String value() {
        String value = System.getProperty(key);
        if (value != null && !words.isEmpty()) {
            return words.get(indexOf(value, words));
        }
        return value == null || value.isBlank() ? null : value.strip();
    }

    public boolean is(String word) {
        return word.equals(value());
    }

    /** The constant that it names, or null if it is not set. */
    public <E extends Enum<E>> @Nullable E constant(E[] constants) {
        String value = value();
        return value == null ? null : constants[indexOf(value, List.of(constants))];
    }

    private int indexOf(String value, List<?> choices) {
        StringBuilder listed = new StringBuilder();
        for (int i = 0; i < choices.size(); i++) {
            if (choices.get(i).toString().equalsIgnoreCase(value.strip())) {
                return i;
            }
            listed.append(i == 0 ? "" : i < choices.size() - 1 ? ", " : " or ").append(choices.get(i));
        }
        throw new IllegalArgumentException(this + " must be " + listed + ", not " + Text.quote(value));
    }

    /** As it is written on a command line, such as {@code -Dpqhttp.engine}. */
    @Override
    public String toString() {
        return "-D" + key;
    }
}
