package io.pqhttp.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.PqRuntime;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes jars of what the build has only as directories while tests run. */
public final class Jars {
    private Jars() {}

    /** For a test named *IT: a jar that the build has packed, by what follows the version in its name. */
    public static Path packed(String suffix) {
        Path jar = Path.of(System.getProperty("jars") + suffix + ".jar");
        assertThat(jar).exists();
        return jar;
    }

    /** Where this JVM has the library's classes from. */
    public static String library() {
        try {
            return Path.of(PqRuntime.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString();
        } catch (URISyntaxException e) {
            throw new AssertionError(e);
        }
    }

    /** With forward slashes, which Windows takes too. */
    private static Stream<String> classPath() {
        return Stream.of(
                System.getProperty("java.class.path").replace('\\', '/').split(File.pathSeparator));
    }

    /** The tests' classes, the library's required dependencies, and the jars whose names start with one of these. */
    public static String leastClassPath(String... artifacts) {
        String names =
                String.join("|", artifacts) + "|http-client-spi|utils|metrics-spi|reactive-streams|slf4j-(api|jdk14)";
        return classPath()
                .filter(entry ->
                        entry.endsWith("/test-classes") || entry.matches(".*/(" + names + ")-[0-9][^/]*\\.jar"))
                .collect(Collectors.joining(File.pathSeparator));
    }

    public static String classPathWithout(String artifact) {
        return classPath()
                .filter(entry -> !entry.contains("/" + artifact + "-"))
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** This JVM's class path, with each directory packed into a jar under {@code scratch}. */
    public static String packDirectories(Path scratch) {
        List<String> entries = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            String jar = scratch.resolve(entries.size() + ".jar").toString();
            boolean isDirectory = Files.isDirectory(Path.of(entry));
            if (isDirectory) {
                assertThat(ToolProvider.findFirst("jar")
                                .orElseThrow()
                                .run(System.out, System.err, "c0f", jar, "-C", entry, "."))
                        .isZero();
            }
            entries.add(isDirectory ? jar : entry);
        }
        return String.join(File.pathSeparator, entries);
    }
}
