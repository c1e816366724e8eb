package io.pqhttp.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.KeyExchange;
import io.pqhttp.PqClientBuilder;
import io.pqhttp.PqRuntime;
import io.pqhttp.internal.engine.Feature;
import io.pqhttp.internal.engine.jni.NativeEngine;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.GoServer;
import io.pqhttp.testing.Http2Peer;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import io.pqhttp.testing.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** Closes what a test opened, and then asserts that native bytes, descriptors and threads are as they were. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
public abstract class ClientTest {
    /** For a timeout that a test means to hit. */
    protected static final Duration SHORT = Duration.ofMillis(300);

    /** For a timeout that a test means to outlast while something moves, even on a busy machine. */
    protected static final Duration PATIENT = Duration.ofMillis(1200);

    protected Logs logs;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final Set<Integer> gateways = new HashSet<>();
    private Resources baseline;

    @BeforeAll
    static void takeOneTimeCosts() throws IOException {
        PqRuntime.libraryVersions();
        // LocalServer runs on the native engines, whatever the clients run on.
        new NativeEngine().supports(Feature.LEGACY_KEY_EXCHANGES);
        // s2n-quic keeps a few bytes from its first connection.
        if (hasQuicLibrary()) {
            try (DatagramSocket silent = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
                QuicSessions.start(silent.getLocalPort()).close(0);
            }
        }
        // The JDK keeps a socket from its first use of one.
        SocketChannel.open().close();
    }

    private static boolean hasQuicLibrary() {
        return PqRuntime.class.getResource("/META-INF/native/pqhttp/" + PqRuntime.platform() + "/libpqhttp-quic.so")
                != null;
    }

    public static boolean isPortable() {
        return PqRuntime.engine().equals("portable");
    }

    /** Skips the test in the run with {@code -Dpqhttp.engine=portable}. */
    public static void assumeNative(String feature) {
        Assumptions.assumeFalse(isPortable(), "Needs " + feature + ", which the portable engine lacks");
    }

    /** Skips the test for a key exchange that the FIPS jar leaves out. */
    protected static void assumeSupported(KeyExchange keyExchange) {
        Assumptions.assumeTrue(
                PqRuntime.fipsModule().isEmpty() || keyExchange.isSupported(),
                "Needs " + keyExchange + ", which the FIPS jar lacks");
    }

    /** Skips the test in a build that has no HTTP/3. ArtifactsIT fails if a build lacks it without being told to. */
    public static void assumeHttp3() {
        assumeNative("HTTP/3");
        Assumptions.assumeTrue(hasQuicLibrary(), "Needs HTTP/3, which a build with -DHTTP3=OFF or for musl leaves out");
    }

    @BeforeEach
    void takeBaseline() {
        baseline = Resources.now();
        logs = new Logs();
    }

    @AfterEach
    void assertNothingIsLeft() throws Exception {
        try {
            while (!opened.isEmpty()) {
                opened.pop().close();
            }
        } finally {
            logs.close();
        }
        Await.asserted(() -> {
            Resources now = Resources.now();
            assertThat(now.threads()).isSubsetOf(baseline.threads());
            assertThat(now.nativeBytes()).as("native bytes").isEqualTo(baseline.nativeBytes());
            assertThat(now.descriptors()).as("descriptors").isLessThanOrEqualTo(baseline.descriptors());
        });
        logs.assertNoErrorAndClear();
    }

    protected final synchronized <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }

    protected final void setProperty(String name, Object value) {
        String before = System.setProperty(name, value.toString());
        closing(() -> {
            if (before == null) {
                System.clearProperty(name);
            } else {
                System.setProperty(name, before);
            }
        });
    }

    protected final TestClient client(Flavor flavor) {
        return client(flavor, builder -> {});
    }

    protected final TestClient client(Flavor flavor, Consumer<PqClientBuilder<?>> configure) {
        if (flavor == Flavor.HTTP3) {
            assumeHttp3();
        }
        try {
            return closing(new TestClient(flavor, configure));
        } catch (IllegalArgumentException e) {
            if (e.getMessage().endsWith("the portable engine, which has no legacy key exchange")) {
                assumeNative("the legacy engine");
            }
            throw e;
        }
    }

    protected final LocalServer server(Flavor flavor, Call.Handler handler) {
        return server(flavor, LocalServer.builder(), handler);
    }

    protected final LocalServer server(Flavor flavor, LocalServer.Builder builder, Call.Handler handler) {
        if (flavor.isPlain()) {
            builder.plain();
        }
        LocalServer server = closing(
                flavor.isMultiplexed()
                        ? builder.alpn("h2").start(Http2Peer.script(100, handler))
                        : builder.serve(handler));
        if (flavor == Flavor.HTTP3 && gateways.add(server.port())) {
            gateway(server, Pki.SERVER.chain());
        }
        return server;
    }

    /** Has quic-go take HTTP/3 on the same port, and pass each connection and request on to an HTTP/2 server. */
    protected final GoServer gateway(LocalServer server, List<Cert> chain, String... flags) {
        assumeHttp3();
        Peers.assumeInstalled();
        String[] all = Stream.concat(Stream.of("-gateway=" + server.port()), Stream.of(flags))
                .toArray(String[]::new);
        try {
            return closing(new GoServer(Peers.path("go-server"), chain, all));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    protected final LocalServer rawServer(Flavor flavor, LocalServer.Script script) {
        return closing((flavor.isPlain() ? LocalServer.builder().plain() : LocalServer.builder()).start(script));
    }

    public static void ok(Call call) throws IOException {
        call.reply("ok");
    }

    /** Takes TCP connections and datagrams, and never reads or writes. */
    protected final URI silentServer() throws IOException {
        ServerSocket socket = closing(Ports.listen(0, 1000, InetAddress.getLoopbackAddress()));
        closing(new DatagramSocket(socket.getLocalSocketAddress()));
        return URI.create("https://127.0.0.1:" + socket.getLocalPort());
    }

    public static int freePort() throws IOException {
        try (ServerSocket socket = Ports.listen(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** The same server under a host name, for a client with {@link #loopbackOnly}. */
    protected static URI named(String host, URI uri) {
        return URI.create(uri.getScheme() + "://" + host + ":" + uri.getPort());
    }

    public static InetAddress[] loopbackOnly(String host) {
        return new InetAddress[] {InetAddress.getLoopbackAddress()};
    }
}
