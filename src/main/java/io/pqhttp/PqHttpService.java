package io.pqhttp;

import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpService;

/**
 * Gives the sync client to each SDK client that names none, once it is chosen with
 * {@code -Dsoftware.amazon.awssdk.http.service.impl=io.pqhttp.PqHttpService}.
 *
 * <p>The jar has no {@code META-INF/services} entry for it, since an SDK before 2.22 fails when it finds two providers.
 */
public final class PqHttpService implements SdkHttpService {
    /** Loads no native code, since on the module path the SDK makes one of every provider. */
    public PqHttpService() {}

    @Override
    public SdkHttpClient.Builder<?> createHttpClientBuilder() {
        return PqHttpClient.builder();
    }
}
