package example;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.aws.s3.S3FileIO;

/** Writes an object through Iceberg, Hadoop or the JDK's HTTP client. */
public class Lake {
    private static final byte[] CONTENT = "the content".getBytes(StandardCharsets.UTF_8);
    private static final Map<String, String> ROLE = Map.of(
            "client.factory", "org.apache.iceberg.aws.AssumeRoleAwsClientFactory",
            "client.assume-role.arn", "arn:aws:iam::123456789012:role/catalog",
            "client.assume-role.region", "us-east-1");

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

    private static void write(String way, String url) throws IOException, InterruptedException {
        switch (way) {
            case "iceberg" -> iceberg(url, Map.of());
            case "iceberg-recipe" -> iceberg(url, Map.of("s3.client-factory-impl", "example.PqIcebergClients"));
            case "s3a" -> s3a(url, Map.of());
            case "s3a-recipe" -> s3a(url, Map.of("fs.s3a.s3.client.factory.impl", "example.PqS3aClients"));
            case "iceberg-role" -> iceberg(url, ROLE);
            case "iceberg-role-recipe" -> {
                Map<String, String> both = new HashMap<>(ROLE);
                both.put("s3.client-factory-impl", "example.PqIcebergClients");
                iceberg(url, both);
            }
            case "s3a-grants-recipe" ->
                s3a(
                        url,
                        Map.of(
                                "fs.s3a.s3.client.factory.impl",
                                "example.PqS3aClients",
                                "fs.s3a.access.grants.enabled",
                                "true"));
            case "java.net.http" ->
                HttpClient.newHttpClient()
                        .send(
                                HttpRequest.newBuilder(URI.create(url + "/bucket/key"))
                                        .PUT(HttpRequest.BodyPublishers.ofByteArray(CONTENT))
                                        .build(),
                                HttpResponse.BodyHandlers.discarding());
            default -> throw new IllegalArgumentException(way);
        }
    }

    private static void iceberg(String url, Map<String, String> recipe) throws IOException {
        Map<String, String> properties = new HashMap<>(recipe);
        properties.put("s3.endpoint", url);
        properties.put("s3.retry.num-retries", "0");
        try (S3FileIO files = new S3FileIO()) {
            files.initialize(properties);
            try (OutputStream out = files.newOutputFile("s3://bucket/key").createOrOverwrite()) {
                out.write(CONTENT);
            }
        }
    }

    private static void s3a(String url, Map<String, String> recipe) throws IOException {
        Configuration settings = new Configuration();
        recipe.forEach(settings::set);
        settings.set("fs.s3a.endpoint", url);
        settings.set("fs.s3a.endpoint.region", "us-east-1");
        settings.set("fs.s3a.path.style.access", "true");
        settings.set(
                "fs.s3a.aws.credentials.provider",
                "software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider");
        settings.set("fs.s3a.fast.upload.buffer", "array");
        settings.set("fs.s3a.attempts.maximum", "0");
        settings.set("fs.s3a.retry.limit", "0");
        try (FileSystem files = FileSystem.newInstance(URI.create("s3a://bucket"), settings);
                OutputStream out = files.create(new Path("/key"))) {
            out.write(CONTENT);
        }
    }
}
