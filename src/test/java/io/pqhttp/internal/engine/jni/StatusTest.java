package io.pqhttp.internal.engine.jni;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The status codes are written in C, in Rust and in Java. Each that Rust or Java has must have its value in C. */
class StatusTest {
    private static final Pattern CODE = Pattern.compile("\\bPQ_(?:E_)?(\\w+)(?:: i64)? = (-?\\d+)");

    private static Map<String, Integer> codesIn(String file) throws IOException {
        return CODE.matcher(Files.readString(Path.of("crt-native", file)))
                .results()
                .collect(Collectors.toMap(match -> match.group(1), match -> Integer.valueOf(match.group(2))));
    }

    @Test
    void javaAndRustHaveTheValuesOfC() throws Exception {
        Map<String, Integer> java = new HashMap<>();
        for (Field field : Status.class.getFields()) {
            java.put(field.getName(), field.getInt(null));
        }
        Map<String, Integer> rust = codesIn("quic/src/status.rs");
        Map<String, Integer> c = codesIn("src/base/status.h");

        assertThat(c).containsAllEntriesOf(java);
        assertThat(java).containsAllEntriesOf(rust);
        assertThat(rust).containsKeys("BLOCKED", "END", "RESET", "SYSTEM", "PROTOCOL");
        assertThat(c.values()).doesNotHaveDuplicates();
    }

    @Test
    void kindsOfSignatureAreInTheOrderOfC() throws IOException {
        List<String> c = Pattern.compile("PQ_SIGN_(\\w+),")
                .matcher(Files.readString(Path.of("crt-native/src/engine/engine.h")))
                .results()
                .map(match -> match.group(1))
                .toList();

        assertThat(IntStream.range(0, SignRequest.Kind.values().length)
                        .mapToObj(code -> SignRequest.Kind.of(code).name()))
                .containsExactlyElementsOf(c);
    }
}
