package example;

import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqHttpClient;
import java.util.Map;
import org.apache.iceberg.aws.AwsClientProperties;
import org.apache.iceberg.aws.s3.S3FileIOAwsClientFactory;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;

/** For Iceberg's {@code s3.client-factory-impl}. It keeps the catalog's settings, but for {@code http-client.*}. */
public class PqIcebergClients implements S3FileIOAwsClientFactory {
    private static final long serialVersionUID = 1;

    private AwsClientProperties aws = new AwsClientProperties();
    private S3FileIOProperties s3 = new S3FileIOProperties();

    @Override
    public void initialize(Map<String, String> properties) {
        // Iceberg would pass over that factory in silence, and with it the role that it assumes.
        if (properties.containsKey("client.factory")) {
            throw new IllegalArgumentException("PqIcebergClients would not sign as client.factory does: set only one");
        }
        aws = new AwsClientProperties(properties);
        s3 = new S3FileIOProperties(properties);
    }

    @Override
    public S3Client s3() {
        return S3Client.builder()
                .httpClientBuilder(PqHttpClient.builder())
                .applyMutation(aws::applyClientRegionConfiguration)
                .applyMutation(aws::applyLegacyMd5Plugin)
                .applyMutation(s3::applyEndpointConfigurations)
                .applyMutation(s3::applyServiceConfigurations)
                .applyMutation(builder -> s3.applyCredentialConfigurations(aws, builder))
                .applyMutation(s3::applySignerConfiguration)
                .applyMutation(s3::applyS3AccessGrantsConfigurations)
                .applyMutation(s3::applyUserAgentConfigurations)
                .applyMutation(s3::applyRetryConfigurations)
                .build();
    }

    @Override
    public S3AsyncClient s3Async() {
        return S3AsyncClient.builder()
                .httpClientBuilder(PqAsyncHttpClient.builder())
                .applyMutation(aws::applyClientRegionConfiguration)
                .applyMutation(aws::applyLegacyMd5Plugin)
                .applyMutation(s3::applyEndpointConfigurations)
                .applyMutation(builder -> s3.applyCredentialConfigurations(aws, builder))
                .build();
    }
}
