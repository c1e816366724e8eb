package io.pqhttp.jmh.footprint;

import io.pqhttp.jmh.shared.Child;
import io.pqhttp.jmh.shared.Lab;
import io.pqhttp.jmh.shared.Table;
import java.io.IOException;
import java.net.URI;
import java.util.List;

/** What our client holds, and how that and its cost grow. Each figure comes from a JVM of its own. */
public final class FootprintBenchmark {
    private final Lab lab;

    public FootprintBenchmark(Lab lab) {
        this.lab = lab;
    }

    private double[] measure(String what, URI server, long size, String... options)
            throws IOException, InterruptedException {
        return measure(FootprintProcess.class, what, server, size, options);
    }

    private double[] measure(Class<?> main, String what, URI server, long size, String... options)
            throws IOException, InterruptedException {
        Lab.progress("Measuring %s", what);
        try (Child child = lab.start(main, List.of(options), what, server.toString(), Long.toString(size))) {
            return Child.numbers(child.answer());
        }
    }

    public void run() throws IOException, InterruptedException {
        URI server = lab.goServer();
        int many = lab.quick() ? 200 : 5000;
        long huge = lab.quick() ? 256L << 20 : 10L << 30;
        Table table = new Table("Measure", "Result");

        // A heap that is all touched from the start keeps the resident size's growth to what is native.
        double[] idle =
                measure("idle", server, many, "-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1");
        table.add(
                "Memory for each of " + many + " idle connections",
                Table.number(idle[0] + idle[1]) + " KiB, of which " + Table.number(idle[1]) + " is heap");
        table.add("CPU of the client's threads over 3 s, with those open", Table.number(idle[2]) + " ms");

        double[] transfer = measure("transfer", server, huge, "-Xmx64m");
        table.add(
                (huge >> 20) + " MiB up to a slow server, then down to a slow reader, in a 64 MiB heap",
                "done, peak resident size " + Table.number(transfer[0] / 1024) + " MiB");

        double[] growth = measure("growth", server, many);
        table.add(
                "CPU for each request with " + many + " connections in use, over that with " + many / 10,
                Table.number(growth[1] / growth[0]) + " (" + Table.number(growth[1]) + " us over "
                        + Table.number(growth[0]) + ")");
        table.add(
                "The same with 50 in use and the rest idle",
                Table.number(growth[3] / growth[2]) + " (" + Table.number(growth[3]) + " us over "
                        + Table.number(growth[2]) + ")");
        addPausedReaders(table, lab.goServer("-http2"), lab.quick() ? 20 : 1000);
        addCallers(table, server, lab.quick() ? 5 : 200);
        System.out.println("\n" + Lab.machine());
        table.publish(lab, "footprint");
    }

    private void addPausedReaders(Table table, URI server, int usual) throws IOException, InterruptedException {
        for (int requests : List.of(usual, 10 * usual)) {
            double[] paused = measure(BoundsProcess.class, "paused", server, requests, "-Xmx256m");
            table.add(
                    requests + " queued HTTP/2 downloads of 1 MB whose readers pause",
                    Table.count(paused[0]) + " fetched, in " + Table.number(paused[1]) + " MiB of heap");
        }
    }

    private void addCallers(Table table, URI server, int usual) throws IOException, InterruptedException {
        for (String engine : List.of("native", "portable")) {
            for (int threads : List.of(usual, 10 * usual)) {
                double[] direct = measure(
                        BoundsProcess.class,
                        "callers",
                        server,
                        threads,
                        "-Dpqhttp.engine=" + (engine.equals("native") ? "auto" : engine),
                        "-XX:+DisableExplicitGC");
                table.add(
                        "Direct memory with " + threads + " sync threads, on the " + engine + " engine",
                        Table.number(direct[0]) + " MiB");
            }
        }
    }
}
