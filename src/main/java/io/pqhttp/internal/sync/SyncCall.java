package io.pqhttp.internal.sync;

import io.pqhttp.internal.client.Client;
import io.pqhttp.internal.exchange.RequestHead;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpFullResponse;
import software.amazon.awssdk.http.SdkHttpMethod;

/** A {@link SyncExchange} in the shapes that the SDK takes. {@link #abort} is for any thread, at any time. */
public final class SyncCall implements ExecutableHttpRequest {
    private final Client client;
    private final SyncExchange exchange;
    private final AtomicBoolean called = new AtomicBoolean();

    public SyncCall(Client client, HttpExecuteRequest request, boolean expectContinue) {
        this.client = client;
        RequestHead head = new RequestHead(request.httpRequest());
        boolean hasBody = request.contentStreamProvider().isPresent() && head.statedLength() != 0;
        if (expectContinue && head.method() == SdkHttpMethod.PUT && hasBody) {
            head.expectContinue();
        }
        exchange = new SyncExchange(request, head);
    }

    @Override
    public HttpExecuteResponse call() throws IOException {
        if (!called.compareAndSet(false, true)) {
            throw new IllegalStateException("A prepared request can be called only once");
        }
        try {
            return toResponse(exchange.call(client));
        } catch (RuntimeException | Error e) {
            // Nobody has a body to close, so this is what gives the connection back.
            exchange.cancel(e);
            throw e;
        }
    }

    private HttpExecuteResponse toResponse(SdkHttpFullResponse.Builder response) {
        HttpExecuteResponse.Builder result = HttpExecuteResponse.builder();
        if (exchange.head().method() != SdkHttpMethod.HEAD) {
            AbortableInputStream body = AbortableInputStream.create(new Body(), this);
            response.content(body);
            result.responseBody(body);
        }
        return result.response(response.build()).build();
    }

    @Override
    public void abort() {
        exchange.cancel("The request was aborted");
    }

    private final class Body extends InputStream {
        private volatile boolean closed;

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            Objects.checkFromIndexSize(offset, length, target.length);
            if (closed) {
                throw new IOException("The response body is closed");
            }
            return length == 0 ? 0 : exchange.read(target, offset, length);
        }

        @Override
        public int available() {
            return closed ? 0 : exchange.available();
        }

        @Override
        public void close() {
            if (!closed) {
                closed = true;
                exchange.close();
            }
        }
    }
}
