package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.ClientHello;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.NotOnPortable;
import io.pqhttp.support.Pending;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import io.pqhttp.testing.Relay;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.security.SecureRandom;
import java.security.cert.CertificateEncodingException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.tls.Certificate;
import org.bouncycastle.tls.CertificateEntry;
import org.bouncycastle.tls.DefaultTlsServer;
import org.bouncycastle.tls.NamedGroup;
import org.bouncycastle.tls.SignatureScheme;
import org.bouncycastle.tls.TlsCredentials;
import org.bouncycastle.tls.TlsServerProtocol;
import org.bouncycastle.tls.TlsUtils;
import org.bouncycastle.tls.crypto.TlsCryptoParameters;
import org.bouncycastle.tls.crypto.TlsECConfig;
import org.bouncycastle.tls.crypto.impl.bc.BcDefaultTlsCredentialedSigner;
import org.bouncycastle.tls.crypto.impl.bc.BcTlsCrypto;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A server cannot lead a client to weaker TLS than a JSSE client of today would take. */
class TlsStrengthTest extends ClientTest {
    private static final int EXTENDED_MASTER_SECRET = 23;

    @ParameterizedTest
    @EnumSource(
            names = {
                "TLS_CIPHER_PQ_DEFAULT",
                "TLS_CIPHER_SYSTEM_DEFAULT",
                "TLS_CIPHER_PREF_PQ_TLSv1_2_2023",
                "TLS_CIPHER_NON_PQ_DEFAULT"
            })
    void serverThatPrefersKeyTransportStillGivesForwardSecrecy(TlsCipherPreference preference) throws Exception {
        JsseServer server = closing(new JsseServer(Pki.SERVER, socket -> {
            SSLParameters parameters = new SSLParameters(
                    new String[] {
                        "TLS_RSA_WITH_AES_128_GCM_SHA256",
                        "TLS_RSA_WITH_AES_128_CBC_SHA",
                        "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256"
                    },
                    new String[] {"TLSv1.2"});
            parameters.setUseCipherSuitesOrder(true);
            socket.setSSLParameters(parameters);
        }));
        TestClient client = client(Flavor.SYNC, b -> b.tlsCipherPreference(preference));

        client.get(server.uri()).bytes();

        assertThat(client.handshakes().get(0).cipherSuite()).isEqualTo("ECDHE-RSA-AES128-GCM-SHA256");
    }

    /** The next server at that address may have only TLS 1.2. */
    @Test
    @NotOnPortable("It resumes no session")
    void helloWithATls13TicketOffersTheExtendedMasterSecret() throws Exception {
        LocalServer server =
                server(Flavor.SYNC, LocalServer.builder().tickets(), call -> call.reply("ok", "Connection", "close"));
        Map<Integer, byte[]> hellos = new ConcurrentHashMap<>();
        Relay relay = closing(new Relay(server.uri(), number -> (toServer, piece, destination) -> {
            hellos.putIfAbsent(number, piece);
            Relay.FAITHFUL.pass(toServer, piece, destination);
        }));
        TestClient client = client(Flavor.SYNC);

        client.get(relay.uri()).bytes();
        client.get(relay.uri()).bytes();

        assertThat(hellos.values().stream()
                        .map(hello -> ClientHello.parse(hello).extensions()))
                .allMatch(extensions -> extensions.containsKey(EXTENDED_MASTER_SECRET))
                .anyMatch(extensions -> extensions.containsKey(ClientHello.PRE_SHARED_KEY));
    }

    @Test
    void tls13HandshakeSignedWithPkcs1IsRefused() throws Exception {
        assertRefused(
                client(Flavor.ASYNC),
                new Pkcs1Server(),
                isPortable() ? "rsa_pkcs1_sha256" : "a scheme that was not offered");
    }

    @Test
    @NotOnPortable("It has no legacy engine")
    @NotOnFips("It has no legacy engine")
    void legacyEngineRefusesACurveThatItDidNotOffer() throws Exception {
        Pkcs1Server server = new Pkcs1Server() {
            @Override
            public TlsECConfig getECDHConfig() {
                return new TlsECConfig(NamedGroup.secp384r1);
            }
        };

        assertRefused(
                client(Flavor.ASYNC, b -> b.keyExchange(KeyExchange.LEGACY_TLS12_SECP256R1)),
                server,
                "secp384r1, which was not offered");
    }

    private void assertRefused(TestClient client, Pkcs1Server server, String words) throws IOException {
        ServerSocket listener = closing(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        Pending call = client.get(URI.create("https://127.0.0.1:" + listener.getLocalPort()));
        Socket socket = closing(listener.accept());
        socket.setSoTimeout(3000);
        try {
            new TlsServerProtocol(socket.getInputStream(), socket.getOutputStream()).accept(server);
        } catch (IOException refused) {
            // What the client says is asserted below.
        }
        socket.close();

        assertThatThrownBy(call::head).isInstanceOf(SSLHandshakeException.class).hasMessageContaining(words);
    }

    /** Signs with rsa_pkcs1_sha256 in any version of TLS. */
    private static class Pkcs1Server extends DefaultTlsServer {
        Pkcs1Server() {
            super(new BcTlsCrypto(new SecureRandom()));
        }

        @Override
        public TlsCredentials getCredentials() throws IOException {
            CertificateEntry[] entries = new CertificateEntry[Pki.SERVER.chain().size()];
            for (int i = 0; i < entries.length; i++) {
                try {
                    byte[] der = Pki.SERVER.chain().get(i).certificate().getEncoded();
                    entries[i] = new CertificateEntry(getCrypto().createCertificate(der), null);
                } catch (CertificateEncodingException e) {
                    throw new IOException(e);
                }
            }
            return new BcDefaultTlsCredentialedSigner(
                    new TlsCryptoParameters(context),
                    (BcTlsCrypto) getCrypto(),
                    PrivateKeyFactory.createKey(Pki.SERVER.keys().getPrivate().getEncoded()),
                    new Certificate(TlsUtils.isTLSv13(context) ? new byte[0] : null, entries),
                    SignatureScheme.getSignatureAndHashAlgorithm(SignatureScheme.rsa_pkcs1_sha256));
        }
    }
}
