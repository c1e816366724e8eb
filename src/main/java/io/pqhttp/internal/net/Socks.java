package io.pqhttp.internal.net;

import io.pqhttp.internal.origin.Origin;
import java.io.IOException;
import java.net.Authenticator;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.ProxySelector;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The SOCKS servers that a {@link java.net.Socket} would use for a peer. The JVM's {@link ProxySelector} says which,
 * and by default it goes by {@code socksProxyHost} and its kin.
 */
public final class Socks {
    /** For messages. */
    public static final String SELECTOR = "the JVM's ProxySelector";

    private final @Nullable ProxySelector selector;
    private final URI uri;
    private final List<InetSocketAddress> servers = new ArrayList<>();
    private boolean thenDirect;

    private Socks(@Nullable ProxySelector selector, URI uri) {
        this.selector = selector;
        this.uri = uri;
    }

    /** Asks the JVM's selector, which may be the user's code and may block. */
    public static Socks select(Origin peer) throws IOException {
        return select(ProxySelector.getDefault(), peer);
    }

    /** A selector that fails is an error, and never a reason to go direct. */
    public static Socks select(@Nullable ProxySelector selector, Origin peer) throws IOException {
        try {
            Socks socks = new Socks(selector, URI.create("socket://" + peer.hostAndPort()));
            for (java.net.Proxy proxy : selector == null ? List.<java.net.Proxy>of() : selector.select(socks.uri)) {
                if (proxy == null || proxy.type() != java.net.Proxy.Type.SOCKS) {
                    socks.thenDirect = true;
                    break;
                }
                socks.servers.add((InetSocketAddress) proxy.address());
            }
            return socks;
        } catch (RuntimeException e) {
            throw new IOException("The JVM's ProxySelector failed for " + peer.hostAndPort() + ": " + e, e);
        }
    }

    /** The JDK's own selectors only read properties, unless they are told to ask the operating system. */
    public static boolean mayBlock(@Nullable ProxySelector selector) {
        return selector != null
                && (!selector.getClass().getModule().equals(ProxySelector.class.getModule())
                        || Boolean.getBoolean("java.net.useSystemProxies"));
    }

    /** Whether the peer is to be reached through SOCKS. */
    public boolean applies() {
        return !servers.isEmpty();
    }

    /** In the order to try them. Their names may be unresolved. */
    public List<InetSocketAddress> servers() {
        return servers;
    }

    /** Whether the selector allows a direct connection when none of the servers can be reached. */
    public boolean thenDirect() {
        return thenDirect;
    }

    /** Tells the selector that a server could not be reached. It may block. */
    public void connectFailed(InetSocketAddress server, IOException cause) {
        if (selector != null) {
            selector.connectFailed(uri, server, cause);
        }
    }

    public static boolean isVersion4() {
        return Integer.getInteger("socksProxyVersion", 5) == 4;
    }

    /** For a server that asks for one. The JVM's {@link Authenticator} is the user's code, and may block. */
    public static PasswordAuthentication login(InetSocketAddress server, InetAddress reached) {
        PasswordAuthentication given = Authenticator.requestPasswordAuthentication(
                server.getHostString(), reached, server.getPort(), "SOCKS5", "SOCKS authentication", null);
        return given != null
                ? given
                : new PasswordAuthentication(
                        System.getProperty("java.net.socks.username", System.getProperty("user.name", "")),
                        System.getProperty("java.net.socks.password", "").toCharArray());
    }

    public static String describe(InetSocketAddress server) {
        return server.getHostString() + ":" + server.getPort();
    }
}
