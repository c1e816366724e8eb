package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.http.FileStoreTlsKeyManagersProvider;
import software.amazon.awssdk.http.SystemPropertyTlsKeyManagersProvider;
import software.amazon.awssdk.http.TlsKeyManagersProvider;

class ClientCertificateTest extends ClientTest {
    private static final Cert CA = Cert.ca("client ca").selfSigned();
    private static final Cert OTHER_CA = Cert.ca("other ca").selfSigned();
    private static final Cert RSA =
            Cert.named("rsa").rsa().issuedBy(Cert.ca("client middle").issuedBy(CA));
    private static final Cert EC = Cert.named("ec").issuedBy(CA);
    private static final Cert P384 =
            Cert.named("p384").keys(Cert.keys("EC", 384)).issuedBy(OTHER_CA);

    @TempDir
    Path directory;

    private TestClient holding(Cert... identities) {
        return client(Flavor.ASYNC, b -> b.tlsKeyManagersProvider(() -> JsseServer.keyManagers(identities)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
    void rsaAndEcKeysAuthenticate(String protocol) throws Exception {
        URI uri = closing(JsseServer.speaking(protocol, CA, OTHER_CA)).uri();
        for (Cert identity : List.of(RSA, EC, P384)) {
            assertThat(holding(identity).get(uri).text())
                    .isEqualTo(identity.certificate().getSubjectX500Principal().getName());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
    void theCertificateIsChosenByTheIssuersThatTheServerNames(String protocol) throws Exception {
        TestClient client = holding(P384, RSA);

        assertThat(client.get(closing(JsseServer.speaking(protocol, CA)).uri()).text())
                .isEqualTo("CN=rsa");
        assertThat(client.get(closing(JsseServer.speaking(protocol, OTHER_CA)).uri())
                        .text())
                .isEqualTo("CN=p384");
        assertThat(client.get(closing(JsseServer.speaking(protocol)).uri()).text())
                .isEqualTo("anonymous");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
    void noneIsSentToAServerThatNamesOnlyOtherIssuers(String protocol) throws Exception {
        JsseServer optional = closing(new JsseServer(
                Pki.SERVER,
                socket -> {
                    socket.setEnabledProtocols(new String[] {protocol});
                    socket.setWantClientAuth(true);
                },
                CA));
        TestClient client = holding(P384);

        assertThat(client.get(optional.uri()).text()).isEqualTo("anonymous");
        assertThat(client.get(optional.uri()).text()).isEqualTo("anonymous");
        assertThat(holding(EC).get(optional.uri()).text()).isEqualTo("CN=ec");
        assertThatThrownBy(client.get(closing(JsseServer.speaking(protocol, CA)).uri())::head)
                .isInstanceOf(IOException.class);
    }

    @Test
    void keyStorePropertiesAreHonouredAndNeverSilentlyIgnored() throws Exception {
        URI uri = closing(JsseServer.speaking("TLSv1.3", CA)).uri();
        Path store = Cert.save(Cert.store("PKCS12", true, EC), directory.resolve("client.p12"));
        setProperty("javax.net.ssl.keyStore", store);
        setProperty("javax.net.ssl.keyStorePassword", Cert.PASSWORD);
        assertThat(client(Flavor.SYNC).get(uri).text()).isEqualTo("CN=ec");
        assertThatThrownBy(client(Flavor.SYNC, b -> b.tlsKeyManagersProvider(TlsKeyManagersProvider.noneProvider()))
                        .get(uri)::head)
                .isInstanceOf(IOException.class);

        setProperty("javax.net.ssl.keyStorePassword", "wrong");
        assertThatThrownBy(() -> client(
                        Flavor.SYNC, b -> b.tlsKeyManagersProvider(SystemPropertyTlsKeyManagersProvider.create())))
                .hasMessageContaining("javax.net.ssl.keyStore " + store);
        assertThatThrownBy(() -> client(
                        Flavor.SYNC,
                        b -> b.tlsKeyManagersProvider(
                                FileStoreTlsKeyManagersProvider.create(store, "PKCS12", "wrong"))))
                .hasMessageContaining("tlsKeyManagersProvider could not load");
    }

    @Test
    void keyThatDoesNotMatchItsCertificateIsNamed() throws Exception {
        Cert mismatched = new Cert(EC.certificate(), Cert.keys("EC", 256), CA);

        assertThatThrownBy(holding(mismatched)
                        .get(closing(JsseServer.speaking("TLSv1.3", CA)).uri())::head)
                .isInstanceOf(SSLHandshakeException.class)
                .hasMessageContaining("does not match its certificate");
    }

    @Test
    @NotOnFips("There is no legacy engine there")
    void legacyEngineRefusesOneByName() {
        assumeNative("the legacy engine");
        assertThatThrownBy(() -> client(
                        Flavor.ASYNC,
                        b -> b.tlsKeyManagersProvider(() -> JsseServer.keyManagers(EC))
                                .tlsCipherPreference(TlsCipherPreference.TLS_CIPHER_PREF_PQ_TLSv1_0_2021_05)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("tlsKeyManagersProvider", "legacy engine");
    }
}
