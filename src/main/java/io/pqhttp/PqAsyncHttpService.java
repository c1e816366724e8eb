package io.pqhttp;

import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpService;

/**
 * Lets the SDK find the async client. It ranks last on the class path, so choose it with
 * {@code -Dsoftware.amazon.awssdk.http.async.service.impl=io.pqhttp.PqAsyncHttpService}.
 */
public final class PqAsyncHttpService implements SdkAsyncHttpService {
    /** Loads no native code, since the SDK makes one of every provider. */
    public PqAsyncHttpService() {}

    @Override
    public SdkAsyncHttpClient.Builder<?> createAsyncHttpClientFactory() {
        return PqAsyncHttpClient.builder();
    }
}
