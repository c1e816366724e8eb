package io.pqhttp.agent.sdk;

import io.pqhttp.PqAsyncHttpClient;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryPolicy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.core.client.config.SdkAdvancedAsyncClientOption;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.identity.spi.IdentityProvider;
import software.amazon.awssdk.metrics.MetricPublisher;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3AsyncClientBuilder;
import software.amazon.awssdk.services.s3.multipart.MultipartConfiguration;
import software.amazon.awssdk.utils.AttributeMap;

/**
 * The S3 CRT client takes no HTTP client, so the SDK's multipart client stands in for it. A setting that older SDKs
 * lack is touched only if it is set.
 */
final class S3CrtSettings {
    private static final int CRT_RETRIES = 5;
    private static final int LEAST_CONNECTIONS = 50;
    private static final double CONNECTIONS_PER_GBPS = 2.5;

    private S3CrtSettings() {}

    static Object build(Object builder) throws ReflectiveOperationException {
        Given given = new Given(builder);
        // These size the CRT's native buffers, and there are none.
        given.passOver("maxNativeMemoryLimitInBytes", "readBufferSizeInBytes");
        AttributeMap.Builder advanced = given.take("advancedOptions", AttributeMap.Builder.class);
        if (advanced != null && !advanced.build().equals(AttributeMap.empty())) {
            throw Given.cannotHonour("advancedOptions");
        }
        URI endpoint = given.take("endpointOverride", URI.class);
        S3AsyncClientBuilder s3 = S3AsyncClient.builder()
                .region(given.take("region", Region.class))
                .endpointOverride(endpoint)
                .accelerate(given.take("accelerate", Boolean.class))
                .forcePathStyle(given.take("forcePathStyle", Boolean.class))
                .crossRegionAccessEnabled(given.take("crossRegionAccessEnabled", Boolean.class))
                .overrideConfiguration(takeOverrides(given))
                .multipartEnabled(true)
                .multipartConfiguration(MultipartConfiguration.builder()
                        .minimumPartSizeInBytes(given.take("minimalPartSizeInBytes", Long.class))
                        .thresholdInBytes(given.take("thresholdInBytes", Long.class))
                        .build());
        takeCredentials(given, s3);
        takeChecksums(given, s3);
        Executor executor = given.take("futureCompletionExecutor", Executor.class);
        if (executor != null) {
            s3.asyncConfiguration(
                    async -> async.advancedOption(SdkAdvancedAsyncClientOption.FUTURE_COMPLETION_EXECUTOR, executor));
        }
        Http http = new Http(given, endpoint);
        given.finish();
        return WholeDownloads.ifNeeded(s3.httpClientBuilder(http).build());
    }

    @SuppressWarnings("unchecked") // The builder's setter takes no other kind.
    private static void takeCredentials(Given given, S3AsyncClientBuilder s3) {
        Object provider = given.take("credentialsProvider", Object.class);
        if (provider instanceof AwsCredentialsProvider credentials) {
            s3.credentialsProvider(credentials);
        } else if (provider != null) {
            s3.credentialsProvider((IdentityProvider<? extends AwsCredentialsIdentity>) provider);
        }
        Boolean noSessions = given.take("disableS3ExpressSessionAuth", Boolean.class);
        if (noSessions != null) {
            s3.disableS3ExpressSessionAuth(noSessions);
        }
    }

    @SuppressWarnings("deprecation") // Older SDKs have only this setting.
    private static void takeChecksums(Given given, S3AsyncClientBuilder s3) {
        Boolean enabled = given.take("checksumValidationEnabled", Boolean.class);
        if (enabled != null) {
            s3.serviceConfiguration(service -> service.checksumValidationEnabled(enabled));
        }
        Object requests = given.take("requestChecksumCalculation", Object.class);
        if (requests != null) {
            s3.requestChecksumCalculation((RequestChecksumCalculation) requests);
        }
        Object responses = given.take("responseChecksumValidation", Object.class);
        if (responses != null) {
            s3.responseChecksumValidation((ResponseChecksumValidation) responses);
        }
    }

    @SuppressWarnings("deprecation") // Older SDKs have no RetryStrategy.
    private static ClientOverrideConfiguration takeOverrides(Given given) throws IllegalAccessException {
        int retries = CRT_RETRIES;
        Given retry = given.takeNested("retryConfiguration");
        if (retry != null) {
            retries = retry.require("numRetries", Integer.class);
            retry.finish();
        }
        ClientOverrideConfiguration.Builder overrides = ClientOverrideConfiguration.builder()
                .retryPolicy(AwsRetryPolicy.defaultRetryPolicy().toBuilder()
                        .numRetries(retries)
                        .build());
        for (Object interceptor : takeList(given, "executionInterceptors")) {
            overrides.addExecutionInterceptor((ExecutionInterceptor) interceptor);
        }
        for (Object publisher : takeList(given, "metricPublishers")) {
            overrides.addMetricPublisher((MetricPublisher) publisher);
        }
        return overrides.build();
    }

    private static List<?> takeList(Given given, String name) {
        List<?> list = given.take(name, List.class);
        return list == null ? List.of() : list;
    }

    /** A builder, so that the S3 client owns the HTTP client and closes it. */
    private static final class Http implements SdkAsyncHttpClient.Builder<Http> {
        private final PqAsyncHttpClient.Builder ours = PqAsyncHttpClient.builder();
        private final AttributeMap.Builder options = AttributeMap.builder();

        Http(Given given, @Nullable URI endpoint) throws ReflectiveOperationException {
            double gbps = Objects.requireNonNullElse(given.take("targetThroughputInGbps", Double.class), 0.0);
            int forTarget = Math.max(LEAST_CONNECTIONS, (int) Math.ceil(gbps * CONNECTIONS_PER_GBPS));
            ours.maxConcurrency(Objects.requireNonNullElse(given.take("maxConcurrency", Integer.class), forTarget));
            // The CRT lets a transfer wait for its turn, however many there are.
            ours.connectionAcquisitionTimeout(HttpSettings.NO_LIMIT);

            Given http = Objects.requireNonNullElse(given.takeNested("httpConfiguration"), new Given(new Object()));
            ours.connectionTimeout(http.take("connectionTimeout", Duration.class));
            ours.proxyConfiguration(ProxySettings.takeS3Crts(http, endpoint));
            CrtSettings.takeHealth(http.takeNested("healthConfiguration"), ours);
            options.put(
                    SdkHttpConfigurationOption.TRUST_ALL_CERTIFICATES,
                    http.take("trustAllCertificatesEnabled", Boolean.class));
            http.finish();
        }

        @Override
        public SdkAsyncHttpClient buildWithDefaults(AttributeMap serviceDefaults) {
            AttributeMap merged = options.build().merge(serviceDefaults);
            CrtSettings.behaveLikeCrt(ours, merged, null);
            return ours.buildWithDefaults(merged);
        }
    }
}
