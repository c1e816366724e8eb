package io.pqhttp.internal.probe;

import io.pqhttp.internal.origin.Origin;

/** A server, with its host and port checked and normalized as a client would. The scheme is https, http or sftp. */
public final class Endpoint {
    final Origin origin;

    /** A port of -1 is the scheme's own. Throws {@link IllegalArgumentException}. */
    public Endpoint(String scheme, String host, int port) {
        origin = scheme.equals("sftp") ? Origin.ofSftp(host, port) : Origin.of(scheme, host, port);
    }

    public String scheme() {
        return origin.scheme();
    }

    public String host() {
        return origin.host();
    }

    public int port() {
        return origin.port();
    }

    /** A URL, which for sftp always has the port. */
    @Override
    public String toString() {
        return scheme().equals("sftp") ? "sftp://" + origin.hostAndPort() : origin.toString();
    }
}
