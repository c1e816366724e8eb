package io.pqhttp.jmh.ssh;

import io.pqhttp.jmh.shared.Child;
import io.pqhttp.jmh.shared.Lab;
import io.pqhttp.jmh.shared.Row;
import io.pqhttp.jmh.shared.Sample;
import io.pqhttp.jmh.shared.Site;
import io.pqhttp.jmh.shared.Trial;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Once in some thousands of connections, MINA's server stops accepting. That turn is then run again on a new one. */
final class MinaSite {
    private static final int MAX_RESTARTS = 20;

    private final Callable<Site> start;
    private @Nullable Site site;
    private int restarts;

    MinaSite(Callable<Site> start) {
        this.start = start;
    }

    Sample turn(Child client, Trial trial, long millis) throws Exception {
        while (true) {
            site = site != null ? site : start.call();
            Row row = new Row(client, site, trial);
            try {
                row.measure(millis);
                return row.oneConnectionEach();
            } catch (IOException e) {
                // Our client's words for it, and MINA's.
                boolean silent = ("" + e.getMessage()).matches(".*(no answer within|within specified timeout).*");
                if (!silent || ++restarts > MAX_RESTARTS) {
                    throw e;
                }
                Lab.progress("Starting another server: %s", e.getMessage());
                site = null;
            }
        }
    }
}
