package io.pqhttp.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/** Makes jars of what the build has only as directories while tests run. */
public final class Jars {
    private Jars() {}

    /** This JVM's class path, with each directory packed into a jar under {@code scratch}. */
    public static String packDirectories(Path scratch) {
        List<String> entries = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(":")) {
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
        return String.join(":", entries);
    }
}
