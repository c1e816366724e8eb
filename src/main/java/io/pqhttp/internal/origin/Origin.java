package io.pqhttp.internal.origin;

import io.pqhttp.internal.base.Text;
import java.net.IDN;
import java.net.URI;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A scheme, host and port. The host is in lower case ASCII, and an IPv6 address has no brackets. */
public final class Origin {
    private static final int MAX_HOST_LENGTH = 254;

    private final String scheme;
    private final String host;
    private final int port;

    private Origin(String scheme, String host, int port) {
        this.scheme = scheme;
        this.host = host;
        this.port = port;
    }

    /** A port of -1 is the scheme's own. */
    public static Origin of(@Nullable String scheme, @Nullable String host, int port) {
        boolean secure = "https".equalsIgnoreCase(scheme);
        if (!secure && !"http".equalsIgnoreCase(scheme)) {
            throw new IllegalArgumentException("The scheme must be https or http, not " + Text.quote("" + scheme));
        }
        return checked(secure ? "https" : "http", host, port, secure ? 443 : 80);
    }

    /** A port of -1 is SSH's own. */
    public static Origin ofSftp(String host, int port) {
        return checked("sftp", host, port, 22);
    }

    private static Origin checked(String scheme, @Nullable String host, int port, int defaultPort) {
        if (port == 0 || port < -1 || port > 0xffff) {
            throw new IllegalArgumentException("The port must be from 1 to 65535, not " + port);
        }
        return new Origin(scheme, normalize(host == null ? "" : host), port > 0 ? port : defaultPort);
    }

    public static Origin of(URI endpoint) {
        return of(endpoint.getScheme(), endpoint.getHost(), endpoint.getPort());
    }

    private static String normalize(String host) {
        String name = host.startsWith("[") && host.endsWith("]") ? host.substring(1, host.length() - 1) : host;
        if (!isPlain(name)) {
            name = toAscii(name);
        }
        if (name.isEmpty() || name.length() > MAX_HOST_LENGTH || name.startsWith(".") || !isPlain(name)) {
            throw new IllegalArgumentException("Not a host name or an IP address: " + Text.quote(host));
        }
        return name.toLowerCase(Locale.ROOT);
    }

    private static String toAscii(String name) {
        try {
            return IDN.toASCII(name);
        } catch (IllegalArgumentException e) {
            return "";
        }
    }

    private static boolean isPlain(String name) {
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            boolean letterOrDigit = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z');
            if (!letterOrDigit && c != '.' && c != '-' && c != '_' && c != ':' && c != '%') {
                return false;
            }
        }
        return true;
    }

    /** Whether it is reached over TLS. */
    public boolean secure() {
        return scheme.equals("https");
    }

    public String scheme() {
        return scheme;
    }

    public String host() {
        return host;
    }

    /** As certificates and SNI have it, without a final dot. */
    public String certificateName() {
        return host.endsWith(".") ? host.substring(0, host.length() - 1) : host;
    }

    /** The name to send in SNI, or null for an IP address, which is never sent (RFC 6066 section 3). */
    public @Nullable String serverName() {
        return IpLiteral.parse(host) == null ? certificateName() : null;
    }

    public int port() {
        return port;
    }

    public String hostAndPort() {
        return bracketedHost() + ":" + port;
    }

    /** As in a Host header. */
    public String authority() {
        return port == (secure() ? 443 : 80) ? bracketedHost() : hostAndPort();
    }

    private String bracketedHost() {
        return host.indexOf(':') >= 0 ? "[" + host + "]" : host;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Origin that
                && port == that.port
                && host.equals(that.host)
                && scheme.equals(that.scheme);
    }

    @Override
    public int hashCode() {
        return host.hashCode() * 31 + port;
    }

    /** A URL, which for sftp always has the port. */
    @Override
    public String toString() {
        return scheme + "://" + (scheme.equals("sftp") ? hostAndPort() : authority());
    }
}
