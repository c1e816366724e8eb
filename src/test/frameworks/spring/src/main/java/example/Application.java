package example;

import io.awspring.cloud.s3.S3Template;
import io.pqhttp.PqAsyncHttpClient;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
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
    private static final byte[] CONTENT = "the content".getBytes(StandardCharsets.UTF_8);
    private static final PutObjectRequest PUT =
            PutObjectRequest.builder().bucket("bucket").key("key").build();

    /** Takes a way and a URL in turn, and prints each URL with what came of it. */
    public static void main(String[] arguments) {
        for (int i = 0; i < arguments.length; i += 2) {
            StringBuilder outcome = new StringBuilder();
            try {
                write(arguments[i], arguments[i + 1]);
                outcome.append("written");
            } catch (Exception e) {
                for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                    outcome.append(cause.toString().replace('\n', ' ')).append("; ");
                }
            }
            System.out.println(arguments[i + 1] + " -> " + outcome);
        }
        System.exit(0);
    }

    private static void write(String way, String url) {
        System.setProperty("aws.endpointUrl", url);
        switch (way) {
            case "template" -> template(url, "default");
            case "template-recipe" -> template(url, "pqhttp");
            case "transfer" -> transfer(S3TransferManager.create());
            case "transfer-recipe" -> {
                try (S3AsyncClient s3 = S3AsyncClient.builder()
                        .httpClientBuilder(PqAsyncHttpClient.builder())
                        .multipartEnabled(true)
                        .build()) {
                    transfer(S3TransferManager.builder().s3Client(s3).build());
                }
            }
            case "netty" ->
                put(S3AsyncClient.builder()
                        .httpClientBuilder(NettyNioAsyncHttpClient.builder())
                        .build());
            case "default-async" -> put(S3AsyncClient.create());
            case "default-sync" -> {
                try (S3Client s3 = S3Client.create()) {
                    s3.putObject(PUT, RequestBody.fromBytes(CONTENT));
                }
            }
            default -> throw new IllegalArgumentException(way);
        }
    }

    private static void template(String url, String profile) {
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(Application.class)
                .run("--spring.cloud.aws.endpoint=" + url, "--spring.profiles.active=" + profile)) {
            context.getBean(S3Template.class).upload("bucket", "key", new ByteArrayInputStream(CONTENT));
        }
    }

    private static void transfer(S3TransferManager manager) {
        try (manager) {
            manager.upload(upload -> upload.putObjectRequest(PUT).requestBody(AsyncRequestBody.fromBytes(CONTENT)))
                    .completionFuture()
                    .join();
        }
    }

    private static void put(S3AsyncClient s3) {
        try (s3) {
            s3.putObject(PUT, AsyncRequestBody.fromBytes(CONTENT)).join();
        }
    }
}
