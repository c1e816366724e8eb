package io.pqhttp.jmh.signatures;

import io.pqhttp.KeyExchange;
import io.pqhttp.jmh.shared.Chain;
import io.pqhttp.jmh.shared.Child;
import io.pqhttp.jmh.shared.Connections;
import io.pqhttp.jmh.shared.Lab;
import io.pqhttp.jmh.shared.Network;
import io.pqhttp.jmh.shared.Programs;
import io.pqhttp.jmh.shared.Row;
import io.pqhttp.jmh.shared.Servers;
import io.pqhttp.jmh.shared.Site;
import io.pqhttp.jmh.shared.Tally;
import io.pqhttp.jmh.shared.Trial;
import java.io.IOException;
import java.net.URI;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the experiment compares: each chain, with the server that can send it and the client that can take it. */
final class Cases {
    private final String address;
    private final Servers servers;
    private final Child bctlsServer;
    private final Map<BctlsChain, String> bctlsPorts = new EnumMap<>(BctlsChain.class);
    private final Child client;
    /** Apart, because a registered provider would also take ML-DSA over from the engine. */
    private final Child clientWithProvider;

    /** With no network, all are on loopback. */
    Cases(Lab lab, @Nullable Network network, Child client, Child clientWithProvider) throws IOException {
        this.client = client;
        this.clientWithProvider = clientWithProvider;
        List<String> prefix = network == null ? List.of() : network.inServer();
        address = network == null ? "127.0.0.1" : Network.SERVER_ADDRESS;
        servers = new Servers(lab, prefix, address);
        bctlsServer = Programs.startJava(
                lab, prefix, BctlsServer.class, address, servers.roots().toString());
        for (BctlsChain chain : BctlsChain.values()) {
            bctlsPorts.put(chain, bctlsServer.ask(chain.name()));
        }
    }

    /** New rows by their names, each making {@code connections} at least. {@code relayed} is a round trip to add. */
    Map<String, Row> rows(double relayed, int connections) throws IOException {
        Map<String, Row> rows = new LinkedHashMap<>();
        Trial plain = trial(Connections.class, connections);
        rows.put(
                "RSA-2048, X25519",
                new Row(
                        client,
                        servers.https(relayed, KeyExchange.X25519, Chain.RSA_2048, false),
                        plain.with("keyExchange", KeyExchange.X25519)));
        for (Chain chain : Chain.values()) {
            rows.put(
                    chain.name().replace('_', '-'),
                    new Row(client, servers.https(relayed, KeyExchange.X25519_MLKEM768, chain, false), plain));
        }
        for (BctlsChain chain : BctlsChain.values()) {
            Trial trial = trial(chain.client(), connections).with("chain", chain.name());
            rows.put(chain.label(), new Row(clientWithProvider, bctlsSite(chain, relayed), trial));
        }
        return rows;
    }

    private Trial trial(Class<?> benchmark, int connections) {
        return Trial.of(benchmark)
                .with("keyExchange", KeyExchange.X25519_MLKEM768)
                .with("roots", servers.roots())
                .with("iterations", connections);
    }

    private Site bctlsSite(BctlsChain chain, double relayed) throws IOException {
        String port = Objects.requireNonNull(bctlsPorts.get(chain));
        return new Site(
                URI.create("https://" + address + ":" + Programs.delayed(Integer.parseInt(port), relayed)),
                () -> Tally.parse(bctlsServer.ask(port)));
    }
}
