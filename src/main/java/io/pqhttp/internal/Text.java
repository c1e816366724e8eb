package io.pqhttp.internal;

/** Makes a peer's or a user's text fit for a message. */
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
}
