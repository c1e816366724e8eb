package io.pqhttp.jmh.shared;

import io.pqhttp.Http3Mode;
import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqHttpClient;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

/** A new connection and one GET, on the calling thread or, for HTTP/3, with the async client. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SampleTime)
public class Connections {
    private @Nullable Caller caller;
    private @Nullable Request request;

    @Setup
    public void open() {
        Trial trial = Trial.current();
        SdkHttpRequest head = SdkHttpRequest.builder()
                .method(SdkHttpMethod.GET)
                .uri(trial.uri())
                .putHeader("Connection", "close")
                .build();
        request = new Request(head, new byte[0], 0, trial.has("real") ? Request.ANY_REPLY : 1);
        // HTTP/3 has no Connection: close.
        caller = trial.has("http3")
                ? new AsyncCaller(TrialProcess.configure(PqAsyncHttpClient.builder())
                        .http3(Http3Mode.REQUIRED)
                        // With the window set, a distance adds no wide connection to the handshakes that are counted.
                        .readBufferSizeInBytes(1L << 20)
                        .connectionTimeToLive(Duration.ofNanos(1))
                        .build())
                : new SyncCaller(TrialProcess.configure(PqHttpClient.builder()).build());
        TrialProcess.markCpu();
    }

    @Benchmark
    public void connectAndAsk() {
        Objects.requireNonNull(caller).send(Objects.requireNonNull(request)).join();
    }

    @TearDown
    public void close() {
        TrialProcess.markCpu();
        Objects.requireNonNull(caller).close();
    }
}
