package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.JsseClient;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.Pki;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLHandshakeException;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Certificates that other people's authorities issue, with JSSE as the peer and the oracle. */
class UnusualCertificatesTest extends ClientTest {
    private static final Cert CA = Cert.ca("unusual").rsa().selfSigned();

    /** DER sorts the parts of an RDN, and some authorities do not. */
    private static Cert withUnsortedName() throws GeneralSecurityException {
        Cert sorted = Cert.named("unsorted+OU=unit-1+OU=unit-2")
                .optionalExtension(
                        Extension.subjectAlternativeName,
                        new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1")))
                .issuedBy(CA);
        Signature signer = Signature.getInstance("SHA256withRSA");
        signer.initSign(CA.keys().getPrivate());
        signer.update(unsort(sorted.certificate().getTBSCertificate()));
        byte[] signature = signer.sign();
        byte[] der = unsort(sorted.certificate().getEncoded());
        System.arraycopy(signature, 0, der, der.length - signature.length, signature.length);
        X509Certificate unsorted = (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der));
        return new Cert(unsorted, sorted.keys(), CA);
    }

    private static byte[] unsort(byte[] der) {
        return new String(der, StandardCharsets.ISO_8859_1)
                .replace("unit-1", "unit-3")
                .getBytes(StandardCharsets.ISO_8859_1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
    void unsortedNameCrossesAsItWasSignedInBothDirections(String protocol) throws Exception {
        Cert unsorted = withUnsortedName();
        URI uri = closing(new JsseServer(unsorted, socket -> socket.setEnabledProtocols(new String[] {protocol}), CA))
                .uri();
        TestClient client = client(
                Flavor.SYNC,
                b -> b.trustedCertificates(Cert.bundle(CA))
                        .tlsKeyManagersProvider(() -> JsseServer.keyManagers(unsorted)));

        assertThat(client.get(uri).text()).contains("unit-2", "unit-3");
        assertThat(client.handshakes().get(0).peerCertificates()).startsWith(unsorted.certificate());
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
    void ed25519ClientKeyIsNamedOnlyWhereOneIsNeeded(String protocol) throws Exception {
        Cert edwards = Cert.named("edwards").keys(Cert.keys("Ed25519", 255)).issuedBy(CA);
        Cert ec = Cert.named("ec").issuedBy(CA);
        URI demanding = closing(JsseServer.speaking(protocol, CA)).uri();
        TestClient client = client(Flavor.SYNC, b -> b.tlsKeyManagersProvider(() -> JsseServer.keyManagers(edwards)));
        TestClient withBoth =
                client(Flavor.SYNC, b -> b.tlsKeyManagersProvider(() -> JsseServer.keyManagers(edwards, ec)));

        assertThat(client.get(closing(JsseServer.speaking(protocol)).uri()).text())
                .isEqualTo("anonymous");
        assertThatThrownBy(client.get(demanding)::head).hasMessageContaining("is Ed25519, and only RSA and EC keys");
        assertThat(withBoth.get(demanding).text()).isEqualTo("CN=ec");
    }

    @Test
    void nameThatEndsInADotIsRefusedAsByJsseAndTheErrorSaysWhy() throws Exception {
        Cert leaf = Cert.leaf("s3.store.test.").issuedBy(Pki.INTERMEDIATE);
        URI uri = closing(new JsseServer(leaf, socket -> {})).uri();
        TestClient client = client(Flavor.SYNC, b -> b.dnsResolver(ClientTest::loopbackOnly));

        assertThat(JsseClient.accepts(JsseServer.trustManagers(Pki.ROOT), "s3.store.test.", uri.getPort()))
                .isFalse();
        assertThatThrownBy(client.get(named("s3.store.test.", uri))::head)
                .isInstanceOf(SSLHandshakeException.class)
                .hasMessageContaining("A name in a certificate must not end in a dot");
    }
}
