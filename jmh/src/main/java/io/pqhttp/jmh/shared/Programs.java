package io.pqhttp.jmh.shared;

import java.io.IOException;
import java.util.List;

/** Starts the processes of an experiment whose client or server is its own. Each ends with the run. */
public final class Programs {
    private Programs() {}

    public static Child start(Lab lab, String... command) throws IOException {
        return lab.closing(new Child(new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start()));
    }

    /** {@code prefix} is a command that runs the JVM, or nothing. */
    public static Child startJava(Lab lab, List<String> prefix, Class<?> main, String... arguments) throws IOException {
        return lab.startUnder(prefix, main, List.of(), arguments);
    }

    /** The port of a relay in this process, which adds the round trip on the way to such a server on loopback. */
    public static int delayed(int port, double rttMillis) throws IOException {
        return rttMillis == 0 ? port : new DelayingRelay(port, Math.round(rttMillis * 1e6)).port();
    }
}
