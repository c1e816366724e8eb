package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;

import io.pqhttp.child.Get;
import io.pqhttp.internal.net.AmbientProxy;
import io.pqhttp.interop.Daemon;
import io.pqhttp.support.Await;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.Peers;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A JVM-wide setting that is no use to us stops only the calls that need it, and those name it. */
class OtherLibrariesSettingsTest extends ClientTest {
    private static final String KEY_STORE = "javax.net.ssl.keyStore";
    private static final Cert CA = Cert.ca("client ca").selfSigned();

    @TempDir
    Path directory;

    private Path saveKeyStore() throws Exception {
        return Cert.save(Cert.store("PKCS12", true, Cert.named("client").issuedBy(CA)), directory.resolve("keys.p12"));
    }

    private void useReadableKeyStore() throws Exception {
        setProperty(KEY_STORE, saveKeyStore());
        setProperty(KEY_STORE + "Password", Cert.PASSWORD);
    }

    /** Caddy refuses a client with no certificate, over TCP and QUIC. */
    private URI demandingServer(String protocol) throws IOException {
        Peers.assumeInstalled();
        int port = freePort();
        Files.writeString(directory.resolve("server.pem"), Cert.pem(Pki.SERVER.chain()) + Pki.SERVER.keyPem());
        Path settings = Files.writeString(directory.resolve("Caddyfile"), """
                {
                  admin off
                  auto_https off
                  persist_config off
                }
                https://:%2$d {
                  bind 127.0.0.1
                  tls %1$s/server.pem %1$s/server.pem {
                    protocols %3$s %3$s
                    client_auth {
                      mode require
                    }
                  }
                  respond ok
                }
                """.formatted(directory, port, protocol));
        Path log = directory.resolve("log");
        closing(new Daemon(
                port, log, "env", "HOME=" + directory, Peers.path("caddy/bin/caddy"), "run", "-c", settings));
        Await.until(() -> contentOf(log.toFile()).contains("serving initial configuration"));
        return URI.create("https://localhost:" + port);
    }

    private TestClient preferringHttp3() {
        return client(Flavor.HTTP2, b -> ((PqAsyncHttpClient.Builder) b).http3(Http3Mode.PREFERRED));
    }

    @ParameterizedTest
    @CsvSource({
        "keys.p12, , , needs javax.net.ssl.keyStorePassword, tls1.3",
        "keys.p12, Password, hunter2, password was incorrect, tls1.2",
        "classpath:keys.p12, , , No such file, tls1.3",
        "NONE, Type, PKCS11, PKCS11 not found, tls1.2"
    })
    void keyStoreThatCannotBeUsedIsNamedOnlyByAServerThatNeedsIt(
            String name, String suffix, String value, String cause, String protocol) throws Exception {
        setProperty(KEY_STORE, name.equals("keys.p12") ? saveKeyStore() : name);
        if (suffix != null) {
            setProperty(KEY_STORE + suffix, value);
        }
        URI demanding = demandingServer(protocol);

        for (Flavor flavor : List.of(Flavor.SYNC, Flavor.ASYNC, Flavor.HTTP2)) {
            logs.clear();
            TestClient client = client(flavor);
            assertThat(logs.at(Level.WARNING)).singleElement().asString().contains(KEY_STORE, cause);
            assertThat(client.get(server(flavor, ClientTest::ok).uri()).text()).isEqualTo("ok");
            assertThatThrownBy(client.get(demanding)::head)
                    .isInstanceOf(IOException.class)
                    .hasMessageContainingAll(KEY_STORE, name, cause)
                    .message()
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void keyStoreThatComesLaterIsTakenByAReload() throws Exception {
        setProperty(KEY_STORE, directory.resolve("keys.p12"));
        setProperty(KEY_STORE + "Password", Cert.PASSWORD);
        TestClient client = client(Flavor.SYNC, b -> b.reloadCertificates(true));
        saveKeyStore();

        assertThat(client.get(closing(JsseServer.speaking("TLSv1.3", CA)).uri()).text())
                .isEqualTo("CN=client");
    }

    @ParameterizedTest
    @CsvSource({"NONE", "classpath:keys.p12"})
    void keyStoreWithNoKeyForUsLeavesHttp3On(String name) throws Exception {
        URI uri = server(Flavor.HTTP3, ClientTest::ok).uri();
        setProperty(KEY_STORE, name);

        for (TestClient client : List.of(preferringHttp3(), client(Flavor.HTTP3))) {
            assertThat(client.get(uri).text()).isEqualTo("ok");
            assertThat(client.handshakes().get(0).applicationProtocol()).hasValue("h3");
        }
    }

    @Test
    void keyStoreWithAKeyGoesOverTcpUnlessHttp3IsRequired() throws Exception {
        URI open = server(Flavor.HTTP3, ClientTest::ok).uri();
        URI demanding = demandingServer("tls1.3");
        useReadableKeyStore();

        assertThat(preferringHttp3().get(demanding).text()).isEqualTo("ok");
        assertThat(client(Flavor.HTTP3).get(open).text()).isEqualTo("ok");
        TestClient requiring = client(
                Flavor.HTTP3,
                b -> ((PqAsyncHttpClient.Builder) b)
                        .http2Configuration(Http2Configuration.builder()
                                .healthCheckPingPeriod(SHORT)
                                .build()));
        assertThatThrownBy(requiring.get(demanding)::head)
                .hasMessageContaining("HTTP/3 cannot send that of " + KEY_STORE);
    }

    @Test
    @NotOnFips("It needs the legacy engine")
    void keyStoreWithAKeyDoesNotStopTheLegacyEngine() throws Exception {
        useReadableKeyStore();
        TestClient client = client(
                Flavor.ASYNC, b -> b.tlsCipherPreference(TlsCipherPreference.TLS_CIPHER_PREF_PQ_TLSv1_0_2021_05));
        LocalServer legacy =
                server(Flavor.ASYNC, LocalServer.builder().only(KeyExchange.X25519_KYBER512_R3), ClientTest::ok);
        URI demanding = closing(JsseServer.speaking("TLSv1.3", CA)).uri();

        assertThat(client.get(legacy.uri()).text()).isEqualTo("ok");
        // A server with no legacy hybrid is dialled again on the current engine, which does send the certificate.
        assertThat(client.get(demanding).text()).isEqualTo("CN=client");
    }

    @Test
    void proxyPortThatIsNoNumberMattersOnlyWhereItWouldBeUsed() throws Exception {
        URI uri = server(Flavor.SYNC_PLAIN, ClientTest::ok).uri();
        URI proxy = server(Flavor.SYNC_PLAIN, call -> call.reply("proxied")).uri();
        setProperty("http.proxyHost", "");
        setProperty("http.proxyPort", "${PROXY_PORT}");
        assertThat(client(Flavor.SYNC).get(uri).text()).isEqualTo("ok");

        setProperty("http.proxyHost", "127.0.0.1");
        assertThat(client(Flavor.SYNC, b -> b.proxyConfiguration(p -> p.endpoint(proxy)))
                        .get(uri)
                        .text())
                .isEqualTo("proxied");
        for (Flavor flavor : List.of(Flavor.SYNC, Flavor.ASYNC)) {
            assertThatThrownBy(client(flavor).get(uri)::head).hasMessageContaining("http.proxyPort is not a number");
        }
        setProperty("http.nonProxyHosts", "127.*");
        assertThat(client(Flavor.SYNC).get(uri).text()).isEqualTo("ok");
    }

    @Test
    void proxyHostThatIsNoNameFailsItsOriginsAndNeverGoesDirect() throws Exception {
        URI uri = server(Flavor.SYNC_PLAIN, ClientTest::ok).uri();
        setProperty("http.proxyHost", "${PROXY_HOST}");
        setProperty("http.nonProxyHosts", "localhost");
        TestClient client = client(Flavor.SYNC);

        assertThat(client.get(named("localhost", uri)).text()).isEqualTo("ok");
        assertThatThrownBy(client.get(uri)::head).hasMessageContainingAll("system properties", "${PROXY_HOST}");
    }

    @Test
    void proxyVariableForAnotherProgramStopsNoHostThatItExemptsAndNoBuildersOwnProxy() throws Exception {
        URI uri = server(Flavor.SYNC_PLAIN, ClientTest::ok).uri();
        Map<String, String> environment = Map.of("http_proxy", "socks5h://127.0.0.1:1", "no_proxy", "127.0.0.1");
        ChildJvm child = new ChildJvm();
        environment.forEach(child::env);

        assertThat(child.run(Get.class, uri)).contains("ok");
        assertThat(AmbientProxy.find(null, new AmbientProxy.Given(true, true), null, environment::get)
                        .nonProxyHosts())
                .containsExactly("127.0.0.1");
    }
}
