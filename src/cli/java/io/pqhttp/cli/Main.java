package io.pqhttp.cli;

import io.pqhttp.internal.probe.Failure;
import io.pqhttp.internal.probe.Probes;
import java.util.logging.LogManager;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The entry point. */
@Command(
        name = "java -jar pqhttp-cli.jar",
        description = "Tells whether the path to a server is post-quantum.",
        subcommands = {ProbeCommand.class, ReportCommand.class, InfoCommand.class})
public final class Main {
    /** The exit status when something could not be done, and picocli's for wrong usage. */
    static final int FAILED = 2;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this text.")
    boolean help;

    private Main() {}

    public static void main(String[] arguments) {
        // Whatever the libraries would log is in the report, where it is escaped.
        LogManager.getLogManager().reset();
        System.exit(new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    command.getErr().println(Probes.escape(Failure.of(failure).detail()));
                    return FAILED;
                })
                .execute(arguments));
    }
}
