package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.pqhttp.TlsCipherPreference;
import io.pqhttp.TlsInfo;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** ML-DSA chains that BouncyCastle issues and nginx serves on OpenSSL. */
@Tag("interop")
class MlDsaTest extends ClientTest {
    private static final Cert TOP = leafOf("ML-DSA-87");

    @TempDir
    Path directory;

    private static Cert leafOf(String algorithm) {
        return Pki.leafOf(() -> Cert.postQuantumKeys(algorithm));
    }

    private Nginx nginx(Cert leaf, String groups) throws IOException {
        return closing(new Nginx(directory, leaf, "ssl_ecdh_curve " + groups + "; " + Nginx.ANSWER));
    }

    private TestClient trusting(Cert leaf, TlsCipherPreference preference) {
        return client(
                Flavor.ASYNC,
                b -> b.trustedCertificates(Cert.bundle(leaf.root()))
                        .tlsCipherPreference(preference)
                        .requirePostQuantum(true)
                        .dnsResolver(ClientTest::loopbackOnly));
    }

    @ParameterizedTest
    @ValueSource(ints = {44, 65, 87})
    void defaultVerifiesTheChainAndNamesTheSignature(int level) throws Exception {
        Cert leaf = leafOf("ML-DSA-" + level);
        TestClient client = trusting(leaf, null);

        assertThat(client.get(nginx(leaf, "X25519MLKEM768").uri()).text()).isEqualTo("ok");
        assertThat(client.handshakes().get(0).signatureScheme()).contains("mldsa" + level);
        assertThat(client.handshakes().get(0).peerCertificates()).containsExactly(Cert.certificates(leaf.chain()));
    }

    @Test
    void chainIsHeldToTheSameChecksAsAnyOther() throws Exception {
        URI uri = nginx(TOP, "X25519MLKEM768").uri();
        Cert forger = new Cert(TOP.issuer().certificate(), Cert.postQuantumKeys("ML-DSA-87"), TOP.root());
        Cert forged = Cert.leaf("127.0.0.1").keys(TOP.keys()).issuedBy(forger);

        assertThatThrownBy(client(Flavor.ASYNC).get(uri)::head).hasMessageContaining("unknown issuer");
        assertThatThrownBy(trusting(TOP, null).get(named("elsewhere.test", uri))::head)
                .hasMessageContaining("wrong host name");
        assertThatThrownBy(
                        trusting(TOP, null).get(nginx(forged, "X25519MLKEM768").uri())::head)
                .hasMessageContaining("signature failure");
    }

    @Test
    void cnsa2GetsMlKem1024AndMlDsa87() throws Exception {
        Nginx nginx = nginx(TOP, "X25519MLKEM768:MLKEM1024");
        TestClient client = trusting(TOP, TlsCipherPreference.TLS_CIPHER_PREF_CNSA_2);

        assertThat(client.get(nginx.uri()).text()).isEqualTo("ok");
        assertThat(nginx.log(1).get(0).group()).isEqualTo("MLKEM1024");
        assertThat(client.handshakes())
                .extracting(TlsInfo::cipherSuite, TlsInfo::signatureScheme)
                .containsExactly(tuple("TLS_AES_256_GCM_SHA384", Optional.of("mldsa87")));
    }

    @Test
    void cnsa2RefusesAnyOtherGroupKeyOrIssuer() throws Exception {
        Cert smallKey =
                Cert.leaf("127.0.0.1").keys(Cert.postQuantumKeys("ML-DSA-65")).issuedBy(TOP.issuer());
        Cert underRsa = Cert.leaf("127.0.0.1").keys(TOP.keys()).issuedBy(Pki.INTERMEDIATE);
        TestClient client = trusting(TOP, TlsCipherPreference.TLS_CIPHER_PREF_CNSA_2);
        for (Nginx nginx : List.of(nginx(TOP, "X25519MLKEM768"), nginx(smallKey, "MLKEM1024"))) {
            assertThatThrownBy(client.get(nginx.uri())::head).isInstanceOf(SSLHandshakeException.class);
        }

        URI mixed = nginx(underRsa, "MLKEM1024").uri();
        assertThatThrownBy(trusting(underRsa, TlsCipherPreference.TLS_CIPHER_PREF_CNSA_2)
                        .get(mixed)::head)
                .hasMessageContainingAll("allows only ML-DSA-87", "SHA256withRSA");
        assertThat(trusting(underRsa, null).get(mixed).text()).isEqualTo("ok");
    }
}
