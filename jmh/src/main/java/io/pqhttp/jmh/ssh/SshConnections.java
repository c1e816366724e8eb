package io.pqhttp.jmh.ssh;

import io.pqhttp.jmh.shared.Trial;
import io.pqhttp.sftp.PqSftpClient;
import io.pqhttp.sftp.PqSftpSession;
import io.pqhttp.testing.Cert;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** From nothing to a session that is ready for SFTP: TCP, key exchange, host key, login and channel. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SampleTime)
public class SshConnections {
    private @Nullable PqSftpClient client;
    private @Nullable PqSftpSession session;

    @Setup
    public void open() {
        client = PqSftpClient.builder()
                .keyExchanges(List.of(Trial.current().text("keyExchange")))
                .requirePostQuantum(false)
                .knownHosts(Path.of(Trial.current().text("roots")))
                .password(Cert.PASSWORD)
                .timeout(Duration.ofSeconds(5))
                .build();
    }

    @Benchmark
    public void connect() throws IOException {
        URI uri = Trial.current().uri();
        session = Objects.requireNonNull(client).connect("user", uri.getHost(), uri.getPort());
    }

    @TearDown(Level.Invocation)
    public void disconnect() throws IOException {
        Objects.requireNonNull(session).close();
    }

    @TearDown
    public void close() {
        Objects.requireNonNull(client).close();
    }
}
