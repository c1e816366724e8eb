package io.pqhttp.frameworks;

import static io.pqhttp.frameworks.Way.onJsse;
import static io.pqhttp.frameworks.Way.unseen;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.KeyExchange;
import io.pqhttp.frameworks.Program.Jdk;
import io.pqhttp.support.Peers;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.ServerConnection.Handshake;
import java.net.URI;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The agent and the clients that are not the SDK v2's. */
class OtherTlsCheck {
    /** The CRT's way only sets up TLS, and calls nothing. */
    private static final URI NOWHERE = URI.create("tls://127.0.0.1:1");

    @TempDir
    Path directory;

    private Program others(Jdk jdk) throws Exception {
        return new Program(
                        directory,
                        jdk,
                        "--add-opens=java.base/java.net=ALL-UNNAMED",
                        "-cp",
                        Program.classPath("others"),
                        "example.Others")
                .flag("-Dorg.wildfly.openssl.path=" + Peers.path("openssl-1.1.1k/lib"));
    }

    private static Stream<Way> onTheJdksTls() {
        return Stream.of("java.net.http", "HttpsURLConnection", "okhttp", "sdk-v1")
                .map(name -> onJsse(name, "JSSE"));
    }

    private static Way[] everyWayAnd(Way... more) {
        return Stream.of(
                        onTheJdksTls(),
                        Stream.of(more),
                        Stream.of(
                                unseen("tcnative", "netty-tcnative"),
                                unseen("conscrypt", "Conscrypt"),
                                unseen("wildfly", "wildfly-openssl"),
                                unseen("bcjsse", "BCJSSE")))
                .flatMap(ways -> ways)
                .toArray(Way[]::new);
    }

    @Test
    void underWarnAllGoOnAndAreCounted() throws Exception {
        Program program = others(Jdk.JDK_17).also("crt", NOWHERE).under("warn").check(everyWayAnd(Way.resumed()));

        assertThat(program.output()).contains("is not post-quantum: JSSE negotiated x25519", "done by Conscrypt");
        assertThat(program.result(NOWHERE)).endsWith("written");
        assertThat(program.rows("*"))
                .extracting(row -> row.get("client") + " " + row.get("outcome"))
                .containsExactly("AwsCommonRuntime not-covered");
    }

    /** Conscrypt's older socket is run only here, since even with no agent it finishes no handshake on these JDKs. */
    @Test
    void withNoHybridInTheJdkAllAreRefused() throws Exception {
        try (LocalServer broker =
                LocalServer.builder().only(KeyExchange.X25519).start(connection -> connection.drain())) {
            Program program = others(Jdk.JDK_25)
                    .also("crt", NOWHERE)
                    .also("kafka", broker.uri())
                    .under("true")
                    .check(everyWayAnd(unseen("conscrypt-socket", "Conscrypt")));

            assertThat(program.result(NOWHERE)).contains("done by AwsCommonRuntime", "pqhttp.exemptClients");
            assertThat(program.result(broker.uri())).contains("is not post-quantum");
            program.assertReported(broker.uri(), "JSSE", "refused");
            assertThat(broker.received()).isZero();
        }
    }

    @Test
    void withTheHybridInTheJdkItsClientsArePostQuantum() throws Exception {
        Way resumed = Way.resumed();
        try (Postgres hybrid = new Postgres("X25519MLKEM768");
                Postgres classical = new Postgres("X25519")) {
            Program program = others(Jdk.HYBRID)
                    .also("pgjdbc", hybrid.uri())
                    .also("pgjdbc", classical.uri())
                    .under("true")
                    .exempting("BCJSSE")
                    .check(Stream.concat(onTheJdksTls(), Stream.of(resumed, unseen("bcjsse", "BCJSSE")))
                            .toArray(Way[]::new));

            assertThat(program.assertReported(hybrid.uri(), "JSSE", "post-quantum"))
                    .isOne();
            assertThat(hybrid.log()).containsOnlyOnce("SSL enabled").contains("select 'the content'");
            program.assertReported(classical.uri(), "JSSE", "refused");
            assertThat(program.result(classical.uri())).contains(classical.uri() + " is not post-quantum");
            // Nor has the driver gone back to plain text.
            assertThat(classical.log())
                    .contains("could not accept SSL connection")
                    .doesNotContain("authorized");
        }
        assertThat(resumed.postQuantum().server.handshakes())
                .extracting(Handshake::resumed)
                .containsExactly(false, true);
    }
}
