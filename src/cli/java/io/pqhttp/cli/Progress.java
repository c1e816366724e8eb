package io.pqhttp.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A count on standard error, if that is a terminal. Safe for any thread. */
final class Progress implements AutoCloseable {
    /** With spaces, since a Windows console may print an escape sequence as text. */
    private static final String ERASE_LINE = "\r" + " ".repeat(32) + "\r";

    private final boolean shown = isTerminal();
    private final int total;
    private int done = -1;

    Progress(int total) {
        this.total = total;
        advance();
    }

    /** Only Linux can tell of standard error alone. System.console() is null as soon as the report is redirected. */
    private static boolean isTerminal() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString().matches("/dev/(pts/|tty).*");
        } catch (IOException e) {
            return hasConsole();
        }
    }

    @SuppressWarnings("SystemConsoleNull")
    private static boolean hasConsole() {
        // Without this, JDK 22 to 24 give a console even to a pipe.
        System.setProperty("jdk.console", "java.base");
        return System.console() != null;
    }

    synchronized void advance() {
        show("\rProbed " + ++done + " of " + total);
    }

    @Override
    public void close() {
        show(ERASE_LINE);
    }

    private void show(String text) {
        if (shown) {
            System.err.print(text);
        }
    }
}
