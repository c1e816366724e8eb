package io.pqhttp.jmh.ssh;

import io.pqhttp.jmh.shared.Child;
import io.pqhttp.jmh.shared.Lab;
import io.pqhttp.jmh.shared.Network;
import io.pqhttp.jmh.shared.Programs;
import io.pqhttp.jmh.shared.Sample;
import io.pqhttp.jmh.shared.Site;
import io.pqhttp.jmh.shared.Tally;
import io.pqhttp.jmh.shared.Trial;
import java.io.IOException;
import java.net.URI;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A client process and a {@link LoginServer}, at the two ends of a network, or with none, of a relay. */
final class LoginPath {
    private final @Nullable Network network;
    private final Child client;
    private final Child server;
    private final String address;
    private final Map<Combination, MinaSite> sites = new EnumMap<>(Combination.class);
    private double relayedMillis;

    LoginPath(Lab lab, @Nullable Network network, Child client) throws IOException {
        this.network = network;
        this.client = client;
        address = network == null ? "127.0.0.1" : Network.SERVER_ADDRESS;
        server = Programs.startJava(lab, network == null ? List.of() : network.inServer(), LoginServer.class, address);
    }

    /** A relay has no window. */
    void shape(double rttMillis, int window) throws Exception {
        if (network == null) {
            relayedMillis = rttMillis;
            sites.clear();
        } else {
            network.shape(rttMillis, window);
            // The first packets over a new link also pay for ARP.
            turn(Combination.CLASSICAL, 1);
        }
    }

    /** They take turns, so that a machine whose speed drifts slows them all alike. */
    Map<Combination, Sample> measure(List<Combination> combinations, int rounds, long millis) throws Exception {
        Map<Combination, Sample> samples = new LinkedHashMap<>();
        for (int round = 0; round < rounds; round++) {
            for (Combination each : combinations) {
                samples.merge(each, turn(each, millis), Sample::plus);
            }
        }
        return samples;
    }

    Sample turn(Combination only, long millis) throws Exception {
        return sites.computeIfAbsent(only, first -> new MinaSite(() -> start(only)))
                .turn(
                        client,
                        Trial.of(Logins.class)
                                .with("combination", only)
                                .with("keyExchange", only.keyExchange().getName()),
                        millis);
    }

    private Site start(Combination only) throws IOException {
        int port = Programs.delayed(Integer.parseInt(server.ask(only.name())), relayedMillis);
        return new Site(URI.create("ssh://" + address + ":" + port), () -> Tally.parse(server.ask("count")));
    }
}
