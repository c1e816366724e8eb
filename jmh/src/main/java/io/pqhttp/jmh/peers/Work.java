package io.pqhttp.jmh.peers;

import io.pqhttp.jmh.shared.Request;
import java.net.URI;
import java.util.List;

/** A row of the peers table, with the most that our cost may be as a share of the best peer's. */
public enum Work {
    HANDSHAKE("Full hybrid handshake and one request", "handshake", 0.65),
    RESUMPTION("New connection to a server that gives tickets", "resumption", 0.45),
    WARM("One request at a time, warm", "warm", 0.65),
    SYNC("The same, sync client", "warm, sync", 0.60),
    HTTP1("50 requests in flight, HTTP/1.1", "50, HTTP/1.1", 0.60),
    HTTP2("50 requests in flight, HTTP/2", "50, HTTP/2", 0.75),
    DOWNLOAD("64 MiB download", "download", 0.95),
    UPLOAD("64 MiB upload", "upload", 0.95),
    START("Fresh JVM to first reply (wall time)", "fresh JVM", 0.75);

    private static final long BULK = 64 << 20;

    final String title;
    final String shortTitle;
    final double goal;

    Work(String title, String shortTitle, double goal) {
        this.title = title;
        this.shortTitle = shortTitle;
        this.goal = goal;
    }

    List<Contender> contenders() {
        return this == SYNC ? Contender.SYNC : Contender.ASYNC;
    }

    int inFlight() {
        return this == HTTP1 || this == HTTP2 ? 50 : 1;
    }

    String[] serverFlags() {
        return this == RESUMPTION ? new String[] {"-tickets"} : this == HTTP2 ? new String[] {"-http2"} : new String[0];
    }

    Request request(URI server) {
        return switch (this) {
            case HANDSHAKE, RESUMPTION -> Request.small(server.resolve("/?close"));
            case DOWNLOAD -> Request.download(server, BULK);
            case UPLOAD -> Request.upload(server, BULK, 0);
            default -> Request.small(server.resolve("/"));
        };
    }
}
