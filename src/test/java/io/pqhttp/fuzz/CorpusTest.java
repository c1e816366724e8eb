package io.pqhttp.fuzz;

import java.util.Base64;
import org.junit.jupiter.params.provider.EnumSource;
import java.nio.file.Files;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import java.nio.file.Path;
import static org.assertj.core.api.Assertions.assertThat;

/** Replays the fuzzer's corpus, which has one input a line, in base64. */
class CorpusTest {
    @ParameterizedTest
    @EnumSource(Target.class)
    void everyInputPasses(Target target) throws IOException {
        List<String> inputs = Files.readAllLines(Path.of("src/test/resources/fuzz", target + ".txt"));

        assertThat(inputs).isNotEmpty().allSatisfy(input -> target.check(Base64.getDecoder().decode(input)));
    }
}
