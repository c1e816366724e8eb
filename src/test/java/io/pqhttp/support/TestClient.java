package io.pqhttp.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.Http3Mode;
import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqClientBuilder;
import io.pqhttp.PqHttpClient;
import io.pqhttp.TlsInfo;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.SdkHttpFullRequest;
import software.amazon.awssdk.http.SdkHttpMethod;

/** Either client behind one face. It trusts the test root, and records handshakes. */
public final class TestClient implements AutoCloseable {
    /** The default size, but set. In HTTP/3 a busy machine can pass for a distance, which would add a connection. */
    public static final long FIXED_WINDOW = 1 << 20;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<TlsInfo> handshakes = new CopyOnWriteArrayList<>();
    private final Queue<AsyncPending> unchecked = new ConcurrentLinkedQueue<>();
    private final PqAsyncHttpClient async;
    private final PqHttpClient sync;

    public TestClient(Flavor flavor, Consumer<PqClientBuilder<?>> configure) {
        PqClientBuilder<?> builder = flavor.isSync() ? PqHttpClient.builder() : PqAsyncHttpClient.builder();
        builder.trustedCertificates(Pki.ROOT_PEM)
                .connectionListener(handshakes::add)
                .protocol(flavor.isMultiplexed() ? Protocol.HTTP2 : null);
        if (flavor == Flavor.HTTP3) {
            ((PqAsyncHttpClient.Builder) builder).http3(Http3Mode.REQUIRED);
            builder.readBufferSizeInBytes(FIXED_WINDOW);
        }
        configure.accept(builder);
        async = builder instanceof PqAsyncHttpClient.Builder b ? b.build() : null;
        sync = builder instanceof PqHttpClient.Builder b ? b.build() : null;
    }

    public static SdkHttpFullRequest.Builder request(SdkHttpMethod method, URI uri) {
        return SdkHttpFullRequest.builder().method(method).uri(uri);
    }

    public PqAsyncHttpClient async() {
        return async;
    }

    public PqHttpClient sync() {
        return sync;
    }

    public List<TlsInfo> handshakes() {
        return handshakes;
    }

    public Pending get(URI uri) {
        return send(request(SdkHttpMethod.GET, uri), Body.of(""));
    }

    public Pending post(URI uri, Body body) {
        return send(request(SdkHttpMethod.POST, uri), body);
    }

    public Pending send(SdkHttpFullRequest.Builder request, Body body) {
        return sync != null ? new SyncPending(sync, request.build(), body, threads) : sendAsync(request, body, false);
    }

    public Pending sendAsync(SdkHttpFullRequest.Builder request, Body body, boolean fullDuplex) {
        AsyncPending pending = new AsyncPending(async, request.build(), body, fullDuplex, threads);
        unchecked.add(pending);
        return pending;
    }

    public void warmUp(URI uri, int connections) throws IOException {
        try {
            if (sync != null) {
                sync.warmUp(uri, connections);
            } else {
                async.warmUp(uri, connections).join();
            }
        } catch (CompletionException e) {
            throw Pending.rethrow(e.getCause());
        }
    }

    /** Closes the client under test and nothing else. */
    public void closeClient() {
        (sync != null ? sync : async).close();
    }

    /** Also asserts that every async request has ended, with its callbacks in order. */
    @Override
    public void close() {
        closeClient();
        threads.shutdownNow();
        Await.asserted(() -> {
            List<String> violations = unchecked.stream()
                    .map(AsyncPending::violation)
                    .filter(Objects::nonNull)
                    .toList();
            assertThat(violations).isEmpty();
        });
        unchecked.clear();
    }
}
