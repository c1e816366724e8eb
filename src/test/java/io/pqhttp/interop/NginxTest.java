package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.pqhttp.KeyExchange;
import io.pqhttp.TlsCipherPreference;
import io.pqhttp.child.TokenClient;
import io.pqhttp.support.Body;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.NotOnPortable;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("interop")
class NginxTest extends ClientTest {
    private static final Cert CLIENT_CA = Cert.ca("client ca").selfSigned();

    @TempDir
    Path directory;

    private Nginx nginx(String directives) throws IOException {
        return closing(new Nginx(directory, directives + Nginx.ANSWER));
    }

    @ParameterizedTest
    @CsvSource({
        "'', TLSv1.3, X25519MLKEM768, true",
        "ssl_ecdh_curve SecP256r1MLKEM768;, TLSv1.3, SecP256r1MLKEM768, true",
        "ssl_ecdh_curve SecP384r1MLKEM1024;, TLSv1.3, SecP384r1MLKEM1024, true",
        "ssl_ecdh_curve MLKEM1024;, TLSv1.3, MLKEM1024, true",
        "ssl_ecdh_curve X25519;, TLSv1.3, X25519, false",
        "ssl_protocols TLSv1.2; ssl_ecdh_curve secp384r1;, TLSv1.2, secp384r1, false"
    })
    void theDefaultReachesItAndBothSidesNameTheSameGroup(
            String directives, String tls, String group, boolean postQuantum) throws Exception {
        Nginx nginx = nginx(directives);
        for (Flavor flavor : List.of(Flavor.ASYNC, Flavor.SYNC, Flavor.HTTP2)) {
            TestClient client = client(flavor);
            assertThat(client.get(nginx.uri()).text()).isEqualTo("ok");
            assertThat(client.handshakes().get(0).keyExchange()).isEqualToIgnoringCase(group);
            assertThat(client.handshakes().get(0).postQuantum()).isEqualTo(postQuantum);
        }
        assertThat(nginx.log(3)).extracting("tls", "group").containsOnly(tuple(tls, group));
        assertThat(nginx.log(3)).extracting("http").containsExactly("HTTP/1.1", "HTTP/1.1", "HTTP/2.0");
    }

    @Test
    void theDefaultOffersNoCbcSuiteAndTheSystemDefaultDoes() throws Exception {
        Nginx nginx = nginx("ssl_protocols TLSv1.2; ssl_ciphers ECDHE-RSA-AES128-SHA256;");

        assertThatThrownBy(client(Flavor.ASYNC).get(nginx.uri())::head).hasMessageContaining("handshake_failure");
        assertThat(client(Flavor.ASYNC, b -> b.tlsCipherPreference(TlsCipherPreference.TLS_CIPHER_SYSTEM_DEFAULT))
                        .get(nginx.uri())
                        .text())
                .isEqualTo("ok");
    }

    @ParameterizedTest
    @EnumSource(
            value = KeyExchange.class,
            names = {"TLS12_SECP256R1", "LEGACY_TLS12_SECP256R1"})
    void handshakeSignedWithSha1IsRefusedOnBothEngines(KeyExchange keyExchange) throws Exception {
        Nginx nginx = nginx("ssl_ciphers ECDHE:@SECLEVEL=0; ssl_conf_command SignatureAlgorithms RSA+SHA1;");

        assertThatThrownBy(client(Flavor.ASYNC, b -> b.keyExchange(keyExchange)).get(nginx.uri())::head)
                .isInstanceOf(SSLHandshakeException.class)
                .hasMessageContaining("signatures with SHA-1 are not supported");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "ssl_protocols TLSv1.3;"})
    void everyLegacyConstantEndsUpOnMlKemWithItsRequestSentOnce(String directives) throws Exception {
        Nginx nginx = nginx(directives);
        for (TlsCipherPreference preference : TlsCipherPreference.values()) {
            if (preference.name().matches(".*_(2019|2020|2021)_.*")) {
                client(Flavor.ASYNC, b -> b.tlsCipherPreference(preference))
                        .post(nginx.uri(), Body.of("x"))
                        .bytes();
            }
        }
        assertThat(nginx.log(6)).hasSize(6).extracting("group").containsOnly("X25519MLKEM768");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
    @NotOnPortable("It resumes no session")
    void itLogsResumption(String tls) throws Exception {
        Nginx nginx = nginx("ssl_protocols " + tls + "; keepalive_timeout 0;");
        for (TestClient client :
                List.of(client(Flavor.SYNC), client(Flavor.ASYNC, b -> b.sessionResumptionEnabled(false)))) {
            for (int i = 0; i < 3; i++) {
                client.get(nginx.uri()).bytes();
            }
        }
        assertThat(nginx.log(6)).extracting("resumed").containsExactly(".", "r", "r", ".", ".", ".");
        assertThat(nginx.log(6)).allMatch(entry -> entry.group().equals("X25519MLKEM768") == tls.equals("TLSv1.3"));
    }

    private Nginx demandingACertificate(String tls) throws IOException {
        return nginx("ssl_protocols " + tls + "; ssl_verify_client on; keepalive_timeout 0; ssl_client_certificate "
                + Cert.bundle(CLIENT_CA) + ";");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
    @NotOnPortable("It resumes no session")
    void clientCertificatesAuthenticateAlsoWhenResumed(String tls) throws Exception {
        Nginx nginx = demandingACertificate(tls);
        for (Cert identity : List.of(
                Cert.named("rsa").rsa().issuedBy(CLIENT_CA), Cert.named("ec").issuedBy(CLIENT_CA))) {
            TestClient client =
                    client(Flavor.SYNC, b -> b.tlsKeyManagersProvider(() -> JsseServer.keyManagers(identity)));
            assertThat(client.get(nginx.uri()).text() + client.get(nginx.uri()).text())
                    .isEqualTo("okok");
        }
        assertThat(client(Flavor.SYNC).get(nginx.uri()).head().statusCode()).isEqualTo(400);
        assertThat(nginx.log(5).subList(0, 4))
                .extracting(entry -> entry.client() + entry.resumed())
                .containsExactly("CN=rsa.", "CN=rsar", "CN=ec.", "CN=ecr");
    }

    @ParameterizedTest
    @ValueSource(strings = {"RSA", "EC"})
    void keyThatNeverLeavesItsTokenAuthenticates(String algorithm) throws Exception {
        Cert identity = Cert.named("token")
                .keys(Cert.keys(algorithm, algorithm.equals("RSA") ? 2048 : 256))
                .issuedBy(CLIENT_CA);
        Path tokens = Files.createDirectory(directory.resolve("tokens"));
        String configuration = Files.writeString(
                        directory.resolve("softhsm.conf"), "directories.tokendir = " + tokens + "\n")
                .toString();
        ChildJvm.execute(
                Map.of("SOFTHSM2_CONF", configuration),
                List.of(
                        "softhsm2-util",
                        "--init-token",
                        "--free",
                        "--label",
                        "t",
                        "--pin",
                        Cert.PASSWORD,
                        "--so-pin",
                        Cert.PASSWORD));
        Nginx tls13 = demandingACertificate("TLSv1.3");
        Nginx tls12 = demandingACertificate("TLSv1.2");

        String output = new ChildJvm()
                .env("SOFTHSM2_CONF", configuration)
                .with("-Djavax.net.ssl.trustStore=" + Pki.ROOT_PEM)
                .run(
                        TokenClient.class,
                        Cert.save(Cert.store("JKS", true, identity), directory.resolve("key.jks")),
                        tls13.uri(),
                        tls12.uri());
        assertThat(output).isEqualTo("exportable: false\nok\nok\n");
        assertThat(List.of(tls13.log(1).get(0), tls12.log(1).get(0)))
                .extracting("client")
                .containsOnly("CN=token");
    }

    @Test
    void gracefulReloadsUnderHttp2LoadFailNoCallAndRepeatNone() throws Exception {
        Nginx nginx = nginx("keepalive_requests 250;");
        Traffic traffic = new Traffic(client(Flavor.HTTP2), nginx.uri().resolve("/"), "ok");
        for (int i = 0; i < 4; i++) {
            traffic.awaitMore();
            nginx.reload();
        }
        traffic.awaitMore();

        int calls = traffic.stop();
        assertThat(nginx.log(calls)).hasSize(calls).extracting("uri").doesNotHaveDuplicates();
        assertThat(nginx.log(calls).stream().map(Nginx.Entry::connection).distinct())
                .hasSizeGreaterThan(4);
    }
}
