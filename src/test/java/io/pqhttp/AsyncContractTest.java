package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Pending;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.LocalServer;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.logging.Level;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpResponseHandler;
import software.amazon.awssdk.http.async.SimpleSubscriber;

/** What the async client does about handlers and subscribers that are odd, or break. */
class AsyncContractTest extends ClientTest {
    private final CompletableFuture<Throwable> reported = new CompletableFuture<>();

    private CompletableFuture<Void> execute(TestClient client, URI uri, Consumer<Publisher<ByteBuffer>> onStream) {
        return client.async()
                .execute(AsyncExecuteRequest.builder()
                        .request(TestClient.request(SdkHttpMethod.GET, uri).build())
                        .responseHandler(new SdkAsyncHttpResponseHandler() {
                            @Override
                            public void onHeaders(SdkHttpResponse headers) {}

                            @Override
                            public void onStream(Publisher<ByteBuffer> stream) {
                                onStream.accept(stream);
                            }

                            @Override
                            public void onError(Throwable error) {
                                reported.complete(error);
                            }
                        })
                        .build());
    }

    @ParameterizedTest
    @CsvSource({"ASYNC,2", "ASYNC,50000000", "HTTP2,2", "HTTP2,50000000"})
    void bodyThatIsNeverSubscribedToFailsAndFreesItsSlot(Flavor flavor, int size) throws Exception {
        LocalServer server =
                server(flavor, call -> call.reply(200, new byte[call.target().equals("/big") ? size : 1]));
        TestClient client = client(flavor, b -> b.maxConcurrency(1).readTimeout(PATIENT));

        assertThatThrownBy(execute(client, server.uri().resolve("/big"), stream -> {})::join)
                .hasMessageContaining("Nothing subscribed");
        assertThat(reported.get()).isInstanceOf(IOException.class);
        assertThat(client.get(server.uri()).bytes()).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource(
            value = Flavor.class,
            names = {"ASYNC", "HTTP2"})
    void lateSubscriberWithTheSdksDemandGetsEverything(Flavor flavor) throws Exception {
        byte[] bytes = Body.random(3_000_000);
        LocalServer server = server(flavor, call -> call.reply(200, bytes));
        CompletableFuture<Publisher<ByteBuffer>> stream = new CompletableFuture<>();
        CompletableFuture<Void> done = execute(client(flavor), server.uri(), stream::complete);

        List<ByteBuffer> kept = new ArrayList<>();
        stream.get().subscribe(new Keeper(kept));
        done.join();
        ByteBuffer all = ByteBuffer.allocate(bytes.length);
        kept.forEach(all::put);
        assertThat(all.array()).isEqualTo(bytes);
    }

    @ParameterizedTest
    @EnumSource(
            value = Flavor.class,
            names = {"ASYNC", "HTTP2"})
    void callbackThatThrowsFailsItsOwnRequestOnly(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, call -> call.reply(200, new byte[3_000_000]));
        TestClient client = client(flavor, b -> b.maxConcurrency(1));
        Error bug = new AssertionError("bug");
        Consumer<Object> broken = ignored -> {
            throw bug;
        };

        assertThatThrownBy(execute(client, server.uri(), broken::accept)::join)
                .cause()
                .isSameAs(bug);
        assertThatThrownBy(execute(
                        client, server.uri(), stream -> stream.subscribe(new SimpleSubscriber(broken::accept)))::join)
                .cause()
                .isSameAs(bug);
        assertThat(reported.get()).isSameAs(bug);
        assertThat(client.get(server.uri()).bytes()).hasSize(3_000_000);
    }

    @ParameterizedTest
    @EnumSource(
            value = Flavor.class,
            names = {"ASYNC", "HTTP2"})
    void closeFromACallbackSettlesEveryFuture(Flavor flavor) throws Exception {
        LocalServer silent = server(flavor, Call::awaitCancel);
        LocalServer server = server(flavor, ClientTest::ok);
        TestClient client = client(flavor, b -> b.numEventLoopThreads(2));
        Pending other = client.get(silent.uri());

        assertThatThrownBy(execute(client, server.uri(), stream -> client.closeClient())::join)
                .hasMessageContaining("closed");
        assertThatThrownBy(other::head).hasMessage("The client is closed");
    }

    @Test
    void callbacksRunOnADaemonLoopWithTheBuildersClassLoader() throws Exception {
        ClassLoader builders = new ClassLoader(getClass().getClassLoader()) {};
        ClassLoader usual = Thread.currentThread().getContextClassLoader();
        LocalServer server = server(Flavor.ASYNC, ClientTest::ok);
        Thread.currentThread().setContextClassLoader(builders);
        TestClient client = client(Flavor.ASYNC);
        Thread.currentThread().setContextClassLoader(usual);

        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        for (int i = 0; i < 200; i++) {
            execute(client, server.uri(), stream -> {
                        threads.add(Thread.currentThread());
                        stream.subscribe(new SimpleSubscriber(ignored -> {}));
                    })
                    .join();
        }
        assertThat(threads).singleElement().satisfies(thread -> {
            assertThat(thread.getName()).contains("-loop-");
            assertThat(thread.isDaemon()).isTrue();
            assertThat(thread.getContextClassLoader()).isSameAs(builders);
        });
    }

    @Test
    void listenerThatThrowsIsLoggedAndChangesNothing() throws Exception {
        LocalServer server = server(Flavor.ASYNC, ClientTest::ok);
        TestClient client = client(
                Flavor.ASYNC,
                b -> b.connectionListener(info -> {
                    throw new IllegalStateException("bug");
                }));

        assertThat(client.get(server.uri()).text()).isEqualTo("ok");
        assertThat(logs.at(Level.SEVERE)).singleElement().asString().contains("ConnectionListener", "bug");
        logs.clear();
    }

    /** Asks as the SDK's core does, and looks at no buffer until the end. */
    private static final class Keeper implements Subscriber<ByteBuffer> {
        private final List<ByteBuffer> kept;
        private Subscription subscription;

        Keeper(List<ByteBuffer> kept) {
            this.kept = kept;
        }

        @Override
        public void onSubscribe(Subscription offered) {
            subscription = offered;
            offered.request(Long.MAX_VALUE);
        }

        @Override
        public void onNext(ByteBuffer buffer) {
            kept.add(buffer);
            subscription.request(1);
        }

        @Override
        public void onError(Throwable failure) {}

        @Override
        public void onComplete() {}
    }
}
