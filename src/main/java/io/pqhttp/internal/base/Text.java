package io.pqhttp.internal.base;

/** Reads a peer's or a user's text, and makes it fit for a message. */
public final class Text {
    private static final int MAX_QUOTED = 80;

    private Text() {}

    /** In quotes, shortened and escaped. */
    public static String quote(String text) {
        return "\"" + (text.length() > MAX_QUOTED ? escape(text.substring(0, MAX_QUOTED)) + "..." : escape(text))
                + "\"";
    }

    /** With all but printable ASCII escaped, so that it cannot forge a log line or steer a terminal. */
    public static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= ' ' && c <= '~') {
                escaped.append(c);
            } else {
                escaped.append(String.format("\\u%04x", (int) c));
            }
        }
        return escaped.toString();
    }

    /** A number in plain decimal digits, such as a Content-Length, or -1 if the text is not one. */
    public static long parseNumber(String text) {
        long number = 0;
        for (int i = 0; i < text.length(); i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9 || number > (Long.MAX_VALUE - digit) / 10) {
                return -1;
            }
            number = number * 10 + digit;
        }
        return text.isEmpty() ? -1 : number;
    }
}
