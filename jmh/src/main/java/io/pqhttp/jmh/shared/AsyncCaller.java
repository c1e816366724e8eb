package io.pqhttp.jmh.shared;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpResponseHandler;
import software.amazon.awssdk.http.async.SdkHttpContentPublisher;

/** Publishes read-only heap buffers and asks for the whole reply, as the SDK's core does. */
public final class AsyncCaller implements Caller {
    private final SdkAsyncHttpClient client;

    public AsyncCaller(SdkAsyncHttpClient client) {
        this.client = client;
    }

    @Override
    public CompletableFuture<?> send(Request request, Consumer<ByteBuffer> reader) {
        Reply reply = new Reply(request, reader);
        client.execute(AsyncExecuteRequest.builder()
                .request(request.head())
                .requestContentPublisher(new Upload(request))
                .responseHandler(reply)
                .build());
        return reply.done;
    }

    @Override
    public void close() {
        client.close();
    }

    private static final class Upload implements SdkHttpContentPublisher, Subscription {
        private final Request request;
        private final AtomicLong demand = new AtomicLong();
        private @Nullable Subscriber<? super ByteBuffer> subscriber;
        private long sent;

        Upload(Request request) {
            this.request = request;
        }

        @Override
        public Optional<Long> contentLength() {
            return Optional.of(request.length());
        }

        @Override
        public void subscribe(Subscriber<? super ByteBuffer> target) {
            subscriber = target;
            target.onSubscribe(this);
        }

        @Override
        public void request(long count) {
            if (demand.getAndAdd(Math.min(count, Integer.MAX_VALUE)) != 0) {
                return;
            }
            for (Subscriber<? super ByteBuffer> target = subscriber; target != null; target = subscriber) {
                int size = (int) Math.min(request.body().length, request.length() - sent);
                sent += size;
                if (size > 0) {
                    target.onNext(ByteBuffer.wrap(request.body(), 0, size).asReadOnlyBuffer());
                }
                if (sent == request.length()) {
                    subscriber = null;
                    target.onComplete();
                } else if (demand.decrementAndGet() == 0) {
                    return;
                }
            }
        }

        @Override
        public void cancel() {
            subscriber = null;
        }
    }

    private static final class Reply implements SdkAsyncHttpResponseHandler, Subscriber<ByteBuffer> {
        private final CompletableFuture<Long> done = new CompletableFuture<>();
        private final Request request;
        private final Consumer<ByteBuffer> reader;
        private int status;
        private long received;

        Reply(Request request, Consumer<ByteBuffer> reader) {
            this.request = request;
            this.reader = reader;
        }

        @Override
        public void onHeaders(SdkHttpResponse headers) {
            status = headers.statusCode();
        }

        @Override
        public void onStream(Publisher<ByteBuffer> stream) {
            stream.subscribe(this);
        }

        @Override
        public void onSubscribe(Subscription subscription) {
            subscription.request(Long.MAX_VALUE);
        }

        @Override
        public void onNext(ByteBuffer piece) {
            received += piece.remaining();
            reader.accept(piece);
        }

        @Override
        public void onError(Throwable failure) {
            done.completeExceptionally(failure);
        }

        @Override
        public void onComplete() {
            try {
                request.check(status, received);
                done.complete(received);
            } catch (IOException e) {
                done.completeExceptionally(e);
            }
        }
    }
}
