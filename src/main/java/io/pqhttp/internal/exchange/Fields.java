package io.pqhttp.internal.exchange;

import io.pqhttp.internal.base.Text;
import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** The syntax of HTTP fields (RFC 9110 section 5), and the limits on them. */
public final class Fields {
    /** For a response's interim replies, head and trailers together. */
    public static final int MAX_RESPONSE_BYTES = 256 * 1024;
    /** For a request's target and fields. */
    public static final int MAX_REQUEST_BYTES = 120 * 1024;

    private static final String[] HOP_BY_HOP = {
        "Connection", "Keep-Alive", "Proxy-Connection", "Transfer-Encoding", "Upgrade"
    };
    private static final boolean[] TOKEN = new boolean[128];

    static {
        String letters = "abcdefghijklmnopqrstuvwxyz";
        String all = letters + letters.toUpperCase(Locale.ROOT) + "0123456789!#$%&'*+-.^_`|~";
        for (int i = 0; i < all.length(); i++) {
            TOKEN[all.charAt(i)] = true;
        }
    }

    private Fields() {}

    private static boolean isTokenChar(int c) {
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

    /**
     * Whether to accept a name in a response. It need not be a token, since stand-ins for S3 send a metadata key as it
     * was given, spaces and all.
     */
    public static boolean isResponseName(String name) {
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c < ' ' || c == 0x7f || c == ':' || (c == ' ' && (i == 0 || i == name.length() - 1))) {
                return false;
            }
        }
        return !name.isEmpty();
    }

    /**
     * A response's value, from a string with a character for each byte. We send UTF-8 and the SDK's other clients send
     * Latin-1, and S3 metadata that was written by either must read back as it was written.
     */
    public static String decodeValue(String bytes) {
        for (int i = 0; i < bytes.length(); i++) {
            if (bytes.charAt(i) >= 0x80) {
                String utf8 = new String(bytes.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
                return utf8.indexOf(0xfffd) < 0 ? utf8 : bytes;
            }
        }
        return bytes;
    }

    public static ProtocolException oversize() {
        return new ProtocolException("its headers pass the limit of " + MAX_RESPONSE_BYTES + " bytes");
    }

    /** Whether it is about one HTTP/1.1 connection, and so forbidden in HTTP/2 and HTTP/3. */
    public static boolean isHopByHop(String name) {
        for (String forbidden : HOP_BY_HOP) {
            if (forbidden.equalsIgnoreCase(name)) {
                return true;
            }
        }
        return false;
    }

    /**
     * A Content-Length, or -1 if it is invalid or differs from an {@code earlier} one, which is -1 if there is none.
     */
    public static long parseLength(String text, long earlier) {
        long length = Text.parseNumber(text.trim());
        return earlier < 0 || length == earlier ? length : -1;
    }
}
