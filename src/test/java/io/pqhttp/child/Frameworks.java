package io.pqhttp.child;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.KeyExchange;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Runs the programs of src/test/frameworks. Each way to write an object gets a classical and a post-quantum server of
 * its own, so the servers say what arrived, and the report must say the same of each.
 */
public final class Frameworks {
    private static final List<String> SERVICES = List.of(
            "-Dsoftware.amazon.awssdk.http.service.impl=io.pqhttp.PqHttpService",
            "-Dsoftware.amazon.awssdk.http.async.service.impl=io.pqhttp.PqAsyncHttpService");
    private static final List<String> REFUSE = List.of("-Dpqhttp.requirePostQuantum=true");
    private static final Map<String, String> ENVIRONMENT = Map.of(
            "AWS_ACCESS_KEY_ID", "local",
            "AWS_SECRET_ACCESS_KEY", "local",
            "AWS_REGION", "us-east-1",
            "AWS_EC2_METADATA_DISABLED", "true");

    private final Path projects;
    private final Path cli;
    private final Path work;
    private final Path trustStore;

    /** An S3 that takes objects, and has none. */
    private static final class Bucket {
        final List<String> writes = new CopyOnWriteArrayList<>();
        final List<String> signatures = new CopyOnWriteArrayList<>();
        final LocalServer server;

        Bucket(KeyExchange only) {
            server = LocalServer.builder().only(only).serve(this::handle);
        }

        private void handle(Call call) throws IOException {
            if (call.header("Expect") != null) {
                call.interim(100);
            }
            if (new String(call.body().readAllBytes(), StandardCharsets.UTF_8).contains("the content")) {
                writes.add(call.connection().handshake().keyExchange());
                signatures.add(call.header("Authorization"));
            }
            switch (call.method()) {
                case "PUT" -> call.reply("");
                case "GET" -> call.reply("<ListBucketResult><KeyCount>0</KeyCount></ListBucketResult>");
                default -> call.reply(404, new byte[0]);
            }
        }

        /** The first line of {@code text} that is about this server. */
        String lineIn(String text, String... alsoWith) {
            return text.lines()
                    .filter(line -> line.matches(".*127\\.0\\.0\\.1:" + server.port() + "\\b.*"))
                    .filter(line -> List.of(alsoWith).stream().allMatch(line::contains))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("No line for " + server.uri() + " in:\n" + text));
        }
    }

    /** {@code client} is the name of the HTTP client that it is expected to go by. */
    private record Way(String name, String client, Bucket classical, Bucket postQuantum) {
        Way(String name, String client) {
            this(name, client, new Bucket(KeyExchange.X25519), new Bucket(KeyExchange.X25519_MLKEM768));
        }

        List<Bucket> buckets() {
            return List.of(classical, postQuantum);
        }
    }

    private Frameworks(Path projects, Path cli, Path work) throws Exception {
        this.projects = projects;
        this.cli = cli;
        this.work = work;
        trustStore = Cert.save(Cert.store("JKS", false, Pki.ROOT), work.resolve("trust.jks"));
    }

    /** Takes src/test/frameworks once it is built, the CLI's jar, and an empty directory. */
    public static void main(String[] arguments) throws Exception {
        new Frameworks(Path.of(arguments[0]), Path.of(arguments[1]), Path.of(arguments[2])).checkAll();
    }

    private void checkAll() throws Exception {
        List<String> spring = List.of("-jar", projects + "/spring/target/spring.jar");
        String libraries = Files.readString(projects.resolve("lake/target/classpath"));
        List<String> lake = List.of("-cp", projects + "/lake/target/classes:" + libraries, "example.Lake");

        checkRefuse(
                join(SERVICES, spring),
                new Way("template", "s3crt"),
                new Way("transfer", "s3crt"),
                new Way("netty", "NettyNio"),
                new Way("template-recipe", "PqHttp"),
                new Way("transfer-recipe", "PqHttp"),
                new Way("default-sync", "PqHttp"),
                new Way("default-async", "PqHttp"));
        checkRefuse(spring, new Way("default-sync", "Apache5"), new Way("default-async", "NettyNio"));
        checkRefuse(
                join(SERVICES, lake),
                new Way("iceberg", "Apache5"),
                new Way("s3a", "Apache"),
                new Way("iceberg-recipe", "PqHttp"),
                new Way("s3a-recipe", "PqHttp"));
        checkWarn(join(SERVICES, lake), new Way("iceberg", "Apache5"), new Way("s3a", "Apache"));
        checkIdentity(lake);
        checkBouncyCastle(lake, new Way("java.net.http", ""), new Way("iceberg", ""), new Way("s3a", ""));
    }

    private void checkRefuse(List<String> program, Way... ways) throws Exception {
        Path inventory = Files.createTempFile(work, "inventory", ".jsonl");
        String output = run(join(REFUSE, join(List.of("-Dpqhttp.inventory=" + inventory), program)), ways);
        String report = report(inventory);
        for (Way way : ways) {
            if (way.client().equals("PqHttp")) {
                assertWrittenOnlyOverPostQuantum(way, output);
                assertThat(way.classical().lineIn(output, "->")).contains("NotPostQuantumException");
                assertThat(way.classical().lineIn(report)).contains("PqHttp", "refused");
                assertThat(way.postQuantum().lineIn(report)).contains("PqHttp", "X25519MLKEM768", "post-quantum");
                continue;
            }
            for (Bucket bucket : way.buckets()) {
                assertThat(bucket.lineIn(output, "->")).contains("-Dpqhttp.requirePostQuantum=true", way.client());
                assertThat(bucket.server.received())
                        .as("bytes of %s", way.name())
                        .isZero();
                assertThat(bucket.lineIn(report)).contains(way.client(), "refused");
            }
        }
    }

    private void checkWarn(List<String> program, Way... ways) throws Exception {
        Path inventory = Files.createTempFile(work, "inventory", ".jsonl");
        String output = run(
                join(List.of("-Dpqhttp.requirePostQuantum=warn", "-Dpqhttp.inventory=" + inventory), program), ways);
        String report = report(inventory);
        assertThat(output).contains("is not covered by pqhttp");
        for (Way way : ways) {
            assertThat(way.classical().writes).as(output).containsExactly("x25519");
            assertThat(way.classical().lineIn(report)).contains(way.client(), "not-covered");
        }
    }

    /** Iceberg as it comes signs with the role. A recipe that could not must send nothing. */
    private void checkIdentity(List<String> program) throws Exception {
        Way asItComes = new Way("iceberg-role", "");
        Way iceberg = new Way("iceberg-role-recipe", "");
        Way s3a = new Way("s3a-grants-recipe", "");
        try (LocalServer sts = LocalServer.builder().serve(Frameworks::assumeRole)) {
            String output = run(join(List.of("-Daws.endpointUrlSts=" + sts.uri()), program), asItComes, iceberg, s3a);
            assertThat(asItComes.classical().signatures)
                    .as(output)
                    .singleElement()
                    .asString()
                    .contains("Credential=role/");
            assertThat(iceberg.postQuantum().lineIn(output, "->")).contains("would not sign as client.factory");
            assertThat(s3a.postQuantum().lineIn(output, "->")).contains("would not sign as fs.s3a.access.grants");
            assertThat(iceberg.postQuantum().server.received()
                            + s3a.postQuantum().server.received())
                    .isZero();
        }
    }

    private static void assumeRole(Call call) throws IOException {
        call.body().readAllBytes();
        call.reply(
                "<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>role</AccessKeyId>"
                        + "<SecretAccessKey>role</SecretAccessKey><SessionToken>role</SessionToken>"
                        + "<Expiration>2100-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>");
    }

    private void checkBouncyCastle(List<String> program, Way... ways) throws Exception {
        List<String> options = List.of(
                "-Djava.security.properties=" + projects + "/lake/bouncycastle.security",
                "-Djdk.tls.namedGroups=X25519MLKEM768");
        String output = run(join(options, program), ways);
        for (Way way : ways) {
            assertWrittenOnlyOverPostQuantum(way, output);
            assertThat(way.classical().server.accepted()).isPositive();
        }
    }

    private static void assertWrittenOnlyOverPostQuantum(Way way, String output) {
        assertThat(way.postQuantum().lineIn(output, "->")).as(way.name()).endsWith("written");
        assertThat(way.postQuantum().writes).as(way.name()).containsExactly("X25519MLKEM768");
        assertThat(way.classical().server.received())
                .as("bytes of %s", way.name())
                .isZero();
    }

    private String run(List<String> program, Way... ways) throws Exception {
        List<String> command =
                java("-Djavax.net.ssl.trustStore=" + trustStore, "-Djavax.net.ssl.trustStorePassword=" + Cert.PASSWORD);
        command.addAll(program);
        for (Way way : ways) {
            for (Bucket bucket : way.buckets()) {
                command.addAll(List.of(way.name(), bucket.server.uri().toString()));
            }
        }
        System.out.println("Running " + List.of(ways).stream().map(Way::name).toList());
        try {
            return ChildJvm.execute(ENVIRONMENT, command);
        } finally {
            for (Way way : ways) {
                way.classical().server.close();
                way.postQuantum().server.close();
            }
        }
    }

    /** No run is post-quantum throughout, so none may pass. */
    private String report(Path inventory) throws Exception {
        ChildJvm.Result report = new ChildJvm().runJar(cli, "", "report", "--require-pq", inventory);
        System.out.println(report.out());
        assertThat(report.status()).as(report.err()).isEqualTo(1);
        return report.out();
    }

    private static List<String> java(String... options) {
        return join(
                List.of(System.getProperty("java.home") + "/bin/java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                List.of(options));
    }

    private static List<String> join(List<String> first, List<String> second) {
        List<String> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }
}
