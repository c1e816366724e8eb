package io.pqhttp.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.support.NeedsNativeBuild;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Replays the fuzzer's corpus, which has one input a line, in base64. */
@NeedsNativeBuild("The HTTP/3 parser uses nghttp2's Huffman decoder")
class CorpusTest {
    @ParameterizedTest
    @EnumSource(Target.class)
    void everyInputPasses(Target target) throws IOException {
        List<String> inputs = Files.readAllLines(Path.of("src/test/resources/fuzz", target + ".txt"));

        assertThat(inputs)
                .isNotEmpty()
                .allSatisfy(input -> target.check(Base64.getDecoder().decode(input)));
    }
}
