package io.pqhttp.compare;

import io.pqhttp.support.Sdk;
import java.net.URI;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.core.client.builder.SdkAsyncClientBuilder;
import software.amazon.awssdk.core.client.builder.SdkSyncClientBuilder;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.PutObjectResponse;
import software.amazon.awssdk.utils.AttributeMap;

/** Points a service client at a local server, and has it build the trial's HTTP client with the service's defaults. */
record ServiceClients(Trial trial, URI endpoint, ClientOverrideConfiguration overrides) {
    /** S3's putObject in the sync or the async client. */
    interface Puts {
        PutObjectResponse put(PutObjectRequest request, byte[] bytes) throws Exception;
    }

    /** Without retries. */
    ServiceClients(Trial trial, URI endpoint) {
        this(
                trial,
                endpoint,
                ClientOverrideConfiguration.builder()
                        .retryStrategy(AwsRetryStrategy.doNotRetry())
                        .build());
    }

    <B extends AwsClientBuilder<B, ?> & SdkSyncClientBuilder<B, ?>> B sync(B builder) {
        return Sdk.local(builder, endpoint).overrideConfiguration(overrides).httpClientBuilder(new Sync(trial));
    }

    <B extends AwsClientBuilder<B, ?> & SdkAsyncClientBuilder<B, ?>> B async(B builder) {
        return Sdk.local(builder, endpoint).overrideConfiguration(overrides).httpClientBuilder(new Async(trial));
    }

    Puts puts() {
        if (trial.client.flavor.isSync()) {
            S3Client s3 = sync(S3Client.builder()).build();
            return (request, bytes) -> s3.putObject(request, RequestBody.fromBytes(bytes));
        }
        S3AsyncClient s3 = async(S3AsyncClient.builder()).build();
        return (request, bytes) ->
                s3.putObject(request, AsyncRequestBody.fromBytes(bytes)).get();
    }

    private record Sync(Trial trial) implements SdkHttpClient.Builder<Sync> {
        @Override
        public SdkHttpClient buildWithDefaults(AttributeMap defaults) {
            return (SdkHttpClient) trial.built(defaults);
        }
    }

    private record Async(Trial trial) implements SdkAsyncHttpClient.Builder<Async> {
        @Override
        public SdkAsyncHttpClient buildWithDefaults(AttributeMap defaults) {
            return (SdkAsyncHttpClient) trial.built(defaults);
        }
    }
}
