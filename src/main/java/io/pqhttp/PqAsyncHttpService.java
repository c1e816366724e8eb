package io.pqhttp;

import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpService;

/**
 * Gives the async client to each SDK client that names none, once it is chosen with
 * {@code -Dsoftware.amazon.awssdk.http.async.service.impl=io.pqhttp.PqAsyncHttpService}.
 *
 * <p>The jar has no {@code META-INF/services} entry for it, since an SDK before 2.22 fails when it finds two providers.
 */
public final class PqAsyncHttpService implements SdkAsyncHttpService {
    /** Loads no native code, since on the module path the SDK makes one of every provider. */
    public PqAsyncHttpService() {}

    @Override
    public SdkAsyncHttpClient.Builder<?> createAsyncHttpClientFactory() {
        return PqAsyncHttpClient.builder();
    }
}
