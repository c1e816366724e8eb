package io.pqhttp.support;

import java.util.concurrent.Executor;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/** Starts a request on any maker's client. */
public final class Calls {
    private Calls() {}

    public static Pending start(SdkAutoCloseable client, SdkHttpRequest request, Body body, Executor threads) {
        return client instanceof SdkHttpClient sync
                ? new SyncPending(sync, request, body, threads)
                : new AsyncPending((SdkAsyncHttpClient) client, request, body, false, threads);
    }
}
