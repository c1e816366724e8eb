package io.pqhttp.jmh.shared;

import io.pqhttp.KeyExchange;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Starts servers in one {@link ServerProcess}. */
public final class Servers {
    private final Child process;
    private final String address;
    private final Path roots;

    /** {@code prefix} is a command that runs the process, or nothing. */
    public Servers(Lab lab, List<String> prefix, String address) throws IOException {
        this.address = address;
        roots = lab.scratch("roots-" + ProcessHandle.current().pid());
        lab.closing(() -> Files.deleteIfExists(roots));
        process = lab.startUnder(prefix, ServerProcess.class, List.of(), address, roots.toString());
    }

    /** What a client has to trust: PEM for https, and known_hosts for SFTP. */
    public Path roots() {
        return roots;
    }

    public Site https(double rttMillis, KeyExchange only, Chain chain, boolean portable) throws IOException {
        return site("https", process.ask("https " + nanos(rttMillis) + " " + only + " " + chain + " " + portable));
    }

    public Site sftp(double rttMillis) throws IOException {
        return site("sftp", process.ask("sftp " + nanos(rttMillis)));
    }

    /** A way to a QUIC server that is not one of these. */
    public URI delayUdp(double rttMillis, URI server) throws IOException {
        return URI.create("https://" + address + ":" + process.ask("udp " + nanos(rttMillis) + " " + server.getPort()));
    }

    private Site site(String scheme, String port) {
        return new Site(
                URI.create(scheme + "://" + address + ":" + port), () -> Tally.parse(process.ask("count " + port)));
    }

    private static long nanos(double millis) {
        return Math.round(millis * 1e6);
    }
}
