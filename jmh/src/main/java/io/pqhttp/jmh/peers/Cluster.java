package io.pqhttp.jmh.peers;

import io.pqhttp.jmh.shared.Child;
import io.pqhttp.jmh.shared.Lab;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A name with eight loopback addresses, each a node of the Go server with a rate of its own. */
final class Cluster {
    private static final String HOST = "cluster.pqhttp.test";
    private static final int NODES = 8;
    private static final int SLOW_NODE = 4;

    private Cluster() {}

    static String serverFlag(boolean oneIsSlow, boolean quick) {
        double rate = quick ? 150 : 15;
        return IntStream.rangeClosed(1, NODES)
                .mapToObj(node -> Double.toString(oneIsSlow && node == SLOW_NODE ? rate / 10 : rate))
                .collect(Collectors.joining(",", "-nodes=", ""));
    }

    static URI uriOf(URI server) {
        return URI.create("https://" + HOST + ":" + server.getPort());
    }

    /** The CRT asks the system and not the JVM, so each client gets a mount namespace with its own /etc/hosts. */
    static Child startClient(Lab lab, Contender contender) throws IOException {
        List<String> lines = new ArrayList<>(Files.readAllLines(Path.of("/etc/hosts")));
        IntStream.rangeClosed(1, NODES).forEach(node -> lines.add("127.0.0." + node + " " + HOST));
        Path hosts = Files.write(lab.scratch("hosts"), lines);
        String script = "mount --bind \"$0\" /etc/hosts && exec \"$@\"";
        List<String> prefix = List.of("unshare", "--map-root-user", "--mount", "sh", "-c", script, hosts.toString());
        return lab.startUnder(prefix, PeerProcess.class, contender.jvmOptions(lab), contender.name());
    }
}
