package io.pqhttp.jmh.footprint;

import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqHttpClient;
import io.pqhttp.jmh.shared.AsyncCaller;
import io.pqhttp.jmh.shared.Caller;
import io.pqhttp.jmh.shared.Load;
import io.pqhttp.jmh.shared.Request;
import io.pqhttp.jmh.shared.SyncCaller;
import io.pqhttp.jmh.shared.Usage;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** Takes one of {@link FootprintBenchmark}'s measurements, and prints its numbers. */
public final class FootprintProcess {
    private static final int STEP = 100;

    private FootprintProcess() {}

    public static void main(String[] arguments) throws Exception {
        URI server = URI.create(arguments[1]);
        long size = Long.parseLong(arguments[2]);
        System.out.println(
                switch (arguments[0]) {
                    case "idle" -> idle(server, (int) size);
                    case "transfer" -> transfer(server, size);
                    default -> growth(server, (int) size);
                });
    }

    /** Opens them a few at a time, so that no handshake times out behind the others. */
    private static PqAsyncHttpClient opened(URI server, int connections) {
        PqAsyncHttpClient client = PqAsyncHttpClient.builder()
                .maxConcurrency(connections)
                .connectionMaxIdleTime(Duration.ZERO)
                .build();
        for (int open = 0; open < connections; open += STEP) {
            client.warmUp(server, Math.min(open + STEP, connections)).join();
        }
        return client;
    }

    private static void use(URI server, PqAsyncHttpClient client, int connections) throws InterruptedException {
        new Load(new AsyncCaller(client), Request.small(server), connections).run(1000);
    }

    /** Native KiB and heap KiB for each connection after use, and then milliseconds of CPU while idle. */
    private static String idle(URI server, int connections) throws IOException, InterruptedException {
        use(server, opened(server, 1), 1);
        long heapBefore = heapAfterCollection();
        long residentBefore = Usage.kibibytes("VmRSS");
        PqAsyncHttpClient client = opened(server, connections);
        use(server, client, connections);
        double heap = (heapAfterCollection() - heapBefore) / 1024.0 / connections;
        double outside = (double) (Usage.kibibytes("VmRSS") - residentBefore) / connections;

        long cpuBefore = clientCpuNanos();
        Thread.sleep(3000);
        String figures = outside + " " + heap + " " + (clientCpuNanos() - cpuBefore) / 1e6;
        client.close();
        return figures;
    }

    static long heapAfterCollection() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private static long clientCpuNanos() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("pqhttp-")
                        && thread.getName().contains("-loop-"))
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
                .sum();
    }

    /** The peak resident size in KiB. */
    private static String transfer(URI server, long size) throws IOException {
        new AsyncCaller(PqAsyncHttpClient.create())
                .send(Request.upload(server, size, 500))
                .join();
        long[] sinceRest = {0};
        new SyncCaller(PqHttpClient.create())
                .send(Request.download(server, size), piece -> {
                    sinceRest[0] += piece.remaining();
                    if (sinceRest[0] >= 1 << 20) {
                        sinceRest[0] = 0;
                        LockSupport.parkNanos(500_000);
                    }
                })
                .join();
        return Long.toString(Usage.kibibytes("VmHWM"));
    }

    /** Microseconds of CPU for each request: few and many connections all in use, then the same with 50 in use. */
    private static String growth(URI server, int many) throws InterruptedException {
        Caller small = new AsyncCaller(opened(server, many / 10));
        Caller large = new AsyncCaller(opened(server, many));
        Request request = Request.small(server);
        int few = Math.min(50, many / 10);
        List<Load> loads = List.of(
                new Load(small, request, many / 10),
                new Load(large, request, many),
                new Load(small, request, few),
                new Load(large, request, few));
        int rounds = Math.max(2, many / 600);
        for (int round = 0; round < rounds; round++) {
            for (Load load : loads) {
                if (round == rounds / 3) {
                    load.reset();
                }
                load.run(600);
            }
        }
        return loads.stream().map(load -> Double.toString(load.cpuMicros())).collect(Collectors.joining(" "));
    }
}
