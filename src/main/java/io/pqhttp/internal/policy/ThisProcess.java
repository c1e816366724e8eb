package io.pqhttp.internal.policy;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Who writes an inventory, and under what rules. Safe for any thread; its lock guards the facts. */
final class ThisProcess {
    private static final int MAX_VALUES = 100;

    final String id = Long.toHexString(ThreadLocalRandom.current().nextLong());
    final String application = application();

    private final long started = System.currentTimeMillis();
    private final Map<Fact, Set<String>> facts = new EnumMap<>(Fact.class);

    /** Returns whether it is news. */
    synchronized boolean note(Fact fact, @Nullable String value) {
        if (value == null) {
            return false;
        }
        facts.putIfAbsent(fact, new TreeSet<>());
        Set<String> values = facts.getOrDefault(fact, Set.of());
        return values.add(values.size() < MAX_VALUES || values.contains(value) ? value : "...");
    }

    /** By their names in an inventory. */
    synchronized Map<String, @Nullable String> facts() {
        Map<String, @Nullable String> fields = new LinkedHashMap<>();
        for (Map.Entry<Fact, Set<String>> fact : facts.entrySet()) {
            fields.put(fact.getKey().field, String.join(",", fact.getValue()));
        }
        return fields;
    }

    /** What does not change. It reads files. */
    Map<String, @Nullable String> identity() {
        Map<String, @Nullable String> fields = new LinkedHashMap<>();
        fields.put("host", host());
        fields.put("jdk", System.getProperty("java.version"));
        fields.put("pqhttp", version());
        fields.put("started", Instant.ofEpochMilli(started).toString());
        return fields;
    }

    /** The name that the user or the platform has given, or else the jar's or the main class's. Never an argument. */
    private static String application() {
        String named = Property.APPLICATION.value();
        if (named != null) {
            return named;
        }
        for (String variable : new String[] {"OTEL_SERVICE_NAME", "AWS_LAMBDA_FUNCTION_NAME"}) {
            String name = System.getenv(variable);
            if (name != null && !name.isBlank()) {
                return name.strip();
            }
        }
        String command = System.getProperty("sun.java.command", "") + " ";
        String classPath = System.getProperty("java.class.path", "");
        if (!classPath.isEmpty() && command.startsWith(classPath + " ")) {
            // Without its version, so that the name outlasts a release.
            return new File(classPath).getName().replaceFirst("(-[0-9]+\\.[0-9].*)?\\.[jw]ar$", "");
        }
        return command.isBlank() ? "java" : command.substring(0, command.indexOf(' '));
    }

    /** Not from InetAddress, which can wait seconds for DNS. */
    private static @Nullable String host() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException notLinux) {
            return System.getenv(File.separatorChar == '\\' ? "COMPUTERNAME" : "HOSTNAME");
        }
    }

    /** In a merged jar the manifest is the application's, so Maven's own record comes first. */
    private static @Nullable String version() {
        try (InputStream in =
                ThisProcess.class.getResourceAsStream("/META-INF/maven/io.pqhttp/pqhttp/pom.properties")) {
            if (in == null) {
                return ThisProcess.class.getPackage().getImplementationVersion();
            }
            Properties record = new Properties();
            record.load(in);
            return record.getProperty("version");
        } catch (IOException e) {
            return null;
        }
    }
}
