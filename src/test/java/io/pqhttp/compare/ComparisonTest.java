package io.pqhttp.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.support.ClientTest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs every {@link Scenario} on each of its clients. {@code -Dscenarios=REGEX} picks some by "name: CLIENT". */
@Tag("interop")
class ComparisonTest {
    /** Most trials only wait. */
    private static final ExecutorService TRIALS = Executors.newFixedThreadPool(12);

    private static final int OTHERS_TRIES = 5;
    private static final Pattern ONLY = Pattern.compile(System.getProperty("scenarios", ""));

    /** They log a stack trace for each connection that a scenario breaks. */
    private static final List<Logger> OTHERS_LOGS =
            List.of(Logger.getLogger("io.netty"), Logger.getLogger("software.amazon.awssdk"));

    @BeforeAll
    static void silenceTheOthers() {
        OTHERS_LOGS.forEach(logger -> logger.setLevel(Level.OFF));
    }

    @AfterAll
    static void stop() {
        OTHERS_LOGS.forEach(logger -> logger.setLevel(null));
        TRIALS.shutdownNow();
    }

    @Test
    void eachScenarioComparesOursWithAnotherAndStatesOnlyRealDifferences() {
        List<Scenario> scenarios = Scenario.all();
        assertThat(scenarios).extracting(Scenario::name).doesNotHaveDuplicates();
        assertThat(scenarios)
                .allMatch(
                        scenario -> scenario.clients().stream()
                                        .map(client -> client.maker == Client.Maker.PQHTTP)
                                        .distinct()
                                        .count()
                                == 2,
                        "run on ours and on another");
        assertThat(scenarios)
                .allSatisfy(scenario -> assertThat(scenario.differences())
                        .doesNotContainValue(scenario.outcome())
                        .allSatisfy((client, theirs) -> {
                            assertThat(client).isIn(scenario.clients());
                            assertThat(client.maker).isNotEqualTo(Client.Maker.PQHTTP);
                        }));
    }

    private static String lackedByPortableEngine(Scenario scenario, Client client) {
        if (client == Client.PQ_HTTP3) {
            return "HTTP/3";
        }
        if (client.maker != Client.Maker.PQHTTP) {
            return null;
        }
        if (scenario.name().contains("preferences of 2019")) {
            return "the legacy engine";
        }
        return scenario.name().contains("gives tickets") ? "resumption" : null;
    }

    @TestFactory
    List<DynamicTest> everyClientHasTheStatedOutcome(@TempDir Path directory) {
        List<DynamicTest> tests = new ArrayList<>();
        for (Scenario scenario : Scenario.all()) {
            for (Client client : scenario.clients()) {
                String name = scenario.name() + ": " + client;
                String expected = scenario.expectedOf(client);
                String lacked = lackedByPortableEngine(scenario, client);
                if (lacked != null && ClientTest.isPortable()) {
                    tests.add(DynamicTest.dynamicTest(name, () -> ClientTest.assumeNative(lacked)));
                } else if (ONLY.matcher(name).find()) {
                    Path own = directory.resolve("" + tests.size());
                    Future<Result> result = TRIALS.submit(() -> run(scenario, client, expected, own));
                    tests.add(DynamicTest.dynamicTest(
                            name,
                            () -> assertThat(result.get().outcome())
                                    .as(
                                            "%s, whose last failure was %s",
                                            name, result.get().trial().lastFailure())
                                    .isEqualTo(expected)));
                }
            }
        }
        return tests;
    }

    private record Result(Trial trial, String outcome) {}

    /** Ours gets one try. Some of the others' outcomes rest on a race, so a scenario says what they can do. */
    private static Result run(Scenario scenario, Client client, String expected, Path directory) throws Exception {
        for (int left = client.maker == Client.Maker.PQHTTP ? 1 : OTHERS_TRIES; ; left--) {
            Trial trial = new Trial(client, Path.of(directory + "-" + left));
            String outcome = trial.run(scenario.script());
            if (left == 1 || outcome.equals(expected)) {
                return new Result(trial, outcome);
            }
        }
    }
}
