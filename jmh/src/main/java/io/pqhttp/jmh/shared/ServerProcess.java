package io.pqhttp.jmh.shared;

import io.pqhttp.KeyExchange;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.KyberServer;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.LocalSftpServer;
import io.pqhttp.testing.Pki;
import io.pqhttp.testing.ServerConnection;
import io.pqhttp.testing.UdpRelay;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The embedded servers and their relays, in a process of their own. Its arguments are the address to listen on and the
 * file to add each root to. It answers each line, as {@link Servers} has them.
 */
public final class ServerProcess {
    private final InetAddress address;
    private final Path roots;
    private final Map<Chain, Cert> leaves = new EnumMap<>(Chain.class);
    private final Map<String, Supplier<String>> counters = new HashMap<>();

    private ServerProcess(InetAddress address, Path roots) {
        this.address = address;
        this.roots = roots;
    }

    public static void main(String[] arguments) throws IOException {
        ServerProcess process = new ServerProcess(InetAddress.getByName(arguments[0]), Path.of(arguments[1]));
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            String[] words = line.split(" ");
            System.out.println(
                    switch (words[0]) {
                        case "https" ->
                            process.https(
                                    Long.parseLong(words[1]),
                                    KeyExchange.valueOf(words[2]),
                                    Chain.valueOf(words[3]),
                                    Boolean.parseBoolean(words[4]));
                        case "sftp" -> process.sftp(Long.parseLong(words[1]));
                        case "udp" -> udp(Long.parseLong(words[1]), Integer.parseInt(words[2]));
                        default ->
                            Objects.requireNonNull(process.counters.get(words[1]))
                                    .get();
                    });
        }
        System.exit(0);
    }

    /** It gives tickets, so that a count of no resumptions says something. */
    private String https(long roundTrip, KeyExchange only, Chain chain, boolean portable) throws IOException {
        if (!leaves.containsKey(chain)) {
            Cert leaf = Pki.leafOf(chain::keys, address.getHostAddress());
            leaves.put(chain, leaf);
            Files.writeString(roots, leaf.root().pem(), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        }
        LocalServer server = LocalServer.builder()
                .address(address)
                .only(only)
                .chain(leaves.get(chain).chain())
                .portable(portable)
                .tickets()
                .wholeFlights()
                .serve(ServerProcess::answer);
        AtomicInteger counted = new AtomicInteger();
        return expose(server.port(), roundTrip, () -> {
            List<ServerConnection.Handshake> all = server.handshakes();
            List<ServerConnection.Handshake> since = all.subList(counted.getAndSet(all.size()), all.size());
            return Stream.<ToLongFunction<ServerConnection.Handshake>>of(
                            each -> 1,
                            each -> each.resumed() ? 1 : 0,
                            ServerConnection.Handshake::bytesIn,
                            ServerConnection.Handshake::bytesOut,
                            ServerConnection.Handshake::cpuNanos)
                    .map(measure ->
                            Long.toString(since.stream().mapToLong(measure).sum()))
                    .collect(Collectors.joining(" "));
        });
    }

    private static void answer(Call call) throws IOException {
        String connection = Objects.requireNonNullElse(call.header("Connection"), "keep-alive");
        call.reply(call.method().equals("GET") ? "x" : "{\"Keys\":[]}", "Connection", connection);
    }

    private String sftp(long roundTrip) throws IOException {
        LocalSftpServer server = new LocalSftpServer(
                roots.getParent(),
                sshd -> sshd.setKeyExchangeFactories(
                        Stream.concat(sshd.getKeyExchangeFactories().stream(), KyberServer.keyExchanges().stream())
                                .toList()));
        AtomicInteger counted = new AtomicInteger();
        String port = expose(server.port(), roundTrip, () -> {
            int logins = server.logins();
            return logins - counted.getAndSet(logins) + " 0 NaN NaN NaN";
        });
        Files.writeString(
                roots,
                "[127.0.0.1]:" + port + " " + server.hostKey() + "\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
        return port;
    }

    private static String udp(long roundTrip, int targetPort) throws IOException {
        return ""
                + new UdpRelay(0, targetPort, (toServer, size) -> roundTrip / 2)
                        .uri()
                        .getPort();
    }

    /** With no delay to add there is no relay, whose threads would be part of every figure. */
    private String expose(int port, long roundTrip, Supplier<String> counter) throws IOException {
        String exposed = "" + (roundTrip == 0 ? port : new DelayingRelay(port, roundTrip).port());
        counters.put(exposed, counter);
        return exposed;
    }
}
