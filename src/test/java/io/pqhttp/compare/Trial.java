package io.pqhttp.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.support.Body;
import io.pqhttp.support.Calls;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.Peers;
import io.pqhttp.support.Pending;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.GoServer;
import io.pqhttp.testing.Http2Peer;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.net.ssl.TrustManager;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.http.SdkHttpFullRequest;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.utils.AttributeMap;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/** One scenario on one client, with the servers and threads that it needs. */
final class Trial {
    static final String FAILS = "Fails";
    static final String HANGS = "Hangs";
    static final String WORKS = "Works";

    /** For a timeout that a scenario means to hit, and that nothing else hits on a busy machine. */
    static final Duration TIMEOUT = Duration.ofSeconds(2);

    private static final Duration WHOLE_TRIAL = Duration.ofSeconds(90);
    private static final Duration HANG = Duration.ofSeconds(10);

    /** Trials share the processors, so by default connecting gets more time than the SDK gives it. */
    static final AttributeMap PATIENCE = AttributeMap.builder()
            .put(SdkHttpConfigurationOption.CONNECTION_TIMEOUT, Duration.ofSeconds(20))
            .put(SdkHttpConfigurationOption.TLS_NEGOTIATION_TIMEOUT, Duration.ofSeconds(20))
            .put(SdkHttpConfigurationOption.CONNECTION_ACQUIRE_TIMEOUT, Duration.ofSeconds(30))
            .build();

    final Client client;
    final Settings settings;
    final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "trial");
        thread.setDaemon(true);
        return thread;
    });

    private final Path directory;
    private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();
    private TrustManager[] trust = JsseServer.trustManagers(Pki.ROOT);
    private AttributeMap defaults = PATIENCE;
    private SdkAutoCloseable built;
    private volatile Throwable lastFailure;

    Trial(Client client, Path directory) {
        this.directory = directory;
        this.client = client;
        settings = client.settings();
    }

    String run(Scenario.Script script) throws Exception {
        try {
            return within(WHOLE_TRIAL, () -> script.run(this));
        } finally {
            threads.shutdownNow();
            if (client.maker == Client.Maker.NETTY) {
                // It takes two seconds, and nothing depends on it.
                new Thread(this::closeClient, "trial-close").start();
            } else {
                closeClient();
            }
            for (AutoCloseable resource : opened) {
                resource.close();
            }
        }
    }

    private synchronized void closeClient() {
        if (built != null) {
            built.close();
            built = null;
        }
    }

    <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }

    /** A name in a directory that is this trial's own. */
    Path file(String name) throws IOException {
        return Files.createDirectories(directory).resolve(name);
    }

    Throwable lastFailure() {
        return lastFailure;
    }

    /** Null leaves the client its own trust. */
    void trust(TrustManager... managers) {
        trust = managers;
    }

    void keepDefaultTimeouts() {
        defaults = AttributeMap.empty();
    }

    /** Builds the client at the first call. */
    synchronized SdkAutoCloseable built(AttributeMap serviceDefaults) {
        if (built == null) {
            built = settings.build(serviceDefaults
                    .merge(defaults)
                    .merge(trust == null ? AttributeMap.empty() : settings.trust(trust)));
        }
        return built;
    }

    SdkAutoCloseable built() {
        return built(AttributeMap.empty());
    }

    LocalServer server(Call.Handler handler) throws IOException {
        return server(LocalServer.builder(), handler);
    }

    /** In the client's protocol. HTTP/3 reaches it through quic-go. */
    LocalServer server(LocalServer.Builder builder, Call.Handler handler) throws IOException {
        if (!client.flavor.isMultiplexed()) {
            return closing(builder.serve(handler));
        }
        LocalServer server = http2Server(builder, Http2Peer.script(100, handler));
        if (client.flavor == Flavor.HTTP3) {
            goServer("-gateway=" + server.port());
        }
        return server;
    }

    LocalServer http2Server(LocalServer.Builder builder, LocalServer.Script script) {
        return closing(builder.alpn("h2").start(script));
    }

    LocalServer rawServer(LocalServer.Script script) {
        return closing(LocalServer.builder().start(script));
    }

    URI goServer(String... flags) throws IOException {
        return URI.create("https://127.0.0.1:"
                + closing(new GoServer(Peers.path("go-server"), flags)).uri().getPort());
    }

    Pending get(URI uri) {
        return send(SdkHttpMethod.GET, uri, Body.of(""));
    }

    /** Adds the fields that the SDK's core would. {@code fields} are names and values in turn. */
    Pending send(SdkHttpMethod method, URI uri, Body body, String... fields) {
        SdkHttpFullRequest.Builder request = TestClient.request(method, uri).putHeader("Host", uri.getAuthority());
        if (body.length() > 0) {
            request.putHeader("Content-Length", Long.toString(body.length()));
        } else if (body.length() < 0 && !client.flavor.isMultiplexed()) {
            request.putHeader("Transfer-Encoding", "chunked");
        }
        for (int i = 0; i < fields.length; i += 2) {
            request.putHeader(fields[i], fields[i + 1]);
        }
        return send(request.build(), body);
    }

    Pending send(SdkHttpRequest request, Body body) {
        return Calls.start(built(), request, body, threads);
    }

    /** {@link #FAILS} if the step throws. */
    String attempt(Callable<String> step) {
        try {
            return step.call();
        } catch (Exception e) {
            lastFailure = e;
            return FAILS;
        }
    }

    /** {@link #WORKS} for a 200 with this body. */
    String expect(String body, Pending call) {
        return attempt(() -> call.head().statusCode() != 200
                ? "Status " + call.head().statusCode()
                : call.text().equals(body) ? WORKS : "Succeeds with the wrong body");
    }

    String works(URI uri) {
        return expect("ok", get(uri));
    }

    /** For a step that the scenario only builds on. */
    void warmUp(URI uri) {
        assertThat(works(uri))
                .as("the first call, whose failure was %s", lastFailure)
                .isEqualTo(WORKS);
    }

    /** Whether the last failure or one of its causes passes the test. */
    boolean failedWith(Predicate<Throwable> test) {
        return Stream.iterate(lastFailure, Objects::nonNull, Throwable::getCause)
                .anyMatch(test);
    }

    String unlessItHangs(Callable<String> step) throws Exception {
        return within(HANG, step);
    }

    private String within(Duration bound, Callable<String> step) throws Exception {
        try {
            return threads.submit(step).get(bound.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            return HANGS;
        }
    }

    /** Makes one GET in a JVM of its own, with the client's defaults. Returns the response's body, or how it failed. */
    String getIn(ChildJvm jvm, URI uri) throws IOException, InterruptedException {
        String printed = jvm.run(ChildGet.class, client, uri);
        lastFailure = new AssertionError(printed);
        return printed.substring(printed.lastIndexOf(ChildGet.MARK) + ChildGet.MARK.length())
                .lines()
                .findFirst()
                .orElseThrow();
    }
}
