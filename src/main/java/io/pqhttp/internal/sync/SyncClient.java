package io.pqhttp.internal.sync;

import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.client.Client;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.policy.Traffic;
import io.pqhttp.internal.settings.Settings;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.util.concurrent.ExecutionException;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;

/** The sync client, where the native runtime is there. Safe for any thread. */
public final class SyncClient implements SdkHttpClient {
    private final Client client;
    private final boolean expectContinue;

    public SyncClient(Settings settings, boolean expectContinue) {
        client = new Client(settings);
        this.expectContinue = expectContinue;
    }

    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
        return new SyncCall(client, request, expectContinue);
    }

    public void warmUp(URI endpoint, int connections) throws IOException {
        try {
            client.warmUp(Origin.of(endpoint), connections).get();
        } catch (ExecutionException e) {
            throw Failures.toThrow(Failures.causeOf(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The warm-up was interrupted");
        }
    }

    @Override
    public String clientName() {
        return Traffic.OUR_CLIENT;
    }

    @Override
    public void close() {
        client.close();
    }
}
