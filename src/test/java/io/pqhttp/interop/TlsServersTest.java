package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.KeyExchange;
import io.pqhttp.TlsInfo;
import io.pqhttp.child.ClockStep;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.NotOnPortable;
import io.pqhttp.support.Peers;
import io.pqhttp.support.Pending;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** TLS servers that do unusual things: OpenSSL, alone and under nginx, the JDK and quic-go. */
@Tag("interop")
class TlsServersTest extends ClientTest {
    private static final String KINDS_OF_KEY = "The server's key must be RSA, ECDSA on P-256, P-384 or P-521";

    @TempDir
    Path directory;

    private Path identity() throws IOException {
        return Files.writeString(directory.resolve("server.pem"), Cert.pem(Pki.SERVER.chain()) + Pki.SERVER.keyPem());
    }

    /** With any leaf under the usual root. */
    private Nginx nginx(Cert leaf, String directives) throws IOException {
        return closing(new Nginx(directory, leaf, directives + Nginx.ANSWER));
    }

    private static Cert leaf(String algorithm, int bits) {
        return Cert.leaf("127.0.0.1", "localhost")
                .keys(Cert.keys(algorithm, bits))
                .issuedBy(Pki.INTERMEDIATE);
    }

    private Process start(Object... command) throws IOException {
        Process process = new ProcessBuilder(
                        Stream.of(command).map(Object::toString).toList())
                .redirectErrorStream(true)
                .start();
        closing(() -> process.destroyForcibly().waitFor());
        return process;
    }

    private static String awaitLine(Process process, String prefix) {
        return process.inputReader()
                .lines()
                .filter(line -> line.startsWith(prefix))
                .findFirst()
                .orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({"ASYNC, TLS12_SECP256R1", "SYNC, TLS12_SECP256R1", "ASYNC, LEGACY_TLS12_SECP256R1"})
    void renegotiationFailsTheRequestByName(Flavor flavor, KeyExchange keyExchange) throws Exception {
        Path pem = identity();
        Process openssl = start(
                Peers.path("nginx/bin/openssl"),
                "s_server",
                "-accept",
                "127.0.0.1:0",
                "-cert",
                pem,
                "-cert_chain",
                pem);
        URI uri = URI.create("https://" + awaitLine(openssl, "ACCEPT ").substring("ACCEPT ".length()));
        TestClient client = client(flavor, b -> b.keyExchange(keyExchange).readTimeout(Duration.ofMinutes(5)));

        Pending call = client.get(uri);
        awaitLine(openssl, "GET /");
        // The command of s_server that sends a HelloRequest.
        openssl.outputWriter().append("r\n").flush();

        assertThatThrownBy(call::head).isInstanceOf(IOException.class).hasMessageContaining("TLS renegotiation");
    }

    @ParameterizedTest
    @CsvSource({"604800, resumed", "604801, new", "31536000, new"})
    void ticketThatWouldLastOverSevenDaysIsDropped(long seconds, String second) throws Exception {
        assumeNative("resumption");
        Process openssl = start(Peers.path("openssl-1.1.1k-server"), identity(), seconds);
        URI uri = URI.create("https://127.0.0.1:" + openssl.inputReader().readLine());
        TestClient client = client(Flavor.ASYNC);

        assertThat(client.get(uri).text()).isEqualTo("new");
        assertThat(client.get(uri).text()).isEqualTo(second);
        assertThat(client.handshakes()).extracting(TlsInfo::protocol).containsOnly("TLSv1.3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void ticketOutlivesAStepBackOfTheWallClock(String protocol) throws Exception {
        assumeNative("resumption");
        Nginx nginx = nginx(Pki.SERVER, "ssl_protocols " + protocol + "; keepalive_timeout 0;");
        Path library = directory.resolve("libclock-step.so");
        try (InputStream in = getClass().getResourceAsStream("/native/libclock-step.so")) {
            Files.copy(in, library);
        }

        assertThat(new ChildJvm()
                        .with("-Djavax.net.ssl.trustStore=" + Pki.ROOT_PEM)
                        .env("LD_PRELOAD", System.getenv().getOrDefault("LD_PRELOAD", "") + " " + library)
                        .env("CLOCK_STEP_FILE", directory.resolve("step").toString())
                        .run(ClockStep.class, nginx.uri()))
                .isEqualTo("ok\nthe clock went back: true\nok\nok\n");
        assertThat(nginx.log(3)).extracting(Nginx.Entry::resumed).containsExactly(".", "r", "r");
    }

    @ParameterizedTest
    @EnumSource(names = {"TLS12_SECP256R1", "LEGACY_TLS12_SECP256R1"})
    void serverThatPrefersSha1SignsWithItsNextChoice(KeyExchange keyExchange) throws Exception {
        Nginx nginx = nginx(
                Pki.SERVER,
                "ssl_ciphers ECDHE:@SECLEVEL=0; ssl_prefer_server_ciphers on;"
                        + " ssl_conf_command SignatureAlgorithms RSA+SHA1:RSA+SHA384;");
        TestClient client = client(Flavor.ASYNC, b -> b.keyExchange(keyExchange));

        assertThat(client.get(nginx.uri()).text()).isEqualTo("ok");
        assertThat(client.handshakes().get(0).signatureScheme()).contains("rsa_pkcs1_sha384");
    }

    @ParameterizedTest
    @CsvSource({
        "TLSv1.2, RSA, 2048, rsa_pkcs1_sha224",
        "TLSv1.2, RSA, 2048, rsa_pkcs1_sha512",
        "TLSv1.2, RSA, 2048, rsa_pss_rsae_sha384",
        "TLSv1.2, EC, 256, ecdsa_secp256r1_sha256",
        "TLSv1.2, EC, 384, ecdsa_secp384r1_sha384",
        "TLSv1.2, EC, 521, ecdsa_secp521r1_sha512",
        "TLSv1.3, RSA, 2048, rsa_pss_rsae_sha512",
        "TLSv1.3, RSASSA-PSS, 2048, rsa_pss_pss_sha256",
        "TLSv1.3, EC, 384, ecdsa_secp384r1_sha384",
        "TLSv1.3, EC, 521, ecdsa_secp521r1_sha512"
    })
    void offeredSchemeIsAcceptedAndHasOpenSslsName(String protocol, String algorithm, int bits, String scheme)
            throws Exception {
        Nginx nginx = nginx(
                leaf(algorithm, bits),
                "ssl_protocols " + protocol + "; ssl_conf_command SignatureAlgorithms " + scheme + ";");
        TestClient client = client(Flavor.ASYNC);

        assertThat(client.get(nginx.uri()).text()).isEqualTo("ok");
        assertThat(client.handshakes().get(0).signatureScheme()).contains(scheme);
    }

    @ParameterizedTest
    @CsvSource({"TLSv1.2, Ed25519, 255", "TLSv1.3, Ed25519, 255", "TLSv1.3, Ed448, 448"})
    @NotOnPortable("In TLS 1.2 its error does not list the kinds of key")
    void keyOfAnotherKindFailsAndTheErrorListsOurs(String protocol, String algorithm, int bits) throws Exception {
        Cert leaf = leaf(algorithm, bits);
        Nginx nginx = nginx(leaf, "ssl_protocols " + protocol + ";");
        JsseServer jdk = closing(new JsseServer(leaf, socket -> socket.setEnabledProtocols(new String[] {protocol})));

        for (URI uri : List.of(nginx.uri(), jdk.uri())) {
            assertThatThrownBy(client(Flavor.ASYNC).get(uri)::head, "%s", uri.equals(jdk.uri()) ? "JDK" : "nginx")
                    .isInstanceOf(SSLHandshakeException.class)
                    .hasMessageContainingAll(KINDS_OF_KEY, "Ed25519");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void serverWithOnlyTheP521GroupIsReached(String protocol) throws Exception {
        Nginx nginx = nginx(Pki.SERVER, "ssl_protocols " + protocol + "; ssl_ecdh_curve secp521r1;");
        TestClient client = client(Flavor.ASYNC);

        assertThat(client.get(nginx.uri()).text()).isEqualTo("ok");
        assertThat(client.handshakes().get(0).keyExchange()).isEqualTo("secp521r1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void clientKeyOnP521Authenticates(String protocol) throws Exception {
        Cert ca = Cert.ca("client ca").selfSigned();
        Cert identity = Cert.named("p521").keys(Cert.keys("EC", 521)).issuedBy(ca);
        Nginx nginx = nginx(
                Pki.SERVER,
                "ssl_protocols " + protocol + "; ssl_verify_client on; ssl_client_certificate " + Cert.bundle(ca)
                        + ";");
        TestClient client = client(Flavor.ASYNC, b -> b.tlsKeyManagersProvider(() -> JsseServer.keyManagers(identity)));

        assertThat(client.get(nginx.uri()).text()).isEqualTo("ok");
        assertThat(client.get(closing(JsseServer.speaking(protocol, ca)).uri()).text())
                .isEqualTo("CN=p521");
    }

    private URI overQuic(Cert leaf) {
        LocalServer server = server(Flavor.HTTP2, ClientTest::ok);
        gateway(server, leaf.chain());
        return server.uri();
    }

    @Test
    void quicTakesTheSameKindsOfKey() throws Exception {
        assertThat(client(Flavor.HTTP3).get(overQuic(leaf("EC", 521))).text()).isEqualTo("ok");
        assertThatThrownBy(client(Flavor.HTTP3).get(overQuic(leaf("Ed25519", 255)))::head)
                .isInstanceOf(SSLHandshakeException.class)
                .hasMessageContaining(KINDS_OF_KEY);
    }
}
