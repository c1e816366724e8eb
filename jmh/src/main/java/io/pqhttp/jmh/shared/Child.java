package io.pqhttp.jmh.shared;

import java.io.EOFException;
import java.io.IOException;
import java.util.stream.Stream;

/** A process that answers each line it is sent with one line. */
public final class Child implements AutoCloseable {
    /** The exit status of SIGABRT. */
    private static final int ABORTED = 134;

    private final Process process;

    Child(Process process) {
        this.process = process;
    }

    public String ask(String question) throws IOException {
        tell(question);
        return answer();
    }

    /** Leaves the answer for later. */
    void tell(String question) throws IOException {
        process.outputWriter().append(question).append('\n').flush();
    }

    public String answer() throws IOException {
        String line = process.inputReader().readLine();
        // A JVM that crashes starts its report with this line.
        if (line == null || line.equals("#")) {
            process.inputReader().lines().forEach(System.err::println);
            throw new EOFException("A benchmark process has failed; its error is above");
        }
        return line;
    }

    public void awaitExit() throws InterruptedException {
        process.waitFor();
    }

    /** For one that has stopped answering: whether its JVM aborted, as it does on a fault in native code. */
    public boolean hasCrashed() throws InterruptedException {
        return process.waitFor() == ABORTED;
    }

    public static double[] numbers(String line) {
        return Stream.of(line.split(" ")).mapToDouble(Double::parseDouble).toArray();
    }

    @Override
    public void close() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }
}
