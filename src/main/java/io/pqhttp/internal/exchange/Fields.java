package io.pqhttp.internal.exchange;

import java.util.Locale;

/** The syntax of HTTP fields (RFC 9110 section 5), and the limits on them. */
public final class Fields {
    /** For a response's interim replies, head and trailers together. */
    public static final int MAX_RESPONSE_BYTES = 256 * 1024;
    /** For a request's target and fields. */
    public static final int MAX_REQUEST_BYTES = 120 * 1024;

    private static final boolean[] TOKEN = new boolean[128];

    static {
        String letters = "abcdefghijklmnopqrstuvwxyz";
        String all = letters + letters.toUpperCase(Locale.ROOT) + "0123456789!#$%&'*+-.^_`|~";
        for (int i = 0; i < all.length(); i++) {
            TOKEN[all.charAt(i)] = true;
        }
    }

    private Fields() {}

    public static boolean isTokenChar(int c) {
        return c >= 0 && c < TOKEN.length && TOKEN[c];
    }

    static boolean isToken(String name) {
        for (int i = 0; i < name.length(); i++) {
            if (!isTokenChar(name.charAt(i))) {
                return false;
            }
        }
        return !name.isEmpty();
    }

    /** Whether a comma-separated value holds {@code token}. */
    public static boolean lists(String value, String token) {
        for (String item : value.split(",", -1)) {
            if (item.trim().equalsIgnoreCase(token)) {
                return true;
            }
        }
        return false;
    }
}
