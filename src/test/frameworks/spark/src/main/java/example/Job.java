package example;

import java.io.OutputStream;
import java.net.URI;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.function.ForeachFunction;
import org.apache.spark.sql.SparkSession;

/** Writes to S3 from two executors, which are JVMs of their own. */
public class Job {
    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder()
                .master("local-cluster[2,1,512]")
                .config("spark.executor.memory", "512m")
                .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
                .config("spark.scheduler.minRegisteredResourcesRatio", "1")
                .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "120s")
                .config("spark.task.maxFailures", "1")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.ui.enabled", "false")
                .config("spark.log.level", "WARN")
                .getOrCreate();
        Ways.run(arguments, (way, url) -> {
            switch (way) {
                case "parquet" ->
                    spark.range(0, 2, 1, 2)
                            .selectExpr("'the content' as text")
                            .write()
                            .options(s3a(url))
                            .option("compression", "none")
                            .parquet("s3a://bucket/table");
                case "executor" -> spark.range(0, 1, 1, 1).foreach((ForeachFunction<Long>) row -> put(url));
                default -> throw new IllegalArgumentException(way);
            }
        });
    }

    private static Map<String, String> s3a(String url) {
        return Map.of(
                "fs.s3a.endpoint", url,
                "fs.s3a.endpoint.region", "us-east-1",
                "fs.s3a.path.style.access", "true",
                "fs.s3a.impl.disable.cache", "true",
                "fs.s3a.aws.credentials.provider",
                        "software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider",
                "fs.s3a.fast.upload.buffer", "array",
                "fs.s3a.attempts.maximum", "0",
                "fs.s3a.retry.limit", "0");
    }

    private static void put(String url) throws Exception {
        Configuration settings = new Configuration();
        s3a(url).forEach(settings::set);
        try (FileSystem files = FileSystem.get(URI.create("s3a://bucket"), settings);
                OutputStream out = files.create(new Path("/key"))) {
            out.write(Ways.CONTENT);
        }
    }
}
