package io.pqhttp.internal.origin;

import java.net.InetAddress;
import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;

/** Tells an IP address from a host name, with no lookup. */
public final class IpLiteral {
    private IpLiteral() {}

    /** Null if {@code host} is not a dotted quad or an IPv6 address, which has no brackets here. */
    public static @Nullable InetAddress parse(String host) {
        try {
            // In brackets the JDK takes it as a literal or fails, and never asks DNS.
            return host.indexOf(':') >= 0 ? InetAddress.getByName("[" + host + "]") : parseV4(host);
        } catch (UnknownHostException e) {
            return null;
        }
    }

    private static @Nullable InetAddress parseV4(String host) throws UnknownHostException {
        byte[] bytes = new byte[4];
        int part = 0;
        int value = -1;
        for (int i = 0; i <= host.length(); i++) {
            char c = i < host.length() ? host.charAt(i) : '.';
            if (c >= '0' && c <= '9' && value < 256) {
                value = Math.max(value, 0) * 10 + c - '0';
            } else if (c == '.' && value >= 0 && value < 256 && part < 4) {
                bytes[part++] = (byte) value;
                value = -1;
            } else {
                return null;
            }
        }
        return part == 4 ? InetAddress.getByAddress(bytes) : null;
    }
}
