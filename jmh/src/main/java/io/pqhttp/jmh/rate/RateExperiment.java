package io.pqhttp.jmh.rate;

import io.pqhttp.KeyExchange;
import io.pqhttp.jmh.shared.Chain;
import io.pqhttp.jmh.shared.Child;
import io.pqhttp.jmh.shared.ClientExperiment;
import io.pqhttp.jmh.shared.Connections;
import io.pqhttp.jmh.shared.Lab;
import io.pqhttp.jmh.shared.Rates;
import io.pqhttp.jmh.shared.Row;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(name = "rate", description = "10,000 sequential one-byte TLS 1.3 connections for each group, as a rate.")
public final class RateExperiment extends ClientExperiment {
    @Override
    public void run() throws Exception {
        List<KeyExchange> taken = available(List.of(
                KeyExchange.X25519,
                KeyExchange.X25519_MLKEM768,
                KeyExchange.SECP256R1_MLKEM768,
                KeyExchange.SECP384R1_MLKEM1024,
                KeyExchange.MLKEM1024,
                KeyExchange.LEGACY_X25519,
                KeyExchange.X25519_KYBER512_R3,
                KeyExchange.X25519_BIKE_L1_R3,
                KeyExchange.X25519_SIKE_P434_R3));
        Lab.progress("Warming up");
        Child client = warmed(client(), Connections.class, 15_000);
        Map<KeyExchange, Row> rows = new LinkedHashMap<>();
        for (KeyExchange only : taken) {
            rows.put(only, new Row(client, site(only, Chain.ECDSA_P256, false), trial(Connections.class, only)));
        }
        Rates.measure(this, rows);
        Rates.publish(this, "rate", "Sequential connections over TCP", rows);
    }
}
