package io.pqhttp.cli;

import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.policy.Property;
import io.pqhttp.internal.probe.Failure;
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
        int status = FAILED;
        try {
            status = run(arguments);
        } catch (OutOfMemoryError e) {
            System.err.println("Out of memory. Give java more, as with -Xmx2g");
        } catch (RuntimeException | Error e) {
            System.err.println(Text.escape(e.toString()));
        } finally {
            // The JVM's own status for what is thrown is 1, which here means "not post-quantum".
            System.exit(status);
        }
    }

    private static int run(String[] arguments) {
        int status = new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setExecutionStrategy(Main::execute)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    command.getErr().println(Text.escape(Failure.of(failure).detail()));
                    return FAILED;
                })
                .execute(arguments);
        if (System.out.checkError()) {
            System.err.println("Could not write to standard output, so the output is not whole");
            return FAILED;
        }
        return status;
    }

    private static int execute(CommandLine.ParseResult parsed) {
        try {
            Property.checkAll();
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage());
            return FAILED;
        }
        return new CommandLine.RunLast().execute(parsed);
    }
}
