package io.pqhttp.internal.fake;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.exchange.ExchangeMetrics;
import io.pqhttp.internal.exchange.RequestBody;
import io.pqhttp.internal.exchange.RequestHead;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import software.amazon.awssdk.http.SdkHttpFullResponse;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

/** An exchange that records how it ended, and whose body the test feeds. */
public final class FakeExchange extends Exchange {
    public final List<Object> endings = new ArrayList<>();
    public ReaderState reader = ReaderState.WAITING;
    /** Thrown when the response's head is stored. */
    public Error headFailure;

    private final Queue<String> source = new ArrayDeque<>();
    private final RequestBody body;

    FakeExchange(SdkHttpMethod method, String path, int length) {
        super(
                new RequestHead(SdkHttpRequest.builder()
                        .method(method)
                        .uri(URI.create("http://host" + path))
                        .build()),
                ExchangeMetrics.of(null));
        body = new RequestBody(head(), length) {
            private int given;

            @Override
            protected ByteBuffer pull() {
                String next = source.poll();
                if (next == null) {
                    return given == length ? END : null;
                }
                given += next.length();
                return StandardCharsets.ISO_8859_1.encode(next);
            }

            @Override
            protected boolean blocks() {
                return false;
            }

            @Override
            public void close() {}
        };
    }

    public void feed(String text) {
        source.add(text);
        signalHolder();
    }

    public boolean hasSucceeded() {
        return endings.equals(List.of("success"));
    }

    /** Asserts that it has ended once, and badly. */
    public Throwable failure() {
        assertThat(endings).singleElement().isInstanceOf(Throwable.class);
        return (Throwable) endings.get(0);
    }

    @Override
    public RequestBody body() {
        return body;
    }

    @Override
    public boolean isFullDuplex() {
        return false;
    }

    @Override
    public ReaderState readerState() {
        return reader;
    }

    @Override
    public long bytesDelivered() {
        return 0;
    }

    @Override
    public void onHead(SdkHttpFullResponse.Builder response) {
        if (headFailure != null) {
            throw headFailure;
        }
    }

    @Override
    public void onData(ByteBuffer data) {}

    @Override
    public void onEnd() {
        endings.add("success");
    }

    @Override
    public void deliver() {}

    @Override
    public void fail(Throwable cause) {
        endings.add(cause);
    }
}
