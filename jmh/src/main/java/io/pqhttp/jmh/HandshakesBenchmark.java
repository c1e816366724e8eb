package io.pqhttp.jmh;

import io.pqhttp.KeyExchange;
import io.pqhttp.PqRuntime;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Every key exchange against the embedded server, with tuned code on both sides and then with portable code. */
final class HandshakesBenchmark {
    private final Lab lab;

    private record Pair(Child client, String[] ports) {
        double[] measure(KeyExchange keyExchange, int millis) throws IOException {
            return Child.numbers(client.ask(keyExchange + " " + ports[keyExchange.ordinal()] + " " + millis));
        }
    }

    HandshakesBenchmark(Lab lab) {
        this.lab = lab;
    }

    private Pair start(boolean portable) throws IOException {
        Path root = lab.result("root-" + portable + ".pem");
        root.toFile().deleteOnExit();
        String[] ports = lab.start(HandshakeServers.class, List.of(), Boolean.toString(portable), root.toString())
                .answer()
                .split(" ");
        List<String> options =
                List.of("-Dpqhttp.cpu=" + (portable ? "portable" : "auto"), "-Droot=" + root, "-Djmh.ignoreLock=true");
        Pair pair = new Pair(lab.start(Handshake.class, options), ports);
        pair.measure(KeyExchange.X25519, lab.quick() ? 100 : 4000);
        pair.measure(KeyExchange.LEGACY_X25519, lab.quick() ? 100 : 3000);
        return pair;
    }

    void run() throws IOException {
        Pair tuned = start(false);
        Pair portable = start(true);
        int millis = lab.quick() ? 40 : 800;
        Table table = new Table(
                "Key exchange",
                "Bytes out",
                "Bytes in",
                "Client CPU ms",
                "Portable",
                "Server CPU ms",
                "Portable",
                "Median ms",
                "95th ms");
        for (KeyExchange keyExchange : KeyExchange.values()) {
            Lab.progress("[%d/%d] %s", keyExchange.ordinal() + 1, KeyExchange.values().length, keyExchange);
            double[] fast = tuned.measure(keyExchange, millis);
            double[] slow = portable.measure(keyExchange, millis);
            table.add(
                    "`" + keyExchange + "`",
                    Table.number(fast[2]),
                    Table.number(fast[3]),
                    Table.number(fast[0]),
                    Table.number(slow[0]),
                    Table.number(fast[1]),
                    keyExchange.legacy() ? Table.number(slow[1]) : "",
                    Table.number(fast[4]),
                    Table.number(fast[5]));
        }
        System.out.println("\n" + Lab.machine() + ". Tuned code: " + PqRuntime.kemCodePaths());
        table.publish(lab, "handshakes");
    }
}
