package io.pqhttp.jmh;

import io.pqhttp.KeyExchange;
import io.pqhttp.PqHttpClient;
import io.pqhttp.TlsInfo;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;
import software.amazon.awssdk.http.SdkHttpMethod;

/**
 * A full handshake and one small request, under JMH. It runs unforked in a process of its own, since the choice of KEM
 * code is a process's, and so the Java around the handshake stays compiled from one key exchange to the next.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class Handshake {
    /** Of the last iteration: client and server CPU in milliseconds, and bytes each way. */
    private static volatile String costs = "";

    @Param("X25519_MLKEM768")
    public KeyExchange keyExchange = KeyExchange.X25519_MLKEM768;

    @Param("0")
    public int port;

    private @Nullable Caller caller;
    private @Nullable Request request;
    private volatile @Nullable TlsInfo last;
    private long cpuBefore;
    private long serverNanos;
    private int count;

    /** Answers each line "KEY_EXCHANGE port milliseconds" with the costs, the median and the 95th percentile. */
    public static void main(String[] arguments) throws IOException, RunnerException {
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            String[] words = line.split(" ");
            long millis = Long.parseLong(words[2]);
            RunResult result = new Runner(new OptionsBuilder()
                            .include(Handshake.class.getName())
                            .param("keyExchange", words[0])
                            .param("port", words[1])
                            .forks(0)
                            .warmupIterations(1)
                            .warmupTime(TimeValue.milliseconds(millis / 4))
                            .measurementIterations(1)
                            .measurementTime(TimeValue.milliseconds(millis))
                            .shouldFailOnError(true)
                            .verbosity(VerboseMode.SILENT)
                            .build())
                    .runSingle();
            Statistics time = result.getPrimaryResult().getStatistics();
            System.out.println(costs + " " + time.getPercentile(50) + " " + time.getPercentile(95));
        }
    }

    @Setup(Level.Trial)
    public void open() {
        request = Request.of(SdkHttpMethod.GET, URI.create("https://127.0.0.1:" + port), 0, -1);
        caller = new SyncCaller(PqHttpClient.builder()
                .keyExchange(keyExchange)
                .sessionResumptionEnabled(false)
                .trustedCertificates(Path.of(System.getProperty("root")))
                .connectionListener(info -> last = info)
                .build());
    }

    @Setup(Level.Iteration)
    public void begin() {
        count = 0;
        serverNanos = 0;
        cpuBefore = Usage.cpuNanos();
    }

    @Benchmark
    public void connectAndAsk() {
        StringBuilder reply = new StringBuilder();
        Objects.requireNonNull(caller)
                .send(Objects.requireNonNull(request), piece -> reply.append(StandardCharsets.UTF_8.decode(piece)))
                .join();
        serverNanos += Long.parseLong(reply.toString());
        count++;
    }

    @TearDown(Level.Iteration)
    public void end() {
        TlsInfo info = Objects.requireNonNull(last);
        costs = (Usage.cpuNanos() - cpuBefore) / 1e6 / count + " " + serverNanos / 1e6 / count + " " + info.bytesSent()
                + " " + info.bytesReceived();
    }

    @TearDown(Level.Trial)
    public void close() {
        Objects.requireNonNull(caller).close();
    }
}
