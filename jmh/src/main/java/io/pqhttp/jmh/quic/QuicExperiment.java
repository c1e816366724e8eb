package io.pqhttp.jmh.quic;

import io.pqhttp.KeyExchange;
import io.pqhttp.PqHttpClient;
import io.pqhttp.jmh.shared.Caller;
import io.pqhttp.jmh.shared.Chain;
import io.pqhttp.jmh.shared.Child;
import io.pqhttp.jmh.shared.Connections;
import io.pqhttp.jmh.shared.Experiment;
import io.pqhttp.jmh.shared.Lab;
import io.pqhttp.jmh.shared.Plot;
import io.pqhttp.jmh.shared.Programs;
import io.pqhttp.jmh.shared.Rates;
import io.pqhttp.jmh.shared.Request;
import io.pqhttp.jmh.shared.Row;
import io.pqhttp.jmh.shared.Sample;
import io.pqhttp.jmh.shared.Series;
import io.pqhttp.jmh.shared.Site;
import io.pqhttp.jmh.shared.SyncCaller;
import io.pqhttp.jmh.shared.Table;
import io.pqhttp.jmh.shared.Tally;
import io.pqhttp.jmh.shared.Trial;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.GoServer;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import software.amazon.awssdk.http.SdkHttpMethod;

@Command(
        name = "quic",
        description =
                "Sequential one-byte HTTP/3 connections as a rate, and bulk throughput beside HTTP/2. It needs Go."
                        + " Without --quick it also builds the last s2n-quic that had Kyber, which needs Rust.")
public final class QuicExperiment extends Experiment {
    @Override
    public void run() throws Exception {
        Cert leaf = Pki.leafOf(Chain.ECDSA_P256::keys);
        Path roots = Cert.bundle(leaf.root());
        if (lab().quick()) {
            Lab.progress("--quick leaves out Kyber, whose library takes minutes to build");
        } else {
            kyberRate(leaf, roots);
        }
        URI server = URI.create("https://127.0.0.1:"
                + lab().goServer(leaf, "-http2", "-http3", "-tickets").getPort());
        Child client = client();
        try (PqHttpClient counting =
                PqHttpClient.builder().trustedCertificates(roots).build()) {
            Site site = new Site(
                    delayed(server).resolve("/download?size=1"), () -> count(new SyncCaller(counting), server));
            Map<KeyExchange, Row> rows = connectionRate(
                    client,
                    site,
                    Trial.of(Connections.class).with("roots", roots).with("http3", true),
                    KeyExchange.X25519,
                    KeyExchange.X25519_MLKEM768,
                    KeyExchange.SECP256R1_MLKEM768,
                    KeyExchange.SECP384R1_MLKEM1024);
            Rates.publish(this, "quic", "Sequential connections over QUIC", rows);
        }
        throughput(
                client,
                new Site(server, null),
                Trial.of(Transfers.class).with("roots", roots).with("keyExchange", KeyExchange.X25519_MLKEM768));
    }

    /** Both ends are the program of jmh/kyber-quic. Its client checks the key exchange of each connection. */
    private void kyberRate(Cert leaf, Path roots) throws Exception {
        Lab.progress("Building the last s2n-quic that had Kyber. The first time takes a few minutes.");
        Path build = lab().libraryTarget().resolveSibling("jmh/kyber-quic/build");
        String program = Programs.start(lab(), build.toString()).answer();
        URI server = lab().closing(new GoServer(Path.of(program), leaf.chain())).uri();
        Map<KeyExchange, Row> rows = connectionRate(
                Programs.start(lab(), program),
                new Site(delayed(server), null),
                Trial.of(Connections.class).with("roots", roots),
                KeyExchange.LEGACY_X25519,
                KeyExchange.X25519_KYBER512_R3);
        Rates.publish(this, "quic-kyber", "Sequential connections on the last s2n-quic with Kyber", rows);
    }

    private URI delayed(URI server) throws IOException {
        return rtt() == 0 ? server : servers().delayUdp(rtt(), server);
    }

    private static Tally count(Caller caller, URI server) {
        StringBuilder reply = new StringBuilder();
        caller.send(
                        Request.of(SdkHttpMethod.GET, server.resolve("/handshakes"), 0, Request.ANY_REPLY),
                        piece -> reply.append(StandardCharsets.UTF_8.decode(piece)))
                .join();
        return Tally.parse(reply + " NaN NaN NaN");
    }

    private Map<KeyExchange, Row> connectionRate(Child client, Site site, Trial trial, KeyExchange... keyExchanges)
            throws Exception {
        Lab.progress("Warming up");
        Map<KeyExchange, Row> rows = new LinkedHashMap<>();
        for (KeyExchange only : keyExchanges) {
            Row row = new Row(client, site, trial.with("keyExchange", only));
            row.warmUp(scale(3000, 10));
            rows.put(only, row);
        }
        Rates.measure(this, rows);
        return rows;
    }

    /** Always on bare loopback: a relay would end TCP's congestion control and not QUIC's. */
    private void throughput(Child client, Site site, Trial trial) throws Exception {
        int mebibytes = scale(64, 4);
        Map<String, Row> rows = new LinkedHashMap<>();
        for (String direction : List.of("download", "upload")) {
            for (String protocol : List.of("http2", "http3")) {
                Row row = new Row(
                        client,
                        site,
                        trial.with("bytes", mebibytes << 20)
                                .with(direction, true)
                                .with(protocol, true));
                row.warmUp(scale(2000, 10));
                rows.put(direction + " " + protocol.replace("http", "HTTP/"), row);
            }
        }
        Row.takeTurns(rows.values(), scale(6, 1), scale(1500, 10));
        Table table = new Table(
                mebibytes + " MiB, with no delay",
                "Transfers",
                "MiB a second",
                "Median ms",
                "95th ms",
                "Client CPU ms");
        Series series = new Series();
        rows.forEach((name, row) -> {
            Sample sample = row.sample();
            double speed = mebibytes * 1000 / sample.median();
            table.add(
                    name,
                    Table.count(sample.millis().size()),
                    Table.count(speed),
                    Table.number(sample.median()),
                    Table.number(sample.percentile(95)),
                    Table.number(sample.clientCpuMillisEach()));
            series.add(name.split(" ")[1], speed);
        });
        publish(table, "quic-bulk");
        Plot.bars(
                lab().result("quic-bulk.svg"),
                "One stream on loopback",
                "MiB a second",
                List.of("download", "upload"),
                series.all());
    }
}
