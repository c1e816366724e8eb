package io.pqhttp.agent;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URISyntaxException;
import java.net.URL;

/**
 * What {@code -javaagent} runs. The JVM puts the agent's jar on the program's class path, so little but this package
 * stands at the top of that jar. {@link JarLoader} loads the rest, which the program cannot see.
 */
public final class Agent {
    private static boolean started;

    private Agent() {}

    /** The flag may be given twice, as in {@code JAVA_TOOL_OPTIONS} and on the command line. */
    public static void premain(String options, Instrumentation instrumentation)
            throws IOException, URISyntaxException, ReflectiveOperationException {
        if (options != null && !options.isBlank()) {
            System.err.println("pqhttp-agent.jar takes no options after \"=\". Set -Dpqhttp. properties instead");
            System.exit(1);
        }
        if (started) {
            return;
        }
        started = true;
        URL jar = Agent.class.getProtectionDomain().getCodeSource().getLocation();
        new JarLoader(new Contents(new File(jar.toURI())), Agent.class.getClassLoader())
                .loadClass("io.pqhttp.agent.core.Installer")
                .getMethod("install", Instrumentation.class)
                .invoke(null, instrumentation);
    }
}
