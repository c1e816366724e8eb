package io.pqhttp.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A piece of code in the docs: a fenced block, one command of an {@code sh} block, or a command in running text.
 * CONTRIBUTING.md has the rules for each kind. {@code given} holds what a Java snippet takes as declared.
 */
record Snippet(String place, String language, String code, String given) {
    private static final Pattern BLOCK =
            Pattern.compile("(?ms)(?:^ *(<!--[^\n]*-->)\n+)?^( *)(?:```|~~~)([^\n]*)\n(.*?)^\\2(?:```|~~~)$");
    /** A table's row, or a paragraph. */
    private static final Pattern PASSAGE = Pattern.compile("(?m)^\\|.*|(?:^[^|\n].*\n?)+");

    private static final Pattern COMMAND = Pattern.compile(
            "(?s)(\\w+=(\\$\\(.*?\\)|\\S+) )*(mvn\\s|java\\s+-|(examples|jmh|\\.ci)/run\\b|scripts/\\w).*");
    private static final Pattern NOT_RUN = Pattern.compile("<!-- not run: \\w");

    /** Those of the top directory's and docs' pages that are not marked as not run. */
    static List<Snippet> all() throws IOException {
        List<Snippet> snippets = new ArrayList<>();
        try (Stream<Path> files = Stream.concat(Files.list(Path.of("")), Files.walk(Path.of("docs")))) {
            for (Path page : files.filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .toList()) {
                snippets.addAll(in(page.toString(), Files.readString(page)));
            }
        }
        return snippets;
    }

    static List<Snippet> ofLanguage(String... languages) throws IOException {
        return all().stream()
                .filter(snippet -> List.of(languages).contains(snippet.language))
                .toList();
    }

    static List<Snippet> in(String page, String text) {
        List<Snippet> snippets = new ArrayList<>();
        Matcher block = BLOCK.matcher(text);
        while (block.find()) {
            String comment = block.group(1) == null ? "" : block.group(1);
            if (!NOT_RUN.matcher(comment).find()) {
                String given = comment.startsWith("<!-- given:") ? comment.replaceAll("^<!-- given:|-->$", "") : "";
                snippets.addAll(ofBlock(page, block.group(3), block.group(4).stripIndent(), given));
            }
        }
        PASSAGE.matcher(block.replaceAll(""))
                .results()
                .filter(passage -> !NOT_RUN.matcher(passage.group()).find())
                .flatMap(passage ->
                        Pattern.compile("`([^`]+)`").matcher(passage.group()).results())
                .filter(span -> COMMAND.matcher(span.group(1)).matches())
                .forEach(span -> snippets.add(command(page, span.group(1))));
        return snippets;
    }

    private static List<Snippet> ofBlock(String page, String language, String code, String given) {
        if (!language.equals("sh")) {
            return List.of(new Snippet(page, language, code, given));
        }
        return code.replace("\\\n", " ")
                .lines()
                .map(line -> line.replaceFirst("(^|\\s)#.*", ""))
                .filter(line -> !line.isBlank())
                .map(line -> command(page, line))
                .toList();
    }

    private static Snippet command(String page, String line) {
        return new Snippet(page, "sh", line.strip().replaceAll("\\s+", " "), "");
    }

    /** Whether .ci/run has this command as written, if need be shortened by {@code --quick} and what follows that. */
    boolean isInCi() throws IOException {
        boolean bareScript = !code.contains(" ");
        return code.equals(".ci/run")
                || Files.readAllLines(Path.of(".ci/run")).stream()
                        .map(line -> line.strip().replaceAll("^#.*|^expect \".*?\" | --quick.*", ""))
                        .anyMatch(line ->
                                bareScript ? List.of(line.split("[ ()]")).contains(code) : line.equals(code));
    }

    /** Whether this command builds nothing of the library, so that a test may run it. */
    boolean isProgram() {
        return code.matches("(java|examples/run|jmh/run)( .*)?");
    }

    /** Whether this is a part of a POM that Maven can resolve by itself. */
    boolean declaresDependencies() {
        return code.startsWith("<dependenc");
    }

    @Override
    public String toString() {
        return place + ": " + code.lines().findFirst().orElse("");
    }
}
