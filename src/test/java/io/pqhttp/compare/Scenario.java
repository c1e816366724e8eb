package io.pqhttp.compare;

import io.pqhttp.compare.Client.Maker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Something that befalls a client. Ours must have {@code outcome}. So must each of the SDK's, unless
 * {@code differences} has another for it. A difference that users would notice belongs in docs/migrating.md too.
 */
record Scenario(String name, Set<Client> clients, String outcome, Script script, Map<Client, String> differences) {
    /** Plays the scenario to one client, and says what came of it. */
    interface Script {
        String run(Trial trial) throws Exception;
    }

    Scenario(String name, Set<Client> clients, String outcome, Script script) {
        this(name, clients, outcome, script, Map.of());
    }

    /** States another outcome for each client of these makers. */
    Scenario but(String theirs, Maker... makers) {
        Scenario scenario = this;
        for (Client client : clients) {
            if (List.of(makers).contains(client.maker)) {
                scenario = scenario.but(theirs, client);
            }
        }
        return scenario;
    }

    Scenario but(String theirs, Client client) {
        Map<Client, String> all = new HashMap<>(differences);
        all.put(client, theirs);
        return new Scenario(name, clients, outcome, script, all);
    }

    String expectedOf(Client client) {
        return differences.getOrDefault(client, outcome);
    }

    static List<Scenario> all() {
        return Stream.of(
                        Limits.waits(),
                        Limits.readers(),
                        Uploads.earlyAnswers(),
                        Uploads.bodies(),
                        Resending.all(),
                        Responses.syntax(),
                        Responses.meanings(),
                        Multiplexing.all(),
                        Services.streams(),
                        Services.calls(),
                        Proxies.all(),
                        Handshakes.refusals(),
                        Handshakes.settings(),
                        Builders.all(),
                        OtherServers.all())
                .flatMap(List::stream)
                .toList();
    }
}
