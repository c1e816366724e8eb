package io.pqhttp;

import java.net.InetAddress;
import java.net.UnknownHostException;

/** Looks up host names. It is called on worker threads, and may block. */
@FunctionalInterface
public interface DnsResolver {
    /**
     * The host's addresses, best first. Connections go to the first that works. It is not asked about an IP address.
     */
    InetAddress[] resolve(String host) throws UnknownHostException;
}
