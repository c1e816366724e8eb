package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.Pki;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * In TLS 1.2 an RSA key may sign or decrypt, and the JDK holds a certificate to the use that the cipher suite makes.
 */
@NotOnFips("It has no RSA key transport")
class KeyUsageTest extends ClientTest {
    private static final String SIGNS = "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256";
    private static final String DECRYPTS = "TLS_RSA_WITH_AES_128_GCM_SHA256";

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void verdictIsTheJdksForTheUseThatIsMade(boolean maySign, boolean signs) throws Exception {
        SSLContext jdk = SSLContext.getInstance("TLS");
        jdk.init(null, JsseServer.trustManagers(Pki.ROOT), null);
        Assumptions.assumeTrue(
                List.of(jdk.getDefaultSSLParameters().getCipherSuites()).contains(DECRYPTS),
                "Needs a JDK with RSA key transport");
        Cert leaf = Cert.leaf("127.0.0.1")
                .rsa()
                .extension(
                        Extension.keyUsage,
                        new KeyUsage(maySign ? KeyUsage.digitalSignature : KeyUsage.keyEncipherment))
                .issuedBy(Pki.ROOT);
        JsseServer server = closing(new JsseServer(leaf, socket -> {
            socket.setEnabledProtocols(new String[] {"TLSv1.2"});
            socket.setEnabledCipherSuites(new String[] {signs ? SIGNS : DECRYPTS});
        }));
        Throwable jdks;
        try (SSLSocket socket = (SSLSocket)
                jdk.getSocketFactory().createSocket("127.0.0.1", server.uri().getPort())) {
            jdks = catchThrowable(socket::startHandshake);
        }

        Throwable ours = catchThrowable(
                () -> client(Flavor.SYNC, b -> b.tlsCipherPreference(TlsCipherPreference.TLS_CIPHER_PREF_TLSv1_0_2023))
                        .get(server.uri())
                        .bytes());

        assertThat(jdks == null).isEqualTo(maySign == signs);
        assertThat(ours == null).as("accepted, or else %s", ours).isEqualTo(jdks == null);
    }
}
