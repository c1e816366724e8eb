package io.pqhttp.jmh.quic;

import io.pqhttp.Http3Mode;
import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.jmh.shared.AsyncCaller;
import io.pqhttp.jmh.shared.Caller;
import io.pqhttp.jmh.shared.Request;
import io.pqhttp.jmh.shared.Trial;
import io.pqhttp.jmh.shared.TrialProcess;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import software.amazon.awssdk.http.Protocol;

/** One large body on a warm connection, in HTTP/2 or HTTP/3. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SampleTime)
public class Transfers {
    private @Nullable Caller caller;
    private @Nullable Request request;

    @Setup
    public void open() {
        Trial trial = Trial.current();
        long size = trial.number("bytes", 1);
        request = trial.has("upload") ? Request.upload(trial.uri(), size, 0) : Request.download(trial.uri(), size);
        caller = new AsyncCaller(TrialProcess.configure(PqAsyncHttpClient.builder())
                .protocol(Protocol.HTTP2)
                .http3(trial.has("http3") ? Http3Mode.REQUIRED : null)
                .build());
        caller.send(Request.download(trial.uri(), 1)).join();
        TrialProcess.markCpu();
    }

    @Benchmark
    public void transfer() {
        Objects.requireNonNull(caller).send(Objects.requireNonNull(request)).join();
    }

    @TearDown
    public void close() {
        TrialProcess.markCpu();
        Objects.requireNonNull(caller).close();
    }
}
