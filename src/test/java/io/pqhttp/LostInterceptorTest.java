package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.child.InChildLoader;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.EngineIndependent;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The SDK comes with the platform and pqhttp with the job, so the SDK does not find our interceptor. */
@EngineIndependent("It makes no connection of ours")
class LostInterceptorTest {
    private static String run(String... options) throws Exception {
        Map<Boolean, List<String>> byIsOurs = Stream.of(
                        System.getProperty("java.class.path").split(File.pathSeparator))
                .collect(
                        Collectors.partitioningBy(entry -> !entry.endsWith(".jar") && !entry.endsWith("test-classes")));
        return new ChildJvm()
                .classPath(String.join(File.pathSeparator, byIsOurs.get(false)))
                .with(options)
                .run(InChildLoader.class, byIsOurs.get(true).toArray());
    }

    @Test
    void theLogAndTheInventorySaySo(@TempDir Path directory) throws Exception {
        Path inventory = directory.resolve("inventory.jsonl");

        assertThat(run("-Dpqhttp.inventory=" + inventory)).contains("neither checked nor counted");
        assertThat(Files.readAllLines(inventory))
                .filteredOn(line -> line.contains("\"calls\""))
                .singleElement()
                .asString()
                .contains("\"origin\":\"*\"", "\"outcome\":\"not-covered\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Dpqhttp.requirePostQuantum=true", "-Dpqhttp.otherClients=refuse"})
    void noClientIsBuiltIfOthersHaveToBeRefused(String flag) throws Exception {
        assertThat(run(flag))
                .contains(
                        "failed: java.lang.IllegalStateException: " + flag + " cannot refuse", "execution.interceptors")
                .doesNotContain("built");
    }

    @Test
    void anExplicitWarnStillWarns() throws Exception {
        assertThat(run("-Dpqhttp.requirePostQuantum=true", "-Dpqhttp.otherClients=warn"))
                .contains("neither checked nor counted", "built");
    }

    @Test
    void withNoPropertyNothingIsSaid() throws Exception {
        assertThat(run()).doesNotContain("neither checked nor counted");
    }
}
