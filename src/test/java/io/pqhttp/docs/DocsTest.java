package io.pqhttp.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqHttpClient;
import io.pqhttp.support.EngineIndependent;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles the Java in the docs, and sees that CI runs the rest. {@link DocCommandsTest} does some of that running. */
@EngineIndependent("It compiles snippets, and runs none")
class DocsTest {
    private static final Pattern IMPORT = Pattern.compile("\\bimport (static )?[\\w.*]+;");
    private static final List<String> IMPORTED = List.of(
            "io.pqhttp",
            "io.pqhttp.sftp",
            "java.net",
            "java.nio.file",
            "java.time",
            "java.util",
            "software.amazon.awssdk.http",
            "software.amazon.awssdk.http.async",
            "software.amazon.awssdk.services.kms",
            "software.amazon.awssdk.services.s3");

    @TempDir
    Path directory;

    @Test
    void everyBlockIsOfAKindThatIsChecked() throws IOException {
        assertThat(Snippet.all())
                .filteredOn(snippet -> !snippet.language().matches("java|diff|xml|kotlin|sh|text"))
                .as("blocks that need a language, or <!-- not run: REASON -->. See CONTRIBUTING.md")
                .isEmpty();
    }

    @Test
    void everyCommandIsRun() throws IOException {
        List<Snippet> notRun = new ArrayList<>();
        for (Snippet command : Snippet.ofLanguage("sh")) {
            if (!command.isProgram() && !command.isInCi()) {
                notRun.add(command);
            }
        }

        assertThat(notRun)
                .as("commands that need a line in .ci/run, or <!-- not run: REASON -->. See CONTRIBUTING.md")
                .isEmpty();
    }

    /** scripts/test-install builds that project. */
    @Test
    void buildSettingsAreQuotedFromTheConsumerProject() throws IOException {
        String project = Files.readString(Path.of("src/test/consumer/pom.xml"))
                + Files.readString(Path.of("src/test/consumer/build.gradle.kts"));

        assertThat(Snippet.ofLanguage("xml", "kotlin"))
                .filteredOn(snippet -> !snippet.declaresDependencies())
                .isNotEmpty()
                .allSatisfy(snippet -> assertThat(project).containsIgnoringWhitespaces(snippet.code()));
    }

    @Test
    void everySetterIsInTheManual() throws IOException {
        String manual = Files.readString(Path.of("docs/configuration.md"));

        assertThat(Stream.of(PqAsyncHttpClient.Builder.class, PqHttpClient.Builder.class)
                        .flatMap(builder -> Stream.of(builder.getMethods()))
                        .filter(method -> method.getParameterCount() == 1
                                || method.getName().startsWith("put"))
                        .map(Method::getName))
                .filteredOn(name ->
                        !name.matches("equals|wait|applyMutation|buildWithDefaults") && !manual.contains("`" + name))
                .isEmpty();
    }

    static Stream<Snippet> javaSnippets() throws IOException {
        return Snippet.ofLanguage("java", "diff").stream()
                .flatMap(snippet -> snippet.language().equals("java")
                        ? Stream.of(snippet)
                        : Stream.of(withoutLinesMarked("+", snippet), withoutLinesMarked("-", snippet)));
    }

    private static Snippet withoutLinesMarked(String mark, Snippet diff) {
        String code = diff.code()
                .lines()
                .filter(line -> !line.isEmpty() && !line.startsWith(mark))
                .map(line -> line.substring(1))
                .collect(Collectors.joining("\n"));
        return new Snippet(diff.place(), "java", code, diff.given());
    }

    @ParameterizedTest
    @MethodSource
    void javaSnippets(Snippet snippet) throws IOException {
        String code = snippet.given() + "\n" + snippet.code();
        String imports = Stream.concat(
                        IMPORTED.stream().map(name -> "import " + name + ".*;"),
                        IMPORT.matcher(code).results().map(MatchResult::group))
                .collect(Collectors.joining("\n"));
        Path source = Files.writeString(directory.resolve("Doc.java"), """
                %s
                class Doc {
                    PqAsyncHttpClient.Builder builder;
                    String password;

                    void run() throws Exception {
                        %s
                        ;
                    }
                }
                """.formatted(
                        imports, IMPORT.matcher(code).replaceAll("")));
        StringWriter errors = new StringWriter();
        PrintWriter out = new PrintWriter(errors, true);

        int status = ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(
                        out,
                        out,
                        "-proc:none",
                        "-encoding",
                        "UTF-8",
                        "-cp",
                        System.getProperty("java.class.path"),
                        source.toString());

        assertThat(status).as("%s%n%s", snippet, errors).isZero();
    }

    @Test
    void snippetsAreFoundInBlocksTablesAndTextUnlessMarkedWithAReason() {
        String page = """
                Run `mvn
                one`, on `java.home`.

                ```sh
                # A comment
                two \\
                  words   # Another
                ```

                <!-- not run: it needs an account -->
                ```sh
                marked
                ```

                <!-- not run: -->
                ```
                three
                ```

                | `scripts/marked` | <!-- not run: it takes hours --> |
                | `A=$(b c) scripts/four` | |
                """;

        assertThat(Snippet.in("page", page))
                .extracting(Snippet::code)
                .containsExactly("two words", "three\n", "mvn one", "A=$(b c) scripts/four");
    }
}
