package io.pqhttp.sftp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.child.SftpLogin;
import io.pqhttp.support.Body;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.NeedsNativeBuild;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalSftpServer;
import io.pqhttp.testing.Relay;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.sshd.common.channel.RequestHandler;
import org.apache.sshd.core.CoreModuleProperties;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is slow is waited for, and what hangs costs only the call that needed it. */
@NotOnFips("requireFips refuses SFTP")
class SftpWaitsTest extends ClientTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    @TempDir
    Path directory;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private LocalSftpServer server;

    private static PqSftpClient.Builder builder() {
        return PqSftpClient.builder().password(Cert.PASSWORD).timeout(TIMEOUT);
    }

    private static PqSftpClient.Builder trusting() {
        return builder().hostKeyVerifier((session, address, key) -> true);
    }

    private PqSftpSession connect(PqSftpClient client, int port) throws IOException {
        return closing(client.connect("user", "127.0.0.1", port));
    }

    @BeforeEach
    void startServer() throws IOException {
        closing(threads::shutdownNow);
        server = closing(new LocalSftpServer(directory));
        // Loads the classes, which can take longer than TIMEOUT.
        connect(closing(trusting().timeout(null).build()), server.port());
    }

    /** Runs its tasks in order, on a thread that ends when there are none. */
    private static Executor queue() {
        return new ThreadPoolExecutor(0, 1, 100, TimeUnit.MILLISECONDS, new LinkedBlockingQueue<>());
    }

    /** A relay that takes all that it is sent at once, and passes on 100 KB/s each way. */
    private int slowLinkTo(LocalSftpServer to) throws IOException {
        Relay relay = closing(new Relay(URI.create("sftp://127.0.0.1:" + to.port()), number -> {
            Executor up = queue();
            Executor down = queue();
            return (toServer, piece, socket) -> (toServer ? up : down).execute(() -> {
                try {
                    Thread.sleep(piece.length / 100);
                    Relay.FAITHFUL.pass(toServer, piece, socket);
                } catch (IOException | InterruptedException testEnded) {
                    // Nothing is left to pass on.
                }
            });
        }));
        return relay.uri().getPort();
    }

    /** The cases run side by side, since each takes six times the timeout. */
    @Test
    void slowTransferIsNotGivenUpWhateverBecomesOfPings() throws Exception {
        LocalSftpServer deaf = closing(new LocalSftpServer(
                directory,
                it -> it.setGlobalRequestHandlers(
                        List.of((service, request, wantsReply, buffer) -> RequestHandler.Result.Replied))));
        LocalSftpServer rekeying =
                closing(new LocalSftpServer(directory, it -> CoreModuleProperties.REKEY_BYTES_LIMIT.set(it, 100_000L)));
        Path file = Files.write(directory.resolve("file"), Body.random(1_200_000));
        PqSftpClient client = closing(trusting().build());
        PqSftpSession idle = connect(client, deaf.port());
        List<Future<Path>> copies = new ArrayList<>();

        for (LocalSftpServer each : List.of(server, deaf, rekeying)) {
            PqSftpSession up = connect(client, slowLinkTo(each));
            PqSftpSession down = connect(client, slowLinkTo(each));
            copies.add(threads.submit(() -> {
                up.upload(file, "up" + each.port());
                return directory.resolve("up" + each.port());
            }));
            copies.add(threads.submit(() -> {
                down.download("file", directory.resolve("down" + each.port()));
                return directory.resolve("down" + each.port());
            }));
        }
        for (Future<Path> copy : copies) {
            assertThat(copy.get()).hasSameBinaryContentAs(file);
        }
        assertThat(idle.sftp().stat("file").getSize()).isEqualTo(Files.size(file));
    }

    @Test
    void verifierThatHangsCostsOnlyItsOwnCallAndNoneOfMinasThreads() throws Exception {
        Semaphore testEnded = new Semaphore(0);
        closing(testEnded::release);
        AtomicReference<Thread> stuck = new AtomicReference<>();
        PqSftpClient client = closing(builder()
                .hostKeyVerifier((session, address, key) -> {
                    if (stuck.compareAndSet(null, Thread.currentThread())) {
                        testEnded.acquireUninterruptibly();
                    }
                    return true;
                })
                .build());

        assertThatThrownBy(() -> connect(client, server.port()))
                .isInstanceOf(SocketTimeoutException.class)
                .hasMessageContainingAll("hostKeyVerifier", "no answer within 2000 ms");
        assertThat(stuck.get().getName()).isEqualTo("pqhttp-sftp-worker");
        assertThat(server.logins()).isOne();
        assertThat(connect(client, server.port()).postQuantum()).isTrue();
    }

    private Path fifo(String name) throws Exception {
        Path fifo = directory.resolve(name);
        ChildJvm.execute(Map.of(), List.of("mkfifo", fifo.toString()));
        return fifo;
    }

    @Test
    @NeedsNativeBuild("It runs mkfifo")
    void knownHostsThatHangsHoldsABoundedNumberOfThreads() throws Exception {
        Path fifo = fifo("known_hosts");
        PqSftpClient client = closing(builder().knownHosts(fifo).timeout(SHORT).build());
        // Opening it for writing lets the readers go.
        closing(() -> new RandomAccessFile(fifo.toFile(), "rw").close());
        List<Future<?>> stuck = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            stuck.add(threads.submit(() -> connect(client, server.port())));
        }

        for (Future<?> call : stuck) {
            assertThatThrownBy(call::get).hasMessageContaining("Reading knownHosts");
        }
        assertThat(Thread.getAllStackTraces().values())
                .filteredOn(stack -> List.of(stack).toString().contains("KnownHosts"))
                .hasSizeBetween(1, 32);
    }

    @Test
    @NeedsNativeBuild("It runs mkfifo")
    void lookupThatHangsEndsWithinTheTimeout() throws Exception {
        Path key = directory.resolve("key");
        Files.writeString(
                key,
                "-----BEGIN PRIVATE KEY-----\n"
                        + Base64.getMimeEncoder()
                                .encodeToString(
                                        Cert.keys("RSA", 2048).getPrivate().getEncoded())
                        + "\n-----END PRIVATE KEY-----\n");

        assertThat(new ChildJvm()
                        .with("-Djdk.net.hosts.file=" + fifo("hosts"), "-Dhost=sftp.test", "-Dtimeout=PT2S")
                        .run(SftpLogin.class, server.port(), directory.resolve("known_hosts"), key))
                .contains("The lookup for sftp://sftp.test", "no answer within 2000 ms");
    }

    @Test
    void hostThatTheJvmSendsThroughSocksIsNotDialledDirectly() throws Exception {
        PqSftpClient client = closing(trusting().build());
        setProperty("socksProxyHost", "127.0.0.1");
        setProperty("socksProxyPort", freePort());
        // Otherwise the JVM leaves loopback out.
        setProperty("socksNonProxyHosts", "");

        assertThatThrownBy(() -> connect(client, server.port()))
                .hasMessageContainingAll("socksProxyHost", "socksNonProxyHosts");
        assertThat(server.logins()).isOne();
        setProperty("socksNonProxyHosts", "127.0.0.1");
        assertThat(connect(client, server.port()).postQuantum()).isTrue();
    }
}
