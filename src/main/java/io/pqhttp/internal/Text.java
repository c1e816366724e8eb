package io.pqhttp.internal;

/** Makes a peer's or a user's text fit for a message. */
public final class Text {
    private static final int MAX_QUOTED = 80;

    private Text() {}

    /** In quotes, shortened, and with all but printable ASCII escaped, so that it cannot forge a log line. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < Math.min(text.length(), MAX_QUOTED); i++) {
            char c = text.charAt(i);
            if (c >= ' ' && c <= '~') {
                quoted.append(c);
            } else {
                quoted.append(String.format("\\u%04x", (int) c));
            }
        }
        return quoted.append(text.length() > MAX_QUOTED ? "...\"" : "\"").toString();
    }
}
