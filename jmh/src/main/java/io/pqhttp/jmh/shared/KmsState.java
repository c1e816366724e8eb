package io.pqhttp.jmh.shared;

import io.pqhttp.PqAsyncHttpClient;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import software.amazon.awssdk.services.kms.KmsAsyncClient;

/** The real KMS async client, over a pool with the trial's settings. */
@State(Scope.Benchmark)
public class KmsState {
    private @Nullable PqAsyncHttpClient http;
    private @Nullable KmsAsyncClient kms;

    @Setup
    public void open() {
        Trial trial = Trial.current();
        http = TrialProcess.configure(PqAsyncHttpClient.builder())
                .maxConcurrency((int) trial.number("maxConcurrency", Bursts.THREADS))
                .minConnections((int) trial.number("minConnections", 0))
                .connectionMaxIdleTime(Duration.ofMillis(trial.number("idleMillis", 60_000)))
                .build();
        kms = TrialProcess.kms(http);
    }

    public void warmUp(int connections) {
        Objects.requireNonNull(http).warmUp(Trial.current().uri(), connections).join();
    }

    /** ListKeys, which changes nothing in a real account. */
    public CompletableFuture<?> call(boolean thenClose) {
        return Objects.requireNonNull(kms).listKeys(request -> {
            request.limit(1);
            if (thenClose) {
                request.overrideConfiguration(c -> c.putHeader("Connection", "close"));
            }
        });
    }

    @TearDown
    public void close() {
        Objects.requireNonNull(kms).close();
        Objects.requireNonNull(http).close();
    }
}
