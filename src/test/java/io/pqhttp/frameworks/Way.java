package io.pqhttp.frameworks;

import io.pqhttp.KeyExchange;
import io.pqhttp.testing.Http2Peer;
import io.pqhttp.testing.LocalServer;
import java.util.List;

/**
 * One way for a program to write an object. It has a classical and a post-quantum server of its own, so that those say
 * what arrived.
 *
 * @param client the name that the inventory has to give
 */
record Way(String name, String client, Route route, Bucket classical, Bucket postQuantum) {
    enum Route {
        PQHTTP,
        JSSE,
        /** By a TLS stack whose handshakes the agent cannot read. */
        UNSEEN
    }

    private Way(String name, String client, Route route) {
        this(
                name,
                client,
                route,
                bucket(name, LocalServer.builder().only(KeyExchange.X25519)),
                bucket(name, LocalServer.builder()));
    }

    private static Bucket bucket(String name, LocalServer.Builder server) {
        return new Bucket(handler -> name.endsWith("http2")
                ? server.alpn("h2").start(Http2Peer.script(100, handler))
                : server.serve(handler));
    }

    static Way moved(String name) {
        return new Way(name, "PqHttp", Route.PQHTTP);
    }

    static Way[] moved(String... names) {
        return List.of(names).stream().map(Way::moved).toArray(Way[]::new);
    }

    static Way onJsse(String name, String client) {
        return new Way(name, client, Route.JSSE);
    }

    /** Its second connection resumes a session, and its classical server asks for a key share that was not sent. */
    static Way resumed() {
        return new Way(
                "twice",
                "JSSE",
                Route.JSSE,
                new Bucket(LocalServer.builder().only(KeyExchange.SECP384R1).tickets()::serve),
                new Bucket(LocalServer.builder().tickets()::serve));
    }

    static Way unseen(String name, String client) {
        return new Way(name, client, Route.UNSEEN);
    }

    List<Bucket> buckets() {
        return List.of(classical, postQuantum);
    }
}
