package io.pqhttp.support;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Executor;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpFullResponse;
import software.amazon.awssdk.http.SdkHttpRequest;

/** A sync request, called on a thread of its own. */
final class SyncPending extends Pending {
    private ExecutableHttpRequest prepared;
    private volatile InputStream stream = InputStream.nullInputStream();

    SyncPending(SdkHttpClient client, SdkHttpRequest request, Body body, Executor threads) {
        HttpExecuteRequest.Builder builder =
                HttpExecuteRequest.builder().request(request).metricCollector(collector);
        if (body.length() != 0 || request.firstMatchingHeader("Content-Length").isPresent()) {
            builder.contentStreamProvider(body.source()::get);
        }
        if (body.length() > 0 && request.firstMatchingHeader("Content-Length").isEmpty()) {
            builder.request(request.toBuilder()
                    .putHeader("Content-Length", "" + body.length())
                    .build());
        }
        try {
            prepared = client.prepareRequest(builder.build());
            threads.execute(this::call);
        } catch (IllegalArgumentException e) {
            head.completeExceptionally(e);
        }
    }

    private void call() {
        try {
            HttpExecuteResponse response = prepared.call();
            response.responseBody().ifPresent(body -> stream = body);
            head.complete((SdkHttpFullResponse) response.httpResponse());
        } catch (IOException | RuntimeException e) {
            head.completeExceptionally(e);
        }
    }

    @Override
    public void cancel() {
        prepared.abort();
    }

    @Override
    protected InputStream stream() {
        return stream;
    }
}
