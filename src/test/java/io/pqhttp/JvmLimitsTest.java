package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.child.EachPath;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NeedsNativeBuild;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.NotOnPortable;
import io.pqhttp.support.Peers;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the JVM forbids a JSSE client is left out on every path, and the error names the setting. {@link JdkVerdictTest}
 * compares the verdicts with JSSE's.
 */
@NotOnFips("It uses X25519 alone, ChaCha20, QUIC and the legacy engine")
@NeedsNativeBuild("Its servers are s2n's")
class JvmLimitsTest extends ClientTest {
    private static final String HYBRID = "> TLSv1.3 TLS_AES_128_GCM_SHA256 X25519MLKEM768";
    private static final String REFUSED = "> javax.net.ssl.SSLHandshakeException";

    @TempDir
    Path directory;

    private List<String> outcomes(ChildJvm jvm, String securityProperties, Object... settingsAndUrls) throws Exception {
        Path store = Cert.save(Cert.store("JKS", false, Pki.ROOT), directory.resolve("store"));
        Path properties = Files.writeString(directory.resolve("java.security"), securityProperties);
        return jvm.with("-Djavax.net.ssl.trustStore=" + store, "-Djava.security.properties=" + properties)
                .run(EachPath.class, settingsAndUrls)
                .lines()
                .filter(line -> line.startsWith("> ") || line.matches("WARNING: .*post-quantum.* rule out .*"))
                .toList();
    }

    private LocalServer only(KeyExchange keyExchange) {
        return server(Flavor.ASYNC, LocalServer.builder().only(keyExchange), ClientTest::ok);
    }

    private URI usual() {
        return server(Flavor.ASYNC, ClientTest::ok).uri();
    }

    @Test
    void forbiddenVersionReachesNeitherOriginNorProxyThoughItIsSetAfterBuild() throws Exception {
        LocalServer old = only(KeyExchange.TLS12_X25519);

        List<String> outcomes = outcomes(
                new ChildJvm().with("-Dlate.jdk.tls.client.protocols=TLSv1.3"),
                "",
                "default",
                old.uri(),
                old.uri(),
                usual(),
                "TLS12_X25519",
                old.uri(),
                "default",
                usual());

        assertThat(outcomes.subList(0, 3))
                .allSatisfy(line ->
                        assertThat(line).startsWith(REFUSED).contains("jdk.tls.client.protocols", "rule out TLSv1.2"));
        assertThat(outcomes.get(3)).isEqualTo(HYBRID);
        assertThat(old.handshakes()).isEmpty();
    }

    @Test
    void withoutTls13TheLossOfPostQuantumIsLoggedOrRefused() throws Exception {
        List<String> outcomes = outcomes(
                new ChildJvm(),
                "jdk.tls.disabledAlgorithms=TLSv1.3",
                "PREFERRED",
                usual(),
                "requirePostQuantum",
                usual());

        assertThat(outcomes.get(0)).contains("may not be post-quantum", "jdk.tls.disabledAlgorithms", "TLSv1.3");
        assertThat(outcomes.get(1)).startsWith("> TLSv1.2 ");
        assertThat(outcomes.get(3)).contains("NotPostQuantumException", "jdk.tls.disabledAlgorithms");
    }

    @Test
    void hybridsOutliveAListOfGroupsOnAJdkThatHasNone() throws Exception {
        List<String> outcomes = outcomes(
                new ChildJvm().with("-Djdk.tls.namedGroups=secp384r1"),
                "",
                "default",
                usual(),
                "TLS_CIPHER_NON_PQ_DEFAULT",
                usual(),
                "default",
                only(KeyExchange.X25519).uri());

        assertThat(outcomes.get(0)).isEqualTo(HYBRID);
        assertThat(outcomes.get(1)).endsWith(" secp384r1");
        assertThat(outcomes.get(2)).startsWith(REFUSED).contains("jdk.tls.namedGroups", "x25519");
    }

    /** BouncyCastle's provider stands in for a JDK that has hybrids. */
    @Test
    @Tag("interop")
    void hybridThatJsseKnowsCanBeForbiddenAndItsLossIsExplained() throws Exception {
        String provider = "security.provider.1=org.bouncycastle.jce.provider.BouncyCastleProvider\n"
                + "security.provider.2=org.bouncycastle.jsse.provider.BouncyCastleJsseProvider\n"
                + "security.provider.6=SUN\nkeystore.type=jks\n";
        String jdk25 = Peers.path("jdk25").toString();

        List<String> outcomes = outcomes(
                new ChildJvm().javaHome(jdk25).with("-Djdk.tls.namedGroups=SecP384r1MLKEM1024,x25519"),
                provider,
                "default",
                usual(),
                "requirePostQuantum",
                only(KeyExchange.X25519).uri());

        assertThat(outcomes.get(0)).contains("may not be post-quantum", "jdk.tls.namedGroups", "X25519MLKEM768");
        assertThat(outcomes.get(1)).endsWith(" SecP384r1MLKEM1024");
        assertThat(outcomes.get(3))
                .startsWith("> io.pqhttp.NotPostQuantumException")
                .contains("jdk.tls.namedGroups", "X25519MLKEM768");
    }

    @Test
    @NotOnPortable("It has no legacy engine")
    void legacyEngineKeepsToThem() throws Exception {
        LocalServer old = only(KeyExchange.TLS12_KYBER512_R2);

        List<String> outcomes = outcomes(
                new ChildJvm(),
                "jdk.tls.disabledAlgorithms=TLSv1.2, TLS_AES_128_GCM_SHA256",
                "TLS12_KYBER512_R2",
                old.uri(),
                "TLS_CIPHER_PREF_KMS_PQ_TLSv1_0_2020_07",
                usual(),
                "TLS_CIPHER_PREF_PQ_TLSv1_0_2021_05",
                only(KeyExchange.X25519_KYBER512_R3).uri());

        assertThat(outcomes.get(0)).startsWith(REFUSED).contains("jdk.tls.disabledAlgorithms", "rule out TLSv1.2");
        assertThat(outcomes.subList(1, 3))
                .containsExactly(
                        "> TLSv1.3 TLS_AES_256_GCM_SHA384 X25519MLKEM768",
                        "> TLSv1.3 TLS_AES_256_GCM_SHA384 x25519_kyber-512-r3");
        assertThat(old.handshakes()).isEmpty();
    }

    @Test
    @Tag("interop")
    @NotOnPortable("It has no QUIC")
    void quicKeepsToThem() throws Exception {
        URI uri = server(Flavor.HTTP3, ClientTest::ok).uri();
        String suites = "-Djdk.tls.client.cipherSuites=";

        assertThat(outcomes(new ChildJvm().with(suites + "TLS_CHACHA20_POLY1305_SHA256"), "", "REQUIRED", uri))
                .containsExactly("> TLSv1.3 TLS_CHACHA20_POLY1305_SHA256 X25519MLKEM768");
        assertThat(outcomes(new ChildJvm().with(suites + "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256"), "", "REQUIRED", uri))
                .last()
                .asString()
                .startsWith(REFUSED)
                .contains("jdk.tls.client.cipherSuites", "rule out TLSv1.3");
    }

    @Test
    void theyHoldUnderATrustManagerThatSeesNoHandshake() throws Exception {
        Cert small = Cert.leaf("127.0.0.1").keys(Cert.keys("RSA", 1536)).issuedBy(Pki.INTERMEDIATE);
        URI weak = server(Flavor.ASYNC, LocalServer.builder().chain(small.chain()), ClientTest::ok)
                .uri();

        List<String> outcomes = outcomes(
                new ChildJvm(),
                "jdk.tls.disabledAlgorithms=RSA keySize < 2048",
                "plainTrustManager",
                weak,
                "plainTrustManager",
                usual());

        assertThat(outcomes.get(0)).startsWith(REFUSED).contains("jdk.tls.disabledAlgorithms");
        assertThat(outcomes.get(1)).isEqualTo(HYBRID);
    }

    @Test
    void settingThatStopsJsseStopsUsAndIsNamed() throws Exception {
        assertThat(outcomes(new ChildJvm().with("-Djdk.tls.client.protocols=TLS1.3"), "", "default", usual()))
                .singleElement()
                .asString()
                .startsWith(REFUSED)
                .contains("jdk.tls.client.protocols", "cannot be read");
    }
}
