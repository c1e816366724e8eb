package io.pqhttp.jmh.shared;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** This process's use of the machine, from /proc. */
public final class Usage {
    /** A thread that has ended keeps the time that it was last seen with. */
    private static final Map<String, Long> NANOS_BY_THREAD = new HashMap<>();

    private Usage() {}

    /** User and system time of every thread, native ones and the collector's included, but for the JIT compiler's. */
    static synchronized long cpuNanos() {
        for (File task : Objects.requireNonNull(new File("/proc/self/task").listFiles())) {
            try {
                if (!Files.readString(task.toPath().resolve("comm")).contains("CompilerThre")) {
                    String stat = Files.readString(task.toPath().resolve("schedstat"));
                    NANOS_BY_THREAD.put(task.getName(), Long.parseLong(stat.substring(0, stat.indexOf(' '))));
                }
            } catch (IOException endedMeanwhile) {
                // It keeps its last value.
            }
        }
        return NANOS_BY_THREAD.values().stream().mapToLong(Long::longValue).sum();
    }

    /** {@code VmRSS} is the resident size, and {@code VmHWM} its peak. */
    public static long kibibytes(String field) throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith(field + ":")) {
                return Long.parseLong(line.replaceAll("\\D", ""));
            }
        }
        throw new IOException("No " + field + " in /proc/self/status");
    }
}
