package io.pqhttp.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A count on standard error, if that is a terminal. Safe for any thread. */
final class Progress implements AutoCloseable {
    private static final String ERASE_LINE = "\r\033[K";

    private final boolean shown = isTerminal();
    private final int total;
    private int done = -1;

    Progress(int total) {
        this.total = total;
        advance();
    }

    /** Not System.console(), which is null as soon as the report is redirected. */
    private static boolean isTerminal() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString().matches("/dev/(pts/|tty).*");
        } catch (IOException e) {
            return false;
        }
    }

    synchronized void advance() {
        show(ERASE_LINE + "Probed " + ++done + " of " + total);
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
