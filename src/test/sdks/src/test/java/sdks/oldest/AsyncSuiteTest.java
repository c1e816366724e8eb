package sdks.oldest;

import static software.amazon.awssdk.http.SdkHttpConfigurationOption.TRUST_ALL_CERTIFICATES;

import io.pqhttp.PqAsyncHttpClient;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.http.SdkAsyncHttpClientH1TestSuite;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.utils.AttributeMap;

/** The SDK's own cases for an async client. Each calls a server that it starts, as localhost or 127.0.0.1. */
class AsyncSuiteTest extends SdkAsyncHttpClientH1TestSuite {
    @Override
    protected SdkAsyncHttpClient setupClient() {
        return PqAsyncHttpClient.builder()
                .buildWithDefaults(
                        AttributeMap.builder().put(TRUST_ALL_CERTIFICATES, true).build());
    }

    @Test
    @Disabled("Today's Netty client fails it too: the SDK now keeps a connection after a 5xx")
    @Override
    public void connectionReceiveServerErrorStatusShouldNotReuseConnection() {}
}
