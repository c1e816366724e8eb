package io.pqhttp.jmh.shared;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Two network namespaces of this run's own, joined by a link that delays each packet: by netem, or by wirefilter where
 * the kernel lacks that. Nothing leads out of them.
 */
public final class Network implements AutoCloseable {
    /** Of a range that is for documentation (RFC 5737). */
    public static final String SERVER_ADDRESS = "192.0.2.1";

    /** Linux's initial congestion window, in packets. */
    public static final int USUAL_WINDOW = 10;

    private static final String CLIENT_ADDRESS = "192.0.2.2";

    private final String client = "pqhttp-" + ProcessHandle.current().pid() + "-client";
    private final String server = "pqhttp-" + ProcessHandle.current().pid() + "-server";
    private final Path hubSocket = Path.of(System.getProperty("java.io.tmpdir"), client);
    private final List<String> made = new ArrayList<>();
    private boolean netem;
    private @Nullable Process hub;
    private @Nullable Process filter;

    private Network() {}

    /** With no delay yet. Where it cannot be made, this says so and returns null. */
    public static @Nullable Network open(Lab lab) throws IOException, InterruptedException {
        Network network = lab.closing(new Network());
        try {
            network.link();
        } catch (IOException e) {
            System.out.println(
                    "\nThe congestion window is NOT measured, and a relay gives only the round trip. It needs root, or"
                            + " CAP_NET_ADMIN and CAP_SYS_ADMIN, and iproute2, but " + e.getMessage());
            return null;
        }
        network.shape(0, USUAL_WINDOW);
        return network;
    }

    private void link() throws IOException, InterruptedException {
        for (String name : List.of(client, server)) {
            run("ip netns add " + name);
            made.add(name);
            // What an earlier connection learned must not start a later one's window.
            run("ip netns exec " + name + " tee /proc/sys/net/ipv4/tcp_no_metrics_save", "1");
        }
        run("ip -n " + client + " link add wire type veth peer name wire netns " + server);
        try {
            run("tc -n " + client + " qdisc add dev wire root netem");
            netem = true;
        } catch (IOException noNetem) {
            useTaps();
        }
        for (String name : made) {
            run("ip -n " + name + " address add " + (name.equals(client) ? CLIENT_ADDRESS : SERVER_ADDRESS)
                    + "/24 dev wire noprefixroute");
            run("ip -n " + name + " link set wire up");
        }
    }

    private void useTaps() throws IOException, InterruptedException {
        try {
            run("which vde_switch wirefilter");
        } catch (IOException e) {
            throw new IOException(
                    "the kernel has no netem, and the packages vde-switch and vde-wirefilter are not installed", e);
        }
        run("ip -n " + client + " link delete wire");
        for (String name : made) {
            run("ip -n " + name + " tuntap add wire mode tap");
        }
        hub = start(client, "vde_switch", "--hub", "--tap", "wire", "--sock", hubSocket.toString());
        await(hub, () -> Files.exists(hubSocket.resolve("ctl")));
    }

    /** Sets the round trip, and the initial congestion window of both ends in packets. */
    public void shape(double rttMillis, int window) throws IOException, InterruptedException {
        for (String name : made) {
            run("ip -n " + name + " route replace 192.0.2.0/24 dev wire congctl cubic initcwnd " + window + " initrwnd "
                    + Math.max(window, 44));
            if (netem) {
                run("tc -n " + name + " qdisc replace dev wire root netem delay " + Math.round(rttMillis * 500) + "us");
            }
        }
        if (!netem) {
            stop(filter);
            filter = start(server, "wirefilter", "-v", hubSocket + ":tap://wire", "-d", "" + rttMillis / 2);
            await(filter, () -> run("ip -n " + server + " link show wire").contains("LOWER_UP"));
        }
    }

    public static String describe(@Nullable Network network) {
        return network == null
                ? "a relay, which has no congestion window"
                : "CUBIC between network namespaces, with " + (network.netem ? "netem" : "wirefilter");
    }

    public List<String> inClient() {
        return List.of("ip", "netns", "exec", client);
    }

    public List<String> inServer() {
        return List.of("ip", "netns", "exec", server);
    }

    /** Each ends when its input does, and so with this process at the latest. */
    private static Process start(String namespace, String... command) throws IOException {
        return new ProcessBuilder(Stream.concat(Stream.of("ip", "netns", "exec", namespace), Stream.of(command))
                        .toList())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    private interface Condition {
        boolean holds() throws IOException, InterruptedException;
    }

    private static void await(Process process, Condition ready) throws IOException, InterruptedException {
        for (int tries = 0; !ready.holds(); tries++) {
            if (!process.isAlive() || tries == 500) {
                throw new IOException("vde_switch or wirefilter did not start");
            }
            Thread.sleep(10);
        }
    }

    private static void stop(@Nullable Process process) throws InterruptedException {
        if (process != null) {
            process.destroy();
            process.waitFor();
        }
    }

    /** {@code command} is split at spaces, and no shell sees it. */
    private static String run(String command, String... input) throws IOException, InterruptedException {
        Process process =
                new ProcessBuilder(command.split(" ")).redirectErrorStream(true).start();
        process.outputWriter().append(String.join("\n", input)).close();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        if (process.waitFor() != 0) {
            throw new IOException("`" + command + "` failed: " + output);
        }
        return output;
    }

    @Override
    public void close() throws IOException, InterruptedException {
        stop(filter);
        stop(hub);
        for (String name : made) {
            run("ip netns delete " + name);
        }
    }
}
