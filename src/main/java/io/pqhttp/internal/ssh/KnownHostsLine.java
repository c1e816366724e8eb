package io.pqhttp.internal.ssh;

import java.io.IOException;
import java.security.PublicKey;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.apache.sshd.client.config.hosts.KnownHostHashValue;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.util.SelectorUtils;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;

/**
 * One line of known_hosts, as the sshd(8) manual defines it. MINA's own parser is not used because it matches the port
 * apart from the pattern, so that {@code @revoked *} would cover port 22 alone.
 */
record KnownHostsLine(Marker marker, String hosts, String keyType, String base64) {
    enum Marker {
        NONE,
        CERT_AUTHORITY,
        REVOKED
    }

    /** Throws {@link IllegalArgumentException} if a field is missing or the marker is unknown. */
    static KnownHostsLine parse(String line) {
        List<String> fields = List.of(line.split("[ \t]+", -1));
        Marker marker = switch (fields.get(0)) {
            case "@cert-authority" -> Marker.CERT_AUTHORITY;
            case "@revoked" -> Marker.REVOKED;
            default -> Marker.NONE;
        };
        int first = marker == Marker.NONE ? 0 : 1;
        if (fields.size() < first + 3 || fields.get(first).startsWith("@")) {
            throw new IllegalArgumentException("Not a line of known_hosts");
        }
        return new KnownHostsLine(marker, fields.get(first), fields.get(first + 1), fields.get(first + 2));
    }

    /** {@code name} is in lower case: {@code host} for port 22, and {@code [host]:port} for any other. */
    boolean matches(String name) {
        if (hosts.startsWith("|")) {
            // Given port 22, MINA hashes the name as it is.
            return KnownHostHashValue.parse(hosts).isHostMatch(name, SshConstants.DEFAULT_PORT);
        }
        boolean matched = false;
        for (String pattern : hosts.toLowerCase(Locale.ROOT).split(",", -1)) {
            boolean negated = pattern.startsWith("!");
            if (SelectorUtils.match(negated ? pattern.substring(1) : pattern, name, true)) {
                if (negated) {
                    return false;
                }
                matched = true;
            }
        }
        return matched;
    }

    PublicKey key() throws IOException {
        PublicKey key = new ByteArrayBuffer(Base64.getDecoder().decode(base64)).getRawPublicKey();
        if (!KeyUtils.getCanonicalKeyType(keyType).equals(KeyUtils.getKeyType(key))) {
            throw new IOException("The key is not of the type that the line gives");
        }
        return key;
    }
}
