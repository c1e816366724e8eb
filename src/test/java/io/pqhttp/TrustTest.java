package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EveryTcpClient;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.Pending;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.logging.Level;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.utils.AttributeMap;

/** Where trust comes from. */
class TrustTest extends ClientTest {
    @TempDir
    Path directory;

    private TestClient byJvm() {
        return client(Flavor.ASYNC, b -> b.trustedCertificates(null));
    }

    private TestClient byManager(Flavor flavor, TrustManager... managers) {
        return client(
                flavor,
                b -> b.trustedCertificates(null)
                        .tlsTrustManagersProvider(() -> managers)
                        .dnsResolver(ClientTest::loopbackOnly));
    }

    @Test
    void cacertsDoesNotKnowAPrivateCa() {
        assertThatThrownBy(byJvm().get(server(Flavor.ASYNC, ClientTest::ok).uri())::head)
                .isInstanceOf(SSLHandshakeException.class)
                .hasMessageContaining("unknown issuer: /CN=pqhttp test root");
    }

    @ParameterizedTest
    @ValueSource(strings = {"JKS", "PKCS12", "PEM"})
    void trustStorePropertyIsHonoured(String type) throws Exception {
        Path store = type.equals("PEM")
                ? Pki.ROOT_PEM
                : Cert.save(Cert.store(type, false, Pki.ROOT), directory.resolve("store"));
        setProperty("javax.net.ssl.trustStore", store);
        setProperty("javax.net.ssl.trustStorePassword", Cert.PASSWORD);
        URI uri = server(Flavor.ASYNC, ClientTest::ok).uri();

        assertThat(byJvm().get(uri).text()).isEqualTo("ok");
        assertThatThrownBy(client(Flavor.ASYNC, b -> b.trustedCertificates(null).useTrustStoreSystemProperties(false))
                        .get(uri)::head)
                .hasMessageContaining("unknown issuer");
    }

    @ParameterizedTest
    @CsvSource({"JKS, secret", "JCEKS, secret", "PKCS12, ''"})
    void emptyPasswordIsNoneUnlessItIsTheStoresOwn(String type, String realPassword) throws Exception {
        Path store = directory.resolve("store");
        try (OutputStream out = Files.newOutputStream(store)) {
            Cert.store(type, false, Pki.ROOT).store(out, realPassword.toCharArray());
        }
        setProperty("javax.net.ssl.trustStore", store);
        setProperty("javax.net.ssl.trustStoreType", type);
        setProperty("javax.net.ssl.trustStorePassword", "");

        assertThat(byJvm().get(server(Flavor.ASYNC, ClientTest::ok).uri()).text())
                .isEqualTo("ok");
    }

    @Test
    void damagedCertificateInAStoreFailsTheBuild() throws Exception {
        Cert other = Cert.ca("other root").selfSigned();
        Path store = Cert.save(Cert.store("JKS", false, Pki.ROOT, other), directory.resolve("store"));
        setProperty("javax.net.ssl.trustStore", Files.write(store, other.damagedIn(Files.readAllBytes(store))));

        assertThatThrownBy(this::byJvm)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("javax.net.ssl.trustStore", "cannot be used");
    }

    @Test
    void storeThatCannotBeUsedFailsTheBuildByName() throws Exception {
        Path store = directory.resolve("store.p12");
        setProperty("javax.net.ssl.trustStore", store);
        assertThatThrownBy(this::byJvm)
                .hasMessageContainingAll("javax.net.ssl.trustStore", "store.p12", "No such file");

        Cert.save(Cert.store("PKCS12", false, Pki.ROOT), store);
        assertThatThrownBy(this::byJvm).hasMessageContaining("trustStorePassword");
        setProperty("javax.net.ssl.trustStorePassword", "hunter2");
        assertThatThrownBy(this::byJvm)
                .hasMessageContaining("password")
                .message()
                .doesNotContain("hunter2");

        Path keyOnly = Files.writeString(directory.resolve("key.pem"), Pki.ROOT.keyPem());
        assertThatThrownBy(() -> client(Flavor.ASYNC, b -> b.trustedCertificates(keyOnly)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("trustedCertificates", "key.pem", "no -----BEGIN CERTIFICATE-----");
        Path mislabelled =
                Files.writeString(keyOnly, Pki.ROOT.pem() + Pki.ROOT.keyPem().replace("PRIVATE KEY", "CERTIFICATE"));
        assertThatThrownBy(() -> client(Flavor.ASYNC, b -> b.trustedCertificates(mislabelled)))
                .hasMessageContaining("certificate number 2 cannot be parsed");
    }

    @EveryTcpClient
    void trustManagerJudgesTheChainAndTheHostIsStillChecked(Flavor flavor) throws Exception {
        for (KeyExchange keyExchange : List.of(KeyExchange.X25519_MLKEM768, KeyExchange.TLS12_SECP256R1)) {
            URI uri = server(flavor, LocalServer.builder().only(keyExchange), ClientTest::ok)
                    .uri();
            TestClient trusting = byManager(flavor, JsseServer.trustManagers(Pki.ROOT));

            assertThat(trusting.get(uri).text()).isEqualTo("ok");
            assertThatThrownBy(trusting.get(named("elsewhere.test", uri))::head)
                    .hasMessageContaining("wrong host name");
            assertThatThrownBy(byManager(
                                    flavor,
                                    JsseServer.trustManagers(Cert.ca("other").selfSigned()))
                            .get(uri)::head)
                    .isInstanceOf(SSLHandshakeException.class)
                    .hasMessageContaining("unable to find valid certification path");
        }
    }

    @Test
    void trustManagerThatHangsTimesOutAndHoldsUpNothingElse() throws Exception {
        LocalServer server = server(Flavor.ASYNC, ClientTest::ok);
        X509TrustManager hanging = (X509TrustManager) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {X509TrustManager.class}, (proxy, method, arguments) -> {
                    new CountDownLatch(1).await();
                    return null;
                });
        TestClient client = client(
                Flavor.ASYNC,
                b -> b.trustedCertificates(null)
                        .tlsTrustManagersProvider(() -> new TrustManager[] {hanging})
                        .tlsNegotiationTimeout(SHORT)
                        .numEventLoopThreads(1));
        Pending stuck = client.get(server.uri());

        assertThat(client.get(server(Flavor.ASYNC_PLAIN, ClientTest::ok).uri()).text())
                .isEqualTo("ok");
        assertThatThrownBy(stuck::head).hasMessageContaining("tlsNegotiationTimeout");
        assertThat(server.received()).isZero();
    }

    @Test
    void trustAllAcceptsAnythingAndSaysSo() throws Exception {
        Cert anyone = Cert.leaf("elsewhere.test").selfSigned();
        LocalServer server = server(Flavor.ASYNC, LocalServer.builder().chain(anyone.chain()), ClientTest::ok);
        AttributeMap trustAll = AttributeMap.builder()
                .put(SdkHttpConfigurationOption.TRUST_ALL_CERTIFICATES, true)
                .build();

        closing(PqHttpClient.builder().buildWithDefaults(trustAll)).warmUp(server.uri(), 1);
        assertThat(logs.at(Level.WARNING)).singleElement().asString().contains("TRUST_ALL_CERTIFICATES");
        assertThatThrownBy(() -> PqHttpClient.builder()
                        .tlsTrustManagersProvider(() -> null)
                        .buildWithDefaults(trustAll))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessage("TRUST_ALL_CERTIFICATES contradicts tlsTrustManagersProvider");
    }
}
