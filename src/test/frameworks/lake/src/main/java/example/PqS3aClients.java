package example;

import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqHttpClient;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.s3a.DefaultS3ClientFactory;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3BaseClientBuilder;
import software.amazon.awssdk.services.s3.S3Client;

/** For S3A's {@code fs.s3a.s3.client.factory.impl}. */
public class PqS3aClients extends DefaultS3ClientFactory {
    @Override
    public S3Client createS3Client(URI bucket, S3ClientCreationParameters s3a) throws IOException {
        return configure(S3Client.builder(), s3a)
                .httpClientBuilder(PqHttpClient.builder().maxConcurrency(maxConnections()))
                .build();
    }

    @Override
    public S3AsyncClient createS3AsyncClient(URI bucket, S3ClientCreationParameters s3a) throws IOException {
        return configure(S3AsyncClient.builder(), s3a)
                .httpClientBuilder(PqAsyncHttpClient.builder().maxConcurrency(maxConnections()))
                .multipartEnabled(s3a.isMultipartCopy())
                .multipartConfiguration(parts -> parts.minimumPartSizeInBytes(s3a.getMinimumPartSize())
                        .thresholdInBytes(s3a.getMultiPartThreshold()))
                .build();
    }

    private int maxConnections() {
        return getConf().getInt("fs.s3a.connection.maximum", 500);
    }

    private <B extends S3BaseClientBuilder<B, ?>> B configure(B builder, S3ClientCreationParameters s3a)
            throws IOException {
        for (String setting : new String[] {"fs.s3a.access.grants.enabled", "fs.s3a.http.signer.enabled"}) {
            if (getConf().getBoolean(setting, false)) {
                throw new IllegalArgumentException("PqS3aClients would not sign as " + setting + " asks");
            }
        }
        if (s3a.isMd5HeaderEnabled()) {
            builder.addPlugin(LegacyMd5Plugin.create());
        }
        builder.credentialsProvider(s3a.getCredentialSet());
        builder.region(s3a.getRegion() == null ? null : Region.of(s3a.getRegion()));
        builder.fipsEnabled(s3a.isFipsEnabled());
        builder.endpointOverride(getS3Endpoint(s3a.getEndpoint(), getConf()));
        builder.forcePathStyle(s3a.isPathStyleAccess());
        builder.requestChecksumCalculation(
                s3a.isChecksumCalculationEnabled()
                        ? RequestChecksumCalculation.WHEN_SUPPORTED
                        : RequestChecksumCalculation.WHEN_REQUIRED);
        builder.overrideConfiguration(
                createClientOverrideConfiguration(s3a, getConf()).build());
        return builder;
    }
}
