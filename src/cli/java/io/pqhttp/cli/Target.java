package io.pqhttp.cli;

import io.pqhttp.internal.origin.Origin;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A server to probe. The path is for {@code --request}. */
record Target(Origin origin, String path) {
    /** Whatever comes before an @ is a login, which the probe neither needs nor prints. */
    private static final Pattern FORM = Pattern.compile("(?:(?<scheme>[A-Za-z][\\w+.-]*)://)?(?:[^/?#]*@)?"
            + "(?<host>\\[[^\\]]*\\]|[^/?#:]*|[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*)(?::(?<port>[0-9]{1,9}))?"
            + "(?<path>[/?][^#\\s]*)?(?:#\\S*)?");

    /** Takes a URL, a host, or a host and a port. Throws {@link IllegalArgumentException}. */
    static Target parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("Not a URL, a host or host:port");
        }
        String scheme =
                Objects.requireNonNullElse(parts.group("scheme"), "https").toLowerCase(Locale.ROOT);
        boolean sftp = scheme.equals("sftp") || scheme.equals("ssh");
        if (!sftp && !scheme.matches("https?")) {
            throw new IllegalArgumentException("The scheme must be https, http or sftp, not " + scheme);
        }
        int port = parts.group("port") != null ? Integer.parseInt(parts.group("port")) : -1;
        return new Target(
                sftp ? Origin.ofSftp(parts.group("host"), port) : Origin.of(scheme, parts.group("host"), port),
                Objects.requireNonNullElse(parts.group("path"), "/"));
    }

    /** For text that is not a target, and so may have a password anywhere before an @. */
    static String withoutLogin(String text) {
        return text.replaceFirst("^(\\w+://)?.*@", "$1");
    }

    boolean is(String scheme) {
        return origin.scheme().equals(scheme);
    }
}
