package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.JsseClient;
import io.pqhttp.support.NotOnPortable;
import io.pqhttp.support.Peers;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.Provider;
import java.security.Security;
import java.security.SignatureException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** SLH-DSA chains that OpenSSL issues. nginx serves them on OpenSSL, and quic-go over QUIC. */
@Tag("interop")
class SlhDsaTest extends ClientTest {
    private static final String FAST = "SLH-DSA-SHA2-128f";
    private static final String CURE = "Security.addProvider(new BouncyCastleProvider())";
    private static final BouncyCastleProvider PROVIDER = new BouncyCastleProvider();

    private enum Source {
        TRUSTED_CERTIFICATES,
        TRUST_STORE,
        TRUST_MANAGER
    }

    @TempDir
    Path directory;

    /** MINA SSHD registers the same provider, once for the JVM, so the tests of SFTP need it back. */
    @BeforeEach
    void startWithNoProvider() {
        Provider registered = Security.getProvider(PROVIDER.getName());
        if (registered != null) {
            Security.removeProvider(registered.getName());
            closing(() -> Security.addProvider(registered));
        }
    }

    private void register(int position) {
        Security.insertProviderAt(PROVIDER, position);
        closing(() -> Security.removeProvider(PROVIDER.getName()));
    }

    private void register() {
        register(Security.getProviders().length + 1);
    }

    private String openssl(String arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                "env",
                "-C",
                directory.toString(),
                Peers.path("nginx/bin/openssl").toString()));
        command.addAll(List.of(arguments.split(" ")));
        return ChildJvm.execute(Map.of(), command);
    }

    private static X509Certificate parse(byte[] encoded) throws Exception {
        return (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(encoded));
    }

    /** Leaves NAME.pem and NAME.key in the directory. Its issuer's are there already. */
    private Cert issue(String name, String options, KeyPair keys, Cert issuer) throws Exception {
        String signer = issuer == null
                ? ""
                : " -CA %1$s.pem -CAkey %1$s.key"
                        .formatted(issuer.certificate()
                                .getSubjectX500Principal()
                                .getName()
                                .substring("CN=".length()));
        openssl("req -x509 -config /dev/null -noenc -subj /CN=%1$s -out %1$s.pem %2$s%3$s"
                .formatted(name, options, signer));
        return new Cert(parse(Files.readAllBytes(directory.resolve(name + ".pem"))), keys, issuer);
    }

    private Cert authority(String name, String algorithm, Cert issuer) throws Exception {
        return issue(
                name,
                "-newkey " + algorithm + " -keyout " + name + ".key -addext basicConstraints=critical,CA:true",
                null,
                issuer);
    }

    private Cert leafUnder(Cert issuer) throws Exception {
        Files.writeString(directory.resolve("leaf.key"), Pki.SERVER.keyPem());
        return issue("leaf", "-key leaf.key -addext subjectAltName=IP:127.0.0.1", Pki.SERVER.keys(), issuer);
    }

    /** Each test has its own, since the JDK remembers a certificate and that its signature was good. */
    private Cert chain(String algorithm) throws Exception {
        return leafUnder(authority("intermediate", algorithm, authority("root", algorithm, null)));
    }

    private static Cert withBadSignature(Cert good) throws Exception {
        byte[] encoded = good.certificate().getEncoded();
        encoded[encoded.length - 100] ^= 1;
        return new Cert(parse(encoded), good.keys(), good.issuer());
    }

    private URI serve(Flavor flavor, Cert leaf) throws Exception {
        if (flavor != Flavor.HTTP3) {
            return closing(new Nginx(directory, leaf, Nginx.ANSWER)).uri();
        }
        LocalServer behind = server(Flavor.HTTP2, ClientTest::ok);
        gateway(behind, leaf.chain());
        return behind.uri();
    }

    private TestClient trusting(Flavor flavor, Source source, Cert root) throws Exception {
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        if (source == Source.TRUST_MANAGER) {
            factory.init(Cert.store("JKS", false, root));
        } else if (source == Source.TRUST_STORE) {
            setProperty(
                    "javax.net.ssl.trustStore",
                    Cert.save(Cert.store("PKCS12", false, root), directory.resolve("store")));
            setProperty("javax.net.ssl.trustStorePassword", Cert.PASSWORD);
        }
        return client(
                flavor,
                b -> b.trustedCertificates(source == Source.TRUSTED_CERTIFICATES ? Cert.bundle(root) : null)
                        .tlsTrustManagersProvider(source == Source.TRUST_MANAGER ? factory::getTrustManagers : null)
                        .dnsResolver(ClientTest::loopbackOnly));
    }

    private TestClient trusting(Cert root) throws Exception {
        return trusting(Flavor.ASYNC, Source.TRUSTED_CERTIFICATES, root);
    }

    static Stream<Object[]> everyTransportAndSource() {
        return Stream.of(Flavor.SYNC, Flavor.HTTP3)
                .flatMap(flavor -> Stream.of(Source.values()).map(source -> new Object[] {flavor, source}));
    }

    @ParameterizedTest
    @MethodSource("everyTransportAndSource")
    void chainIsRefusedWithTheCureUntilAProviderIsRegistered(Flavor flavor, Source source) throws Exception {
        Cert leaf = chain(FAST);
        TestClient client = trusting(flavor, source, leaf.root());
        URI uri = serve(flavor, leaf);

        assertThatThrownBy(client.get(uri)::head)
                .isInstanceOf(SSLHandshakeException.class)
                .hasMessageContainingAll("is signed with " + FAST, CURE);
        register();

        assertThatThrownBy(client.get(serve(flavor, withBadSignature(leaf)))::head)
                .isInstanceOf(SSLHandshakeException.class)
                .hasMessageContaining("signature check failed")
                .hasMessageNotContaining(CURE);
        assertThat(client.get(uri).text()).isEqualTo("ok");
        assertThat(client.handshakes().get(0).peerCertificates()).containsExactly(Cert.certificates(leaf.chain()));
    }

    /** In first place, the provider also parses the certificates and validates the path. */
    @ParameterizedTest
    @ValueSource(ints = {1, 100})
    void verdictOnASignatureIsOpenSsls(int position) throws Exception {
        register(position);
        Cert leaf = chain(FAST);
        Cert bad = withBadSignature(leaf.issuer());
        Files.writeString(directory.resolve("bad.pem"), bad.pem());
        TestClient client = trusting(leaf.root());

        assertThat(openssl("verify -CAfile root.pem -untrusted intermediate.pem leaf.pem"))
                .contains("leaf.pem: OK");
        assertThat(client.get(serve(Flavor.ASYNC, leaf)).text()).isEqualTo("ok");

        assertThatThrownBy(() -> openssl("verify -CAfile root.pem -untrusted bad.pem leaf.pem"))
                .hasMessageContaining("certificate signature failure");
        assertThatThrownBy(client.get(serve(Flavor.ASYNC, new Cert(leaf.certificate(), leaf.keys(), bad)))::head)
                .hasMessageContaining("/CN=intermediate is refused")
                .hasRootCauseInstanceOf(SignatureException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SLH-DSA-SHAKE-256f", "SLH-DSA-SHA2-128s"})
    void otherParameterSetsAreNamedAndAccepted(String algorithm) throws Exception {
        Cert leaf = leafUnder(authority("root", algorithm, null));
        TestClient client = trusting(leaf.root());
        URI uri = serve(Flavor.ASYNC, leaf);

        assertThatThrownBy(client.get(uri)::head).hasMessageContaining("is signed with " + algorithm + ",");
        register();
        assertThat(client.get(uri).text()).isEqualTo("ok");
    }

    /** OpenSSL cannot issue this one. */
    @Test
    void preHashSignatureIsNamedAndAccepted() throws Exception {
        Cert root = Cert.ca("root")
                .keys(Cert.postQuantumKeys(FAST + "-WITH-SHA256"))
                .selfSigned();
        TestClient client = trusting(root);
        URI uri = serve(Flavor.ASYNC, Cert.leaf("127.0.0.1").issuedBy(root));

        assertThatThrownBy(client.get(uri)::head).hasMessageContaining("is signed with Hash" + FAST + ",");
        register();
        assertThat(client.get(uri).text()).isEqualTo("ok");
    }

    @Test
    void chainIsHeldToTheSameChecksAsAnyOther() throws Exception {
        Cert leaf = chain(FAST);
        URI uri = serve(Flavor.ASYNC, leaf);
        assertThatThrownBy(client(Flavor.ASYNC).get(uri)::head).hasMessageContaining("unknown issuer: /CN=root");
        register();

        assertThatThrownBy(client(Flavor.ASYNC).get(uri)::head).hasMessageContaining("unknown issuer: /CN=root");
        assertThatThrownBy(trusting(leaf.root()).get(named("elsewhere.test", uri))::head)
                .hasMessageContaining("wrong host name");
        assertThatThrownBy(trusting(authority("root", FAST, null)).get(uri)::head)
                .hasMessageContaining("has another certificate of that name");
        assertThatThrownBy(trusting(Cert.ca("root").selfSigned()).get(uri)::head)
                .hasMessageContaining("signature failure");
    }

    /** The JDK then searches for a path, and does not say why it found none. */
    @ParameterizedTest
    @EnumSource(names = {"TRUSTED_CERTIFICATES", "TRUST_MANAGER"})
    @NotOnPortable("bctls fails on such a chain before the verdict")
    void chainWithAStrayCertificateInTls12GetsTheSameAnswers(Source source) throws Exception {
        Cert leaf = chain(FAST);
        Cert stray = new Cert(Pki.INTERMEDIATE.certificate(), null, leaf.root());
        Cert sent =
                new Cert(leaf.certificate(), leaf.keys(), new Cert(leaf.issuer().certificate(), null, stray));
        URI uri = closing(new Nginx(directory, sent, "ssl_protocols TLSv1.2; " + Nginx.ANSWER))
                .uri();
        TestClient client = trusting(Flavor.ASYNC, source, leaf.root());

        assertThatThrownBy(client.get(uri)::head).hasMessageContainingAll("is signed with " + FAST, CURE);
        register();
        assertThat(client.get(uri).text()).isEqualTo("ok");
    }

    @Test
    void jsseRefusesTheChainEvenWithAProvider() throws Exception {
        register();
        Cert leaf = chain(FAST);
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init(Cert.store("JKS", false, leaf.root(), Pki.ROOT));
        for (Cert served : List.of(Pki.SERVER, leaf)) {
            int port = serve(Flavor.ASYNC, served).getPort();

            assertThat(JsseClient.accepts(factory.getTrustManagers(), "127.0.0.1", port))
                    .isEqualTo(served.equals(Pki.SERVER));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ASYNC", "HTTP3"})
    void chainOver64KibIsRefused(Flavor flavor) throws Exception {
        register();
        Cert leaf = chain("SLH-DSA-SHA2-192f");

        assertThatThrownBy(trusting(flavor, Source.TRUSTED_CERTIFICATES, leaf.root())
                        .get(serve(flavor, leaf))::head)
                .isInstanceOf(SSLHandshakeException.class)
                .hasMessageContaining(isPortable() ? "exceeds the maximum" : "Bad message");
    }
}
