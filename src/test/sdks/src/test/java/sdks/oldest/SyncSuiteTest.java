package sdks.oldest;

import static software.amazon.awssdk.http.SdkHttpConfigurationOption.TRUST_ALL_CERTIFICATES;

import io.pqhttp.PqHttpClient;
import org.junit.Ignore;
import org.junit.Test;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpClientTestSuite;
import software.amazon.awssdk.utils.AttributeMap;

/** The SDK's own cases for a sync client. Each calls a server that it starts, as localhost. */
public class SyncSuiteTest extends SdkHttpClientTestSuite {
    @Override
    protected SdkHttpClient createSdkHttpClient(SdkHttpClientOptions options) {
        return PqHttpClient.builder()
                .tlsTrustManagersProvider(options.tlsTrustManagersProvider())
                .buildWithDefaults(AttributeMap.builder()
                        .put(TRUST_ALL_CERTIFICATES, options.trustAll())
                        .build());
    }

    @Test
    @Ignore("Today's Apache client fails it too: the SDK now keeps a connection after a 5xx")
    @Override
    public void connectionsAreNotReusedOn5xxErrors() {}
}
