package io.pqhttp.jmh.report;

import io.pqhttp.jmh.shared.Lab;
import io.pqhttp.jmh.shared.Table;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Pipes a made-up day of a fleet into the command line's {@code report}, and takes that process's CPU time and heap.
 * Every process is busy all day, so it writes a line of calls every 3 seconds, and its own line every 10 minutes.
 */
public final class ReportBenchmark {
    private static final int APPLICATIONS = 100;
    private static final List<String> SERVICES = List.of("kms", "s3", "dynamodb", "sqs");
    private static final int WRITES_IN_A_DAY = 24 * 60 * 20;
    private static final int WRITES_PER_PROCESS_LINE = 10 * 20;
    private static final int CALLS_PER_LINE = 7;
    private static final Instant START = Instant.parse("2026-01-05T00:00:00.123Z");

    private final Lab lab;
    private long lines;
    private long bytes;

    public ReportBenchmark(Lab lab) {
        this.lab = lab;
    }

    public void run() throws IOException, InterruptedException {
        Table table = new Table("Processes", "Kinds of call", "Lines", "MB read", "CPU s", "Most heap after a GC, MiB");
        for (int processes : List.of(100, 1000)) {
            Lab.progress("%d processes", processes);
            measure(processes, lab.quick() ? 20 : WRITES_IN_A_DAY, table);
        }
        System.out.println("\nreport: " + Lab.machine() + ", -Xmx32m");
        table.publish(lab, "report");
    }

    private void measure(int processes, int writes, Table table) throws IOException, InterruptedException {
        Path page = lab.result("report-" + processes + ".html");
        Path gcLog = lab.result("report-gc.log");
        double before = childrenCpuSeconds();
        Process report = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-Xmx32m",
                        "-XX:+UseSerialGC",
                        "-Xlog:gc:file=\"" + gcLog + "\"::filecount=0",
                        "-jar",
                        lab.libraryTarget().resolve("pqhttp-cli.jar").toString(),
                        "report",
                        "--format=html",
                        "-")
                .redirectOutput(page.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        lab.closing(report::destroy);
        try (OutputStream in = new BufferedOutputStream(report.getOutputStream(), 1 << 16)) {
            writeFleet(in, processes, writes);
        }
        String calls = Table.count((double) processes * writes * CALLS_PER_LINE);
        if (report.waitFor() != 0 || !Files.readString(page).contains(" of " + calls + " calls")) {
            throw new IOException("report failed, or its page does not count " + calls + " calls");
        }
        int heap = Pattern.compile("->(\\d+)M")
                .matcher(Files.readString(gcLog))
                .results()
                .mapToInt(after -> Integer.parseInt(after.group(1)))
                .max()
                .orElseThrow();
        table.add(
                Table.count(processes),
                Table.count(APPLICATIONS * SERVICES.size()),
                Table.count((double) lines),
                Table.count(bytes / 1e6),
                Table.number(childrenCpuSeconds() - before),
                "" + heap);
    }

    private void writeFleet(OutputStream out, int processes, int writes) throws IOException {
        lines = 0;
        bytes = 0;
        byte[][][] kinds = new byte[processes][SERVICES.size()][];
        for (int process = 0; process < processes; process++) {
            for (int service = 0; service < SERVICES.size(); service++) {
                kinds[process][service] = ascii(
                        "{'version':1,'origin':'https://%1$s.us-east-1.amazonaws.com','client':'PqHttp','engine':'native',"
                                + "'protocol':'TLSv1.3','keyExchange':'X25519MLKEM768','outcome':'post-quantum',"
                                + "'service':'%1$s','cipher':'TLS_AES_128_GCM_SHA256','certificateSignature':'SHA256withRSA',"
                                + "'application':'application-%2$d','process':'%3$016x',",
                        SERVICES.get(service), process % APPLICATIONS, process);
            }
        }
        for (int write = 0; write < writes; write++) {
            Instant now = START.plusSeconds(3L * write);
            byte[] count = ascii("'calls':%d,'first':'%s','last':'%s'}\n", CALLS_PER_LINE, now, now.plusSeconds(2));
            for (int process = 0; process < processes; process++) {
                if (write % WRITES_PER_PROCESS_LINE == 0) {
                    writeLine(out, processLine(process, now));
                }
                writeLine(out, kinds[process][write % SERVICES.size()], count);
            }
        }
    }

    private static byte[] processLine(int process, Instant now) {
        return ascii(
                "{'version':2,'process':'%1$016x','watching':'agent','requirePostQuantum':'true',"
                        + "'application':'application-%2$d','host':'host-%1$d','jdk':'17.0.15','pqhttp':'1.0.0',"
                        + "'started':'%3$s','running':'%4$s'}\n",
                process, process % APPLICATIONS, START, now);
    }

    private void writeLine(OutputStream out, byte[]... parts) throws IOException {
        lines++;
        for (byte[] part : parts) {
            out.write(part);
            bytes += part.length;
        }
    }

    private static byte[] ascii(String format, Object... values) {
        return String.format(Locale.ROOT, format, values).replace('\'', '"').getBytes(StandardCharsets.US_ASCII);
    }

    /** User and system time of the children that have ended, with their compilers and collectors. See proc(5). */
    private static double childrenCpuSeconds() throws IOException {
        String stat = Files.readString(Path.of("/proc/self/stat"));
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        return (Long.parseLong(fields[13]) + Long.parseLong(fields[14])) / 100.0;
    }
}
