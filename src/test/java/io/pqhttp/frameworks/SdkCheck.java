package io.pqhttp.frameworks;

import static io.pqhttp.frameworks.Way.moved;
import static io.pqhttp.frameworks.Way.onJsse;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.frameworks.Program.Jdk;
import io.pqhttp.support.JsseServer;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The agent and the SDK's own HTTP clients. */
class SdkCheck {
    @TempDir
    Path directory;

    private Program clients(Jdk jdk) throws Exception {
        return new Program(directory, jdk, "-cp", Program.classPath("sdk"), "example.SdkClients");
    }

    @Test
    void everyClientMovesAndSoDoesTheInnerStsClient() throws Exception {
        Path profiles = Files.writeString(directory.resolve("config"), """
                [profile role]
                role_arn = arn:aws:iam::123456789012:role/test
                credential_source = Environment
                """);
        Way role = moved("role");
        Way parts = moved("s3crt-parts");
        try (Sts sts = new Sts()) {
            Program program = clients(Jdk.JDK_17)
                    .env("AWS_CONFIG_FILE", profiles)
                    .env("AWS_ENDPOINT_URL_STS", sts.server.uri())
                    .under("true")
                    .check(
                            moved("apache"),
                            moved("apache-cast"),
                            moved("apache5"),
                            moved("url"),
                            moved("netty"),
                            moved("netty-http2"),
                            moved("crt"),
                            moved("crt-async"),
                            moved("s3crt"),
                            parts,
                            role);

            sts.assertAssumedBy(program, role);
        }
        assertThat(parts.postQuantum().requests)
                .allMatch(request -> request.authorization().contains("Credential=crt/"))
                .extracting(Bucket.Seen::method)
                .containsExactly("POST", "PUT", "PUT", "POST", "GET");
    }

    @Test
    void onTheOldestSdk() throws Exception {
        String path = Program.PROJECTS.resolve("sdk/target/classes") + ":" + Program.classPath("oldest");
        new Program(directory, Jdk.JDK_17, "-cp", path, "example.SdkClients")
                .under("true")
                .check(moved("apache", "url", "netty", "crt-async", "s3crt"));
    }

    @Test
    void inAShadedJarThatHasPqhttpToo() throws Exception {
        Path jar = Program.PROJECTS.resolve("shaded/target/shaded.jar");
        Program program = new Program(directory, Jdk.JDK_25, "-cp", jar.toString(), "example.SdkClients")
                .under("true")
                .check(
                        moved("apache"),
                        moved("apache5"),
                        moved("netty"),
                        moved("pqhttp"),
                        onJsse("apache-planner", "Apache"));

        assertThat(program.rows("*")).isEmpty();
        assertThat(Files.readAllLines(program.inventory).stream()
                        .map(line -> line.replaceAll(".*\"process\":\"(\\w+)\".*", "$1"))
                        .distinct())
                .hasSize(1);
    }

    @Test
    void inEachClassLoaderAndOnThePortableEngine() throws Exception {
        Way http2 = moved("netty-http2");
        Program program = new Program(directory, Jdk.JDK_25, "-cp", Program.classPath("sdk"), "example.InOwnLoaders")
                .flag("-Dpqhttp.engine=portable")
                .under("warn")
                .check(moved("apache"), http2);

        assertThat(program.rows("")).allMatch(row -> row.get("engine").equals("portable"));
    }

    @Test
    void aClientWithASettingThatWeLackIsLeftToThePolicyForJsse() throws Exception {
        try (LocalServer plain = LocalServer.builder().plain().serve(call -> call.reply(""))) {
            Program program = clients(Jdk.HYBRID)
                    .also("apache-planner", plain.uri())
                    .under("true")
                    .check(
                            onJsse("apache-planner", "Apache"),
                            onJsse("url-factory", "UrlConnection"),
                            onJsse("netty-loops", "NettyNio"),
                            onJsse("homemade", "JSSE"),
                            Way.unseen("crt-classical", "AwsCommonRuntime"),
                            moved("apache"));

            for (String setting : List.of("httpRoutePlanner", "UrlConnectionFactory", "eventLoopGroup")) {
                assertThat(program.output()).containsOnlyOnce("cannot honour its " + setting);
            }
            program.assertReported(plain.uri(), "Apache", "refused");
            assertThat(plain.received()).isZero();
        }
    }

    @Test
    void aClientThatTheJvmLimitsByItsOwnPropertyIsLeft() throws Exception {
        Program program = clients(Jdk.JDK_17)
                .flag("-Dhttps.protocols=TLSv1.3")
                .under("warn")
                .check(onJsse("url", "UrlConnection"), moved("apache"));

        assertThat(program.output()).contains("cannot honour its -Dhttps.protocols");
    }

    @Test
    void anExemptClientIsLeftAndItsHandshakesGoOn() throws Exception {
        clients(Jdk.JDK_17)
                .under("true")
                .exempting("Apache", "NettyNio", "AwsCommonRuntime", "Homemade")
                .check(
                        onJsse("apache", "Apache"),
                        onJsse("netty", "NettyNio"),
                        onJsse("homemade", "Homemade"),
                        Way.unseen("crt", "AwsCommonRuntime"),
                        onJsse("url-factory", "UrlConnection"),
                        moved("apache5"));
    }

    /** The SDK's own clients are the oracle. */
    @Test
    void withNoPolicyEachSettingHasTheEffectThatItHasWithoutTheAgent() throws Exception {
        List<String> proxied = new CopyOnWriteArrayList<>();
        Cert.save(Cert.store("JKS", false, Pki.ROOT), directory.resolve("trust.jks"));
        Cert.save(Cert.store("JKS", true, Cert.named("client").issuedBy(Pki.ROOT)), directory.resolve("keys.jks"));
        List<String> agents = new CopyOnWriteArrayList<>();
        try (JsseServer mutual = JsseServer.speaking("TLSv1.3", Pki.ROOT);
                LocalServer open = LocalServer.builder().serve(call -> call.reply("open"));
                LocalServer plain = LocalServer.builder().plain().serve(call -> {
                    agents.add(call.header("User-Agent"));
                    call.reply("plain");
                });
                LocalServer slow = LocalServer.builder().plain().serve(call -> {
                    Thread.sleep(1500);
                    call.reply("late");
                });
                LocalServer endless = LocalServer.builder().plain().serve(call -> {
                    call.respond(200, 1 << 30);
                    call.write(new byte[10]);
                    call.awaitCancel();
                });
                LocalServer proxy = LocalServer.builder().plain().start(connection -> {
                    proxied.add(connection.readHead());
                    connection.write("HTTP/1.1 403 No\r\nContent-Length: 0\r\n\r\n");
                })) {
            Program program = new Program(directory, Jdk.JDK_17, "-cp", Program.classPath("sdk"), "example.Settings")
                    .env("SSL_CERT_FILE", Pki.ROOT_PEM)
                    .flag("-Dmutual=" + mutual.uri(), "-Dopen=" + open.uri(), "-Dplain=" + plain.uri())
                    .flag("-Dslow=" + slow.uri(), "-Dendless=" + endless.uri(), "-Dproxy=" + proxy.uri());
            String without = program.run(directory, Cert.PASSWORD);
            proxied.clear();
            agents.clear();
            String with = program.flag(Program.AGENT).run(directory, Cert.PASSWORD);

            assertThat(results(with)).as(with).isEqualTo(results(without));
            assertThat(results(with))
                    .contains(
                            "> netty, mutual: CN=client",
                            "> crt, the system's bundle: open",
                            "> apache, slow: late",
                            "> netty, timeout: failed",
                            "> apache5, room for two: both",
                            "> crt, full pool: failed",
                            "> asked about localhost");
            assertThat(with).doesNotContain("leaves an SDK client", "did not take");
        }
        assertThat(agents).isNotEmpty().allMatch(agent -> agent.contains("PqHttp"));
        for (String user : List.of("apache", "apache5", "url", "netty", "crt")) {
            String login = Base64.getEncoder().encodeToString((user + ":secret").getBytes(StandardCharsets.UTF_8));
            assertThat(proxied).anyMatch(head -> head.contains("Basic " + login));
        }
    }

    private static List<String> results(String output) {
        return output.lines().filter(line -> line.startsWith("> ")).toList();
    }
}
