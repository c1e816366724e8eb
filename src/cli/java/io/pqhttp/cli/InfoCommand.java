package io.pqhttp.cli;

import io.pqhttp.PqRuntime;
import io.pqhttp.internal.config.Engines;
import io.pqhttp.internal.engine.Feature;
import io.pqhttp.internal.probe.Failure;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
        name = "info",
        description = "Prints the platform, the engine, the libraries' versions, and the code that each KEM runs.")
final class InfoCommand implements Callable<Integer> {
    @Override
    public Integer call() {
        print("pqhttp", PqRuntime.class.getPackage().getImplementationVersion());
        print("Java", System.getProperty("java.version"));
        print("Platform", PqRuntime.platform());
        print("Engine", PqRuntime.engine());
        PqRuntime.libraryVersions().forEach(InfoCommand::print);
        print("FIPS mode", PqRuntime.fipsModule().map(module -> "on, " + module).orElse("off"));
        print("HTTP/3", http3());
        if (!PqRuntime.cpuFeatures().isEmpty()) {
            print("CPU features", String.join(" ", PqRuntime.cpuFeatures()));
        }
        PqRuntime.kemCodePaths().forEach(InfoCommand::print);
        return 0;
    }

    private static String http3() {
        try {
            Engines.load().require(Feature.QUIC, "--http3");
            return "available";
        } catch (IllegalStateException e) {
            return Failure.of(e).detail();
        } catch (IllegalArgumentException engineLacksIt) {
            return "the " + PqRuntime.engine() + " engine has no QUIC";
        }
    }

    private static void print(String name, String value) {
        System.out.printf("%-20s %s%n", name, value);
    }
}
