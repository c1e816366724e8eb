package io.pqhttp.compare;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Something that befalls a client. Ours must have {@code outcome}. So must each of the SDK's, unless docs/migrating.md
 * has a row of this name for it, which then gives its outcome.
 */
record Scenario(String name, Set<Client> clients, String outcome, Script script) {
    /** Plays the scenario to one client, and says what came of it in the words of the page. */
    interface Script {
        String run(Trial trial) throws Exception;
    }

    static List<Scenario> all() {
        return Stream.of(
                        Limits.waits(),
                        Limits.readers(),
                        Uploads.earlyAnswers(),
                        Uploads.bodies(),
                        Resending.all(),
                        Responses.all(),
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
