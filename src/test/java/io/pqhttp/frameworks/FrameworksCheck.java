package io.pqhttp.frameworks;

import static io.pqhttp.frameworks.Way.moved;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.frameworks.Program.Jdk;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.cyclonedx.Version;
import org.cyclonedx.model.Component;
import org.cyclonedx.parsers.JsonParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The agent on Spring Boot, Iceberg, Hadoop and Spark, none of which is told of it. */
class FrameworksCheck {
    @TempDir
    Path directory;

    @Test
    void icebergKeepsItsRoleAndS3aMovesBesideOpenTelemetry() throws Exception {
        Way role = moved("iceberg-role");
        try (Sts sts = new Sts()) {
            Program program = new Program(directory, Jdk.JDK_25, "-cp", Program.classPath("lake"), "example.Lake")
                    .flag("-javaagent:"
                            + Program.PROJECTS.resolve("lake/target/dependency/opentelemetry-javaagent.jar"))
                    .flag("-Dotel.traces.exporter=none", "-Dotel.metrics.exporter=none", "-Dotel.logs.exporter=none")
                    .env("AWS_ENDPOINT_URL_STS", sts.server.uri())
                    .under("true")
                    .check(moved("iceberg"), moved("s3a"), role);

            sts.assertAssumedBy(program, role);
        }
        assertThat(role.postQuantum().requests)
                .as("OpenTelemetry's header")
                .allMatch(request -> request.trace() != null);
    }

    @Test
    void springAndSparkGiveOneReport() throws Exception {
        Path spring = spring().inventory;
        Path spark = spark().inventory;

        assertThat(Program.report("--require-pq", spring, spark).status()).isEqualTo(1);
        assertThat(Program.report("--require-pq", "--allow", "refused", spring, spark)
                        .status())
                .isZero();
        assertThat(Program.report("--format", "html", spring, spark).out())
                .contains("<html", "orders-service", "nightly-export");
        byte[] cbom = Program.report("--format", "cbom", spring, spark).out().getBytes(StandardCharsets.UTF_8);
        assertThat(new JsonParser().validate(cbom, Version.VERSION_16)).isEmpty();
        assertThat(new JsonParser().parse(cbom).getComponents())
                .filteredOn(component -> component.getType() == Component.Type.APPLICATION)
                .extracting(Component::getName)
                .containsExactlyInAnyOrder("orders-service", "nightly-export");
    }

    /** A fat jar that has the CRT, so that Spring and the transfer manager ask for the S3 CRT client. */
    private Program spring() throws Exception {
        return new Program(directory, Jdk.HYBRID, "-jar", Program.PROJECTS + "/spring/target/spring.jar")
                .flag("-Dpqhttp.application=orders-service")
                .under("true")
                .check(moved("template", "transfer", "netty", "default-sync", "default-async"));
    }

    /** Its S3A is on the SDK's {@code bundle}. The executors have the flags from the environment. */
    private Program spark() throws Exception {
        Path jars = Files.createDirectories(directory.resolve("spark/jars"));
        String classPath = Program.classPath("spark");
        Way parquet = moved("parquet");
        Program program = new Program(
                        directory,
                        Jdk.JDK_17,
                        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                        "-cp",
                        classPath,
                        "example.Job")
                .env("JAVA_HOME", System.getProperty("java.home"))
                .env("SPARK_HOME", jars.getParent())
                .env("SPARK_DIST_CLASSPATH", classPath)
                .env("SPARK_SCALA_VERSION", "2.13")
                .env("SPARK_LOCAL_IP", "127.0.0.1")
                .env("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
                .flag("-Dspark.sql.warehouse.dir=" + directory, "-Dpqhttp.application=nightly-export")
                .under("true")
                .check(parquet, moved("executor"));

        assertThat(parquet.postQuantum().objects)
                .containsKey("table/_SUCCESS")
                .extractingFromEntries(object -> object.getKey().matches("table/part-.*parquet")
                        && new String(object.getValue(), StandardCharsets.ISO_8859_1)
                                .matches("(?s)PAR1.*the content.*PAR1"))
                .containsExactly(false, true, true);
        assertThat(Files.readAllLines(program.inventory).stream()
                        .filter(line -> line.contains("\"post-quantum\""))
                        .map(line -> line.replaceAll(".*\"process\":\"(\\w+)\".*", "$1"))
                        .distinct())
                .as("the driver and two executors")
                .hasSize(3);
        return program;
    }
}
