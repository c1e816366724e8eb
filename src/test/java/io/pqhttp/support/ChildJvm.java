package io.pqhttp.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs a main class in a JVM of its own, for what is settled once in a process. */
public final class ChildJvm {
    private final List<String> prefix = new ArrayList<>();
    private final List<String> options = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private String javaHome = System.getProperty("java.home");
    private String classPath = System.getProperty("java.class.path");

    /** A command that runs java in turn, such as an emulator. */
    public ChildJvm under(String... command) {
        prefix.addAll(List.of(command));
        return this;
    }

    public ChildJvm with(String... jvmOptions) {
        options.addAll(List.of(jvmOptions));
        return this;
    }

    public ChildJvm env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    public ChildJvm javaHome(String path) {
        javaHome = path;
        return this;
    }

    public ChildJvm classPath(String path) {
        classPath = path;
        return this;
    }

    /** Asserts that it exits with 0, and returns all that it printed. */
    public String run(Class<?> main, Object... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(prefix);
        command.addAll(
                List.of(javaHome + "/bin/java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath));
        command.add("-Dpqhttp.engine=" + System.getProperty("pqhttp.engine", "auto"));
        command.addAll(options);
        command.add(main.getName());
        for (Object argument : arguments) {
            command.add(argument.toString());
        }
        return execute(environment, command);
    }

    /** How a program ended. */
    public record Result(int status, String out, String err) {}

    /** Runs a jar, whatever its status. */
    public Result runJar(Path jar, String input, Object... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(prefix);
        command.addAll(List.of(javaHome + "/bin/java", "-XX:TieredStopAtLevel=1"));
        command.addAll(options);
        command.addAll(List.of("-jar", jar.toString()));
        Stream.of(arguments).forEach(argument -> command.add(argument.toString()));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            process.outputWriter().append(input).close();
            // What goes to stderr fits its pipe.
            String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return new Result(
                    process.waitFor(),
                    out,
                    new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8));
        } finally {
            process.destroyForcibly();
        }
    }

    /** The same as {@link #run}, for any program. */
    public static String execute(Map<String, String> environment, List<String> command)
            throws IOException, InterruptedException {
        return execute(environment, command, Duration.ofSeconds(110));
    }

    public static String execute(Map<String, String> environment, List<String> command, Duration limit)
            throws IOException, InterruptedException {
        Path log = Files.createTempFile("child", ".log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            process.getOutputStream().close();
            boolean exited = process.waitFor(limit.toSeconds(), TimeUnit.SECONDS);
            String output = Files.readString(log).replace(System.lineSeparator(), "\n");
            assertThat(exited).as("it exited, after printing: %s", output).isTrue();
            assertThat(process.exitValue())
                    .as("its status, after printing: %s", output)
                    .isZero();
            return output;
        } finally {
            process.destroyForcibly();
            Files.delete(log);
        }
    }
}
