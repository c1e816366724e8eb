package io.pqhttp.internal.fake;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.internal.origin.IpLiteral;
import io.pqhttp.internal.pool.PoolEntry;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import software.amazon.awssdk.http.SdkHttpMethod;

/**
 * Nodes behind one name, in a {@link FakeClient}'s time. A node shares its rate among its responses. An object under
 * /slow trickles on any node, and one under /poll begins after two seconds.
 */
public final class FakeCluster {
    /** In bytes for each tick. */
    public static final int FULL_RATE = 100_000;

    private static final int TICK_MILLIS = 50;
    private static final int OBJECT = 300_000;

    public final FakeClient client;
    public final int[] rates;
    /** The requests that each node has had in the last run. */
    public final int[] served;

    /** Says of a node whether it answers the next request with an empty 503. */
    public IntPredicate refuses = node -> false;

    public int opened;
    public int mostOpen;
    /** While set, no connection can be opened. */
    public IOException outage;

    private final List<InetAddress> nodes;
    private final List<Wire> wires = new ArrayList<>();

    private static final class Wire {
        FakeChannel channel;
        int node;
        String request;
        int silentTicks;
        int left;
    }

    public FakeCluster(int size, int maxConcurrency) {
        client = new FakeClient(maxConcurrency, 0);
        nodes = IntStream.rangeClosed(1, size)
                .mapToObj(i -> IpLiteral.parse("127.0.0." + i))
                .toList();
        client.addresses = nodes;
        rates = new int[size];
        served = new int[size];
        Arrays.fill(rates, FULL_RATE);
    }

    /** The name has only that many of the nodes. */
    public void publish(int count) {
        client.addresses = nodes.subList(0, count);
    }

    public int run(int requests, int inFlight) throws IOException {
        return run(requests, inFlight, i -> "/object");
    }

    /** Asserts that each request is sent once and is answered, and returns the simulated milliseconds. */
    public int run(int requests, int inFlight, IntFunction<String> paths) throws IOException {
        Arrays.fill(served, 0);
        List<FakeExchange> running = new ArrayList<>();
        int millis = 0;
        for (int sent = 0; sent < requests || !running.isEmpty(); millis += TICK_MILLIS) {
            while (sent < requests && running.size() < inFlight) {
                running.add(client.send(SdkHttpMethod.GET, paths.apply(sent++), 0));
            }
            tick();
            running.removeIf(FakeExchange::hasSucceeded);
            running.forEach(each -> assertThat(each.endings).isEmpty());
        }
        assertThat(IntStream.of(served).sum()).isEqualTo(requests);
        return millis;
    }

    public void tick() {
        openConnections();
        for (Wire wire : wires) {
            if (wire.request == null && !wire.channel.written.isEmpty()) {
                wire.request = wire.channel.written.toString();
                wire.channel.written.setLength(0);
                wire.left = OBJECT;
                wire.silentTicks = wire.request.startsWith("GET /poll") ? 2000 / TICK_MILLIS : 0;
                served[wire.node]++;
                if (refuses.test(wire.node)) {
                    wire.request = null;
                    wire.channel.receive("HTTP/1.1 503 Busy\r\nContent-Length: 0\r\n\r\n");
                    continue;
                }
                wire.channel.receive("HTTP/1.1 200 OK\r\nContent-Length: " + OBJECT + "\r\n\r\n");
            }
        }
        client.time.advanceMillis(TICK_MILLIS);
        List<Wire> sending = wires.stream()
                .filter(wire -> wire.request != null && wire.silentTicks-- <= 0)
                .toList();
        for (Wire wire : sending) {
            long sharing =
                    sending.stream().filter(other -> other.node == wire.node).count();
            int rate = wire.request.startsWith("GET /slow") ? FULL_RATE / 50 : (int) (rates[wire.node] / sharing);
            int count = Math.min(wire.left, rate);
            wire.left -= count;
            wire.request = wire.left == 0 ? null : wire.request;
            wire.channel.receive("x".repeat(count));
        }
    }

    private void openConnections() {
        client.time.settle();
        while (!client.opening.isEmpty()) {
            PoolEntry entry = client.opening.element();
            if (outage != null) {
                client.opening.remove().onClosed(outage);
                continue;
            }
            Wire wire = new Wire();
            wire.node = nodes.indexOf(entry.chooseAddress(client.addresses));
            wire.channel = client.open();
            wires.add(wire);
            opened++;
        }
        wires.removeIf(wire -> wire.channel.closed);
        mostOpen = Math.max(mostOpen, wires.size());
    }
}
