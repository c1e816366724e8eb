package example;

import io.awspring.cloud.s3.S3Template;
import java.io.ByteArrayInputStream;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.transfer.s3.S3TransferManager;

/** Writes an object from a Spring Boot fat jar that has the CRT on its class path. */
@SpringBootApplication
public class Application {
    private static final PutObjectRequest PUT =
            PutObjectRequest.builder().bucket("bucket").key("key").build();

    public static void main(String[] arguments) {
        Ways.run(arguments, Application::write);
    }

    private static void write(String way, String url) {
        System.setProperty("aws.endpointUrl", url);
        switch (way) {
            case "template" -> template(url);
            case "transfer" -> transfer(S3TransferManager.create());
            case "netty" ->
                put(S3AsyncClient.builder()
                        .httpClientBuilder(NettyNioAsyncHttpClient.builder())
                        .build());
            case "default-async" -> put(S3AsyncClient.create());
            case "default-sync" -> {
                try (S3Client s3 = S3Client.create()) {
                    s3.putObject(PUT, RequestBody.fromBytes(Ways.CONTENT));
                }
            }
            default -> throw new IllegalArgumentException(way);
        }
    }

    private static void template(String url) {
        try (ConfigurableApplicationContext context =
                new SpringApplicationBuilder(Application.class).run("--spring.cloud.aws.endpoint=" + url)) {
            context.getBean(S3Template.class).upload("bucket", "key", new ByteArrayInputStream(Ways.CONTENT));
        }
    }

    private static void transfer(S3TransferManager manager) {
        try (manager) {
            manager.upload(upload -> upload.putObjectRequest(PUT).requestBody(AsyncRequestBody.fromBytes(Ways.CONTENT)))
                    .completionFuture()
                    .join();
        }
    }

    private static void put(S3AsyncClient s3) {
        try (s3) {
            s3.putObject(PUT, AsyncRequestBody.fromBytes(Ways.CONTENT)).join();
        }
    }
}
