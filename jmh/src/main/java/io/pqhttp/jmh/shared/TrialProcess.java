package io.pqhttp.jmh.shared;

import io.pqhttp.KeyExchange;
import io.pqhttp.PqClientBuilder;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsAsyncClientBuilder;

/**
 * The client's process. It runs each {@link Trial} that it is sent under JMH, unforked: the choice of KEM code is a
 * process's, and the Java around a handshake stays compiled while the rows of an experiment take turns.
 */
public final class TrialProcess {
    /** Latencies that JMH cannot time, since they start before the call does. */
    public static final Queue<Double> OWN_MILLIS = new ConcurrentLinkedQueue<>();

    private static final AtomicReference<Tally> SEEN = new AtomicReference<>(Tally.NONE);
    private static final AtomicLong CPU_NANOS = new AtomicLong();

    private TrialProcess() {}

    /** Answers with the client's CPU, its own tally and the latencies, or with "failed" and why. */
    public static void main(String[] arguments) throws IOException {
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            Trial.makeCurrent(line);
            OWN_MILLIS.clear();
            SEEN.set(Tally.NONE);
            CPU_NANOS.set(0);
            try {
                String millis =
                        run(Trial.current()).stream().map(Object::toString).collect(Collectors.joining(" "));
                System.out.println(CPU_NANOS + ";" + SEEN + ";" + millis);
            } catch (RunnerException e) {
                System.out.println("failed: " + innermost(e).toString().replace('\n', ' '));
            }
        }
        System.exit(0);
    }

    /** The deepest cause, but no deeper than the first IOException, since those under it name no host. */
    private static Throwable innermost(Throwable failure) {
        Throwable next = failure.getCause() != null || failure.getSuppressed().length == 0
                ? failure.getCause()
                : failure.getSuppressed()[0];
        return next == null || failure instanceof IOException ? failure : innermost(next);
    }

    private static Collection<Double> run(Trial trial) throws RunnerException {
        RunResult result = new Runner(new OptionsBuilder()
                        .include(Pattern.quote(trial.text("benchmark") + "."))
                        .forks(0)
                        .warmupIterations(0)
                        .measurementIterations((int) trial.number("iterations", 1))
                        .measurementTime(TimeValue.milliseconds(trial.number("millis", 1)))
                        .timeUnit(TimeUnit.MILLISECONDS)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle();
        List<Double> millis = new ArrayList<>();
        for (IterationResult iteration : result.getAggregatedResult().getIterationResults()) {
            for (Result<?> ofThread : iteration.getRawPrimaryResults()) {
                ofThread.getStatistics()
                        .getRawData()
                        .forEachRemaining(bucket -> millis.addAll(
                                Collections.nCopies(bucket.getValue().intValue(), bucket.getKey())));
            }
        }
        return OWN_MILLIS.isEmpty() ? millis : OWN_MILLIS;
    }

    /** Call it before and after the work whose CPU is to be counted. */
    public static void markCpu() {
        CPU_NANOS.set(Usage.cpuNanos() - CPU_NANOS.get());
    }

    /** With what every experiment sets. Resumption is off unless the trial has it. */
    public static <B extends PqClientBuilder<B>> B configure(B builder) {
        Trial trial = Trial.current();
        return builder.keyExchange(KeyExchange.valueOf(trial.text("keyExchange")))
                .sessionResumptionEnabled(trial.has("resume"))
                .trustedCertificates(trial.has("roots") ? Path.of(trial.text("roots")) : null)
                .connectionAcquisitionTimeout(Duration.ofMinutes(5))
                .connectionListener(info -> SEEN.accumulateAndGet(
                        new Tally(1, info.resumed() ? 1 : 0, info.bytesSent(), info.bytesReceived(), Double.NaN),
                        Tally::plus));
    }

    /**
     * It never retries, so that a failure is not timed as a slow success. A real service gets the user's credentials.
     */
    static KmsAsyncClient kms(SdkAsyncHttpClient http) {
        Trial trial = Trial.current();
        KmsAsyncClientBuilder builder = KmsAsyncClient.builder()
                .httpClient(http)
                .endpointOverride(trial.uri())
                .overrideConfiguration(c -> c.retryStrategy(AwsRetryStrategy.doNotRetry()));
        return trial.has("real")
                ? builder.build()
                : builder.region(Region.US_EAST_1)
                        .credentialsProvider(
                                StaticCredentialsProvider.create(AwsBasicCredentials.create("local", "local")))
                        .build();
    }
}
