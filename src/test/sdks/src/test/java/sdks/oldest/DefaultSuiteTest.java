package sdks.oldest;

import io.pqhttp.PqHttpClient;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpClientDefaultTestSuite;

/** The SDK's own cases for a sync client with every default. Each calls a server that it starts, as localhost. */
public class DefaultSuiteTest extends SdkHttpClientDefaultTestSuite {
    @Override
    protected SdkHttpClient createSdkHttpClient() {
        return PqHttpClient.create();
    }
}
