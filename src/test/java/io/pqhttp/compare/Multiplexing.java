package io.pqhttp.compare;

import static io.pqhttp.compare.Trial.FAILS;
import static io.pqhttp.compare.Trial.WORKS;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.compare.Client.Maker;
import io.pqhttp.support.Body;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Pending;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.Http2Call;
import io.pqhttp.testing.Http2Peer;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Relay;
import io.pqhttp.testing.UdpRelay;
import java.io.IOException;
import java.net.URI;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import software.amazon.awssdk.http.SdkHttpMethod;

/** Connections that carry many requests: their limits, their health, and what one stream may do to another. */
final class Multiplexing {
    private static final String ONE = "Works on one connection";
    private static final String ALONE = "Fails alone";

    private Multiplexing() {}

    static List<Scenario> all() {
        return List.of(
                new Scenario(
                        "An HTTP/2 server that names no stream limit",
                        Client.with(Client.HTTP2, Client.CRT_HTTP2),
                        ONE,
                        trial -> onConnections(
                                trial,
                                trial.http2Server(
                                        LocalServer.builder(),
                                        Http2Peer.script(Http2Peer.NO_LIMIT, call -> call.reply("ok"))))),
                new Scenario(
                                "An HTTP/2 server whose stream limit is 0 at first",
                                Client.HTTP2,
                                ONE,
                                Multiplexing::limitOfZero)
                        .but("Fails on one connection", Maker.NETTY),
                new Scenario(
                                "maxHttp2Streams(1) beside an http2Configuration with maxStreams(2)",
                                Client.HTTP2,
                                "Allows two",
                                Multiplexing::bothStreamLimits)
                        .but("Allows one stream on a connection", Maker.NETTY),
                neighbour("A stream that ends short of its Content-Length", Client.MULTIPLEXED, call -> {
                    call.respond(200, 10);
                    call.write(new byte[5]);
                }),
                neighbour("A stream that runs past its Content-Length", Client.HTTP2, call -> {
                    call.respond(200, 2);
                    call.write(new byte[5]);
                }),
                neighbour(
                        "A stream whose Content-Length is not a number",
                        Client.HTTP2,
                        call -> call.respond(200, -1, "content-length", "many")),
                neighbour(
                        "A stream that the server resets",
                        Client.MULTIPLEXED,
                        call -> ((Http2Call) call).reset(Http2Call.INTERNAL_ERROR)),
                new Scenario(
                        "A call after a read timeout on a connection that fell silent",
                        Client.EVERY_PROTOCOL,
                        WORKS,
                        Multiplexing::afterSilence),
                new Scenario(
                        "An HTTP/2 peer that stops acknowledging, while calls keep coming",
                        Client.HTTP2,
                        "Is given up",
                        Multiplexing::growingBacklog),
                new Scenario(
                        "A small POST behind 20 uploads on one connection",
                        EnumSet.of(Client.PQ_HTTP2, Client.PQ_HTTP3, Client.NETTY_HTTP2),
                        "Overtakes them",
                        Multiplexing::behindUploads));
    }

    private static String onConnections(Trial trial, LocalServer server) {
        String outcome = trial.works(server.uri());
        return outcome + (server.accepted() == 1 ? " on one connection" : " on many connections");
    }

    private static String limitOfZero(Trial trial) {
        Consumer<Http2Peer> raiseLater = peer -> trial.threads.submit(() -> {
            Thread.sleep(1500);
            peer.limitStreams(10);
            return null;
        });
        return onConnections(
                trial,
                trial.http2Server(LocalServer.builder(), Http2Peer.script(0, raiseLater, call -> call.reply("ok"))));
    }

    private static String bothStreamLimits(Trial trial) throws Exception {
        trial.settings.set("maxHttp2Streams", 1).configure("http2Configuration", part -> part.set("maxStreams", 2L));
        LocalServer server = trial.server(Limits::hold);
        return trial.attempt(() -> {
            trial.get(server.uri()).head();
            trial.get(server.uri()).head();
            return server.accepted() == 1 ? "Allows two" : "Allows one stream on a connection";
        });
    }

    /** One stream goes wrong while another on its connection is half done. */
    private static Scenario neighbour(String name, Set<Client> clients, Call.Handler bad) {
        return new Scenario(name, clients, ALONE, trial -> {
            CountDownLatch over = new CountDownLatch(1);
            URI uri = trial.server(call -> {
                        if (call.target().equals("/bad")) {
                            bad.handle(call);
                            return;
                        }
                        call.respond(200, -1);
                        call.write(new byte[] {'o'});
                        over.await(1, TimeUnit.MINUTES);
                        call.write(new byte[] {'k'});
                    })
                    .uri();
            Pending good = trial.get(uri);
            good.head();
            String outcome = trial.attempt(trial.get(uri.resolve("/bad"))::text);
            over.countDown();
            return !outcome.equals(FAILS)
                    ? "Succeeds"
                    : trial.expect("ok", good).equals(WORKS) ? ALONE : "Fails its neighbours";
        });
    }

    /** Passes the first connection's bytes until it is told to stop, and every other's. */
    private static URI silenceable(Trial trial, URI server, AtomicBoolean silent) throws IOException {
        if (trial.client.flavor != Flavor.HTTP3) {
            return trial.closing(new Relay(server, number -> (toServer, piece, destination) -> {
                        if (number > 0 || !silent.get()) {
                            Relay.FAITHFUL.pass(toServer, piece, destination);
                        }
                    }))
                    .uri();
        }
        AtomicReference<UdpRelay> relay = new AtomicReference<>();
        relay.set(trial.closing(new UdpRelay(
                0,
                server.getPort(),
                (toServer, size) -> silent.get() && relay.get().clients() == 1 ? UdpRelay.DROP : 0)));
        return relay.get().uri();
    }

    private static String afterSilence(Trial trial) throws Exception {
        trial.settings.set("readTimeout", Trial.TIMEOUT.plusSeconds(1));
        AtomicBoolean silent = new AtomicBoolean();
        URI uri = silenceable(trial, trial.server(call -> call.reply("ok")).uri(), silent);
        trial.warmUp(uri);
        Thread.sleep(500);
        silent.set(true);
        assertThat(trial.works(uri)).isEqualTo(FAILS);
        // As the SDK's retry backs off.
        Thread.sleep(100);
        return trial.works(uri);
    }

    /** The relay stops reading, so that the client's kernel holds more unacknowledged bytes after each call. */
    private static String growingBacklog(Trial trial) throws Exception {
        trial.settings
                .set("maxConcurrency", 100)
                .configure("http2Configuration", part -> part.set("healthCheckPingPeriod", Trial.TIMEOUT));
        AtomicBoolean stopped = new AtomicBoolean();
        CountDownLatch over = new CountDownLatch(1);
        trial.closing(over::countDown);
        Relay relay = trial.closing(new Relay(
                trial.server(call -> call.reply("ok")).uri(), number -> (toServer, piece, destination) -> {
                    if (!toServer) {
                        destination.setReceiveBufferSize(4096);
                    }
                    if (number == 0 && stopped.get()) {
                        over.await();
                    }
                    Relay.FAITHFUL.pass(toServer, piece, destination);
                }));
        trial.warmUp(relay.uri());
        stopped.set(true);
        for (int i = 0; i < 50 && relay.connections() == 1; i++) {
            trial.send(SdkHttpMethod.POST, relay.uri(), Body.of(new byte[i == 0 ? 60_000 : 16_000]));
            Thread.sleep(300);
        }
        return relay.connections() > 1 ? "Is given up" : "Stays in use";
    }

    /** The path is slow, and the server's window for the connection is smaller than one upload. */
    private static String behindUploads(Trial trial) throws Exception {
        int size = 2 << 20;
        URI server = trial.goServer("-http2", "-http3");
        URI uri = trial.client.flavor == Flavor.HTTP3
                ? trial.closing(new UdpRelay(0, server.getPort(), (toServer, bytes) -> 10_000_000))
                        .uri()
                : trial.closing(new Relay(server, number -> (toServer, piece, destination) -> {
                            Thread.sleep(piece.length / 16_000);
                            Relay.FAITHFUL.pass(toServer, piece, destination);
                        }))
                        .uri();
        trial.get(uri).bytes();
        List<Pending> uploads = Stream.generate(
                        () -> trial.send(SdkHttpMethod.PUT, uri.resolve("/upload"), Uploads.zeroes(size)))
                .limit(20)
                .toList();
        Thread.sleep(200);
        String small = trial.expect("2", trial.send(SdkHttpMethod.POST, uri.resolve("/upload"), Body.of("hi")));
        long ahead = uploads.stream().filter(Pending::hasHeadOrFailed).count();
        boolean allWork = small.equals(WORKS)
                && uploads.stream()
                        .allMatch(upload -> trial.expect("" + size, upload).equals(WORKS));
        return !allWork ? FAILS : ahead < uploads.size() / 2 ? "Overtakes them" : "Waits for them";
    }
}
