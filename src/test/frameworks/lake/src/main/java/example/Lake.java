package example;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.aws.s3.S3FileIO;

/** Writes an object through Iceberg or Hadoop. */
public class Lake {
    private static final Map<String, String> ROLE = Map.of(
            "client.factory", "org.apache.iceberg.aws.AssumeRoleAwsClientFactory",
            "client.assume-role.arn", "arn:aws:iam::123456789012:role/catalog",
            "client.assume-role.region", "us-east-1");

    public static void main(String[] arguments) {
        Ways.run(arguments, (way, url) -> {
            switch (way) {
                case "iceberg" -> iceberg(url, Map.of());
                case "iceberg-role" -> iceberg(url, ROLE);
                case "s3a" -> s3a(url);
                default -> throw new IllegalArgumentException(way);
            }
        });
    }

    private static void iceberg(String url, Map<String, String> more) throws IOException {
        Map<String, String> properties = new HashMap<>(more);
        properties.put("s3.endpoint", url);
        properties.put("s3.retry.num-retries", "0");
        try (S3FileIO files = new S3FileIO()) {
            files.initialize(properties);
            try (OutputStream out = files.newOutputFile("s3://bucket/key").createOrOverwrite()) {
                out.write(Ways.CONTENT);
            }
        }
    }

    private static void s3a(String url) throws IOException {
        Configuration settings = new Configuration();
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
            out.write(Ways.CONTENT);
        }
    }
}
