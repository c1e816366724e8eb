package io.pqhttp;

import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpService;

/**
 * Lets the SDK find the sync client. It ranks last on the class path, so choose it with
 * {@code -Dsoftware.amazon.awssdk.http.service.impl=io.pqhttp.PqHttpService}.
 */
public final class PqHttpService implements SdkHttpService {
    /** Loads no native code, since the SDK makes one of every provider. */
    public PqHttpService() {}

    @Override
    public SdkHttpClient.Builder<?> createHttpClientBuilder() {
        return PqHttpClient.builder();
    }
}
