package io.pqhttp.internal.async;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.exchange.RequestHead;
import io.pqhttp.support.EngineIndependent;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.tck.PublisherVerification;
import org.reactivestreams.tck.SubscriberBlackboxVerification;
import org.reactivestreams.tck.TestEnvironment;
import software.amazon.awssdk.http.SdkHttpFullResponse;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpResponseHandler;

/** The Reactive Streams TCK, whose TestNG methods are run here as JUnit tests. */
@EngineIndependent("The publisher is above the engine")
class ReactiveStreamsTckTest {
    private static final SdkHttpRequest REQUEST = SdkHttpRequest.builder()
            .method(SdkHttpMethod.PUT)
            .uri(URI.create("https://host"))
            .build();

    private final ExecutorService threads = Executors.newCachedThreadPool();

    private static TestEnvironment environment() {
        return new TestEnvironment(2000, 100, 20);
    }

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    /** Left out are the rules that the TCK itself cannot test, and the optional ones on serving several subscribers. */
    private static Stream<DynamicTest> rules(Object verification, Executable setUp) {
        return Stream.of(verification.getClass().getMethods())
                .filter(method -> method.getName().matches("(required|stochastic|optional(?!_spec111))_.*"))
                .sorted(Comparator.comparing(Method::getName))
                .map(method -> DynamicTest.dynamicTest(method.getName(), () -> {
                    setUp.execute();
                    try {
                        method.invoke(verification);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    private static AsyncExchange exchange() {
        SdkAsyncHttpResponseHandler ignoring = new SdkAsyncHttpResponseHandler() {
            @Override
            public void onHeaders(SdkHttpResponse headers) {}

            @Override
            public void onStream(Publisher<ByteBuffer> stream) {}

            @Override
            public void onError(Throwable error) {}
        };
        AsyncExchange.Unread nobody = new AsyncExchange.Unread() {
            @Override
            public void add(AsyncExchange exchange) {}

            @Override
            public void remove(AsyncExchange exchange) {}
        };
        AsyncExchange exchange = new AsyncExchange(
                AsyncExecuteRequest.builder()
                        .request(REQUEST)
                        .responseHandler(ignoring)
                        .build(),
                new RequestHead(REQUEST),
                nobody);
        exchange.onHead(SdkHttpFullResponse.builder().statusCode(200));
        return exchange;
    }

    @TestFactory
    Stream<DynamicTest> responseBodyIsAPublisher() {
        PublisherVerification<ByteBuffer> verification = new PublisherVerification<>(environment()) {
            /** The holder gives one piece whenever the reader waits, as a connection does. */
            @Override
            public Publisher<ByteBuffer> createPublisher(long elements) {
                AsyncExchange exchange = exchange();
                AtomicLong left = new AtomicLong(elements);
                exchange.setHolder(() -> {
                    synchronized (left) {
                        if (exchange.readerState() == Exchange.ReaderState.WAITING && left.getAndDecrement() > 0) {
                            exchange.onData(ByteBuffer.allocate(1));
                        }
                        if (left.get() <= 0) {
                            exchange.onEnd();
                        }
                    }
                    exchange.deliver();
                });
                exchange.deliver();
                return exchange;
            }

            @Override
            public Publisher<ByteBuffer> createFailedPublisher() {
                AsyncExchange exchange = exchange();
                exchange.fail(new IOException("reset"));
                return exchange;
            }
        };
        return rules(verification, verification::setUp);
    }

    @TestFactory
    Stream<DynamicTest> requestBodyIsASubscriber() {
        SubscriberBlackboxVerification<ByteBuffer> verification = new SubscriberBlackboxVerification<>(environment()) {
            /** A connection pulls when it is signalled. */
            @Override
            public Subscriber<ByteBuffer> createSubscriber() {
                AtomicReference<PublisherBody> body = new AtomicReference<>();
                body.set(new PublisherBody(
                        new RequestHead(REQUEST),
                        subscriber -> {},
                        -1,
                        () -> threads.submit(() -> {
                            synchronized (body) {
                                return body.get().fill(Clock.SYSTEM);
                            }
                        })));
                return body.get();
            }

            @Override
            public ByteBuffer createElement(int element) {
                return ByteBuffer.allocate(1);
            }

            @Override
            public ExecutorService publisherExecutorService() {
                return threads;
            }
        };
        return rules(verification, verification::setUp);
    }
}
