package io.pqhttp.internal.fake;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.engine.Scratch;
import io.pqhttp.internal.http1.Http1Connection;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.policy.Outcome;
import io.pqhttp.internal.policy.Traffic;
import io.pqhttp.internal.pool.Connector;
import io.pqhttp.internal.pool.Pool;
import io.pqhttp.internal.pool.PoolEntry;
import io.pqhttp.internal.settings.PoolLimits;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.settings.Timeouts;
import io.pqhttp.internal.transport.DelayedClose;
import io.pqhttp.internal.transport.Link;
import io.pqhttp.internal.transport.Route;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.http.SdkHttpMethod;

/** A real pool and real HTTP/1.1 connections, on a {@link FakeLoop}. The test decides when each connection opens. */
public final class FakeClient implements Connector {
    public static final String OK = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n";
    private static final Origin ORIGIN = Origin.of("http", "host", -1);
    /** Reads time out after 3 s, and writes after 2 s. */
    private static final Timeouts TIMEOUTS =
            new Timeouts(Clock.NEVER, Clock.NEVER, 3 * Clock.SECOND, 2 * Clock.SECOND, Clock.NEVER, 0);

    public final FakeLoop time = new FakeLoop();
    /** The connections that the pool has asked for, and that have neither opened nor failed. */
    public final Deque<PoolEntry> opening = new ArrayDeque<>();

    public final Pool pool;
    /** What a lookup gives. */
    public List<InetAddress> addresses = List.of();

    private final Settings settings;
    private int nextFd;

    /** Requests wait 10 s for a slot, and two may wait. Connections idle out after 60 s, and live for 300 s. */
    public FakeClient(int maxConcurrency, int minConnections) {
        PoolLimits limits = new PoolLimits(
                maxConcurrency, 2, minConnections, 10 * Clock.SECOND, 60 * Clock.SECOND, 300 * Clock.SECOND);
        settings = new Settings(null, limits, TIMEOUTS, null, null, null, null, null, null, null, Scratch.SIZE, 1);
        pool = new Pool(limits, this, () -> time.loop);
    }

    @Override
    public int expectedStreams() {
        return 1;
    }

    @Override
    public void connect(Origin origin, PoolEntry entry) {
        opening.add(entry);
    }

    @Override
    public CompletableFuture<List<InetAddress>> lookUp(Origin origin) {
        return CompletableFuture.completedFuture(addresses);
    }

    /** Opens the connection that was asked for first. */
    public FakeChannel open() {
        FakeChannel channel = new FakeChannel(time, nextFd++);
        Link link = new Link(channel, time.loop, new DelayedClose());
        new Http1Connection(
                        link,
                        new Route(
                                ORIGIN,
                                null,
                                null,
                                new Traffic("" + ORIGIN, "PqHttp", null, null, null, null, Outcome.CLASSICAL),
                                ""),
                        opening.remove(),
                        settings)
                .open(channel.fd());
        time.settle();
        return channel;
    }

    public FakeExchange get() throws IOException {
        return send(SdkHttpMethod.GET, 0);
    }

    /** The body, of that length, is still to be fed. */
    public FakeExchange send(SdkHttpMethod method, int length) throws IOException {
        return send(method, "/", length);
    }

    public FakeExchange send(SdkHttpMethod method, String path, int length) throws IOException {
        FakeExchange exchange = new FakeExchange(method, path, length);
        pool.submit(exchange);
        time.settle();
        return exchange;
    }

    /** A connection that has carried one request, and is idle. */
    public FakeChannel idleConnection() throws IOException {
        get();
        FakeChannel channel = open();
        channel.receive(OK);
        channel.written.setLength(0);
        return channel;
    }
}
