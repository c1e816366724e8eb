package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.pqhttp.support.Await;
import io.pqhttp.support.ClientHello;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EveryTcpClient;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.NotOnPortable;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.Http2Call;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import io.pqhttp.testing.Relay;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@NotOnPortable("It resumes no session")
class ResumptionTest extends ClientTest {
    private LocalServer ticketing(Flavor flavor, LocalServer.Builder builder) {
        return server(flavor, builder.tickets(), call -> {
            if (call instanceof Http2Call stream) {
                stream.peer().goAway(stream.id());
            }
            call.reply("ok", flavor.isMultiplexed() ? "X" : "Connection", "close");
        });
    }

    private static void call(TestClient client, URI uri, int times) throws IOException {
        for (int i = 0; i < times; i++) {
            assertThat(client.get(uri).text()).isEqualTo("ok");
        }
    }

    @EveryTcpClient
    void tls13ResumesWithAFreshHybridShareAndNoEarlyData(Flavor flavor) throws Exception {
        LocalServer server = ticketing(flavor, LocalServer.builder());
        Map<Integer, byte[]> hellos = new ConcurrentHashMap<>();
        Relay relay = closing(new Relay(server.uri(), number -> (toServer, piece, destination) -> {
            hellos.putIfAbsent(number, piece);
            Relay.FAITHFUL.pass(toServer, piece, destination);
        }));
        TestClient client = client(flavor, b -> b.requirePostQuantum(true));
        call(client, relay.uri(), 4);

        assertThat(server.handshakes()).extracting("resumed").containsExactly(false, true, true, true);
        assertThat(server.handshakes()).extracting("keyExchange").containsOnly("X25519MLKEM768");
        TlsInfo last = client.handshakes().get(3);
        assertThat(last.resumed() && last.postQuantum()).isTrue();
        assertThat(last.signatureScheme()).isEmpty();
        assertThat(last.peerCertificates()).containsExactly(Cert.certificates(Pki.SERVER.chain()));
        List<Map<Integer, ByteBuffer>> sent = hellos.values().stream()
                .map(hello -> ClientHello.parse(hello).extensions())
                .toList();
        assertThat(sent)
                .extracting(extensions -> extensions.get(ClientHello.KEY_SHARE))
                .doesNotHaveDuplicates();
        assertThat(sent).noneMatch(extensions -> extensions.containsKey(ClientHello.EARLY_DATA));
    }

    @Test
    @NotOnFips("Its server is pinned to X25519")
    void tls12ResumesAndKeepsItsKeyExchangesName() throws Exception {
        LocalServer server = ticketing(Flavor.ASYNC, LocalServer.builder().only(KeyExchange.TLS12_X25519));
        TestClient client = client(Flavor.ASYNC);
        call(client, server.uri(), 4);

        assertThat(server.handshakes()).extracting("resumed").containsExactly(false, true, true, true);
        assertThat(client.handshakes())
                .extracting(TlsInfo::keyExchange, TlsInfo::postQuantum)
                .containsOnly(tuple("x25519", false));
    }

    @Test
    @NotOnFips("There is no legacy engine there")
    void switchedOffOrOnTheLegacyEngineEveryHandshakeIsFull() throws Exception {
        LocalServer today = ticketing(Flavor.ASYNC, LocalServer.builder());
        call(client(Flavor.ASYNC, b -> b.sessionResumptionEnabled(false)), today.uri(), 2);
        LocalServer old = ticketing(Flavor.ASYNC, LocalServer.builder().only(KeyExchange.TLS12_KYBER512_R3));
        call(client(Flavor.ASYNC, b -> b.keyExchange(KeyExchange.TLS12_KYBER512_R3)), old.uri(), 2);

        assertThat(List.of(today, old))
                .flatExtracting(LocalServer::handshakes)
                .extracting("resumed")
                .containsOnly(false);
    }

    @Test
    void ticketIsForOneHostAndOneClient() throws Exception {
        LocalServer server = ticketing(Flavor.ASYNC, LocalServer.builder());
        TestClient client = client(Flavor.ASYNC, b -> b.dnsResolver(ClientTest::loopbackOnly));
        call(client, server.uri(), 1);

        assertThatThrownBy(client.get(named("elsewhere.test", server.uri()))::head)
                .hasMessageContaining("wrong host name");
        assertThatThrownBy(
                        client(Flavor.ASYNC, b -> b.trustedCertificates(null)).get(server.uri())::head)
                .hasMessageContaining("unknown issuer");
    }

    @ParameterizedTest
    @EnumSource(
            value = KeyExchange.class,
            names = {"X25519_MLKEM768", "TLS12_X25519"})
    @NotOnFips("Its server is pinned to X25519")
    void ticketThatTheServerForgotMeansAFullHandshakeWithItsChecks(KeyExchange before) throws Exception {
        LocalServer first = ticketing(Flavor.ASYNC, LocalServer.builder().only(before));
        TestClient client = client(Flavor.ASYNC);
        call(client, first.uri(), 1);
        first.close();

        LocalServer upgraded = ticketing(Flavor.ASYNC, LocalServer.builder().port(first.port()));
        call(client, first.uri(), 1);
        assertThat(upgraded.handshakes())
                .extracting("resumed", "keyExchange")
                .containsExactly(tuple(false, "X25519MLKEM768"));
        upgraded.close();

        ticketing(
                Flavor.ASYNC,
                LocalServer.builder()
                        .port(first.port())
                        .chain(Cert.leaf("127.0.0.1").selfSigned().chain()));
        assertThatThrownBy(client.get(first.uri())::head).hasMessageContaining("unknown issuer");
    }

    @Test
    void ticketAndVerdictExpireWithTheCertificate() throws Exception {
        Cert brief = Cert.leaf("127.0.0.1")
                .valid(Duration.ofDays(-1), Duration.ofSeconds(4))
                .issuedBy(Pki.ROOT);
        LocalServer server = ticketing(Flavor.ASYNC, LocalServer.builder().chain(brief.chain()));
        TestClient client = client(Flavor.ASYNC);
        call(client, server.uri(), 1);

        Await.until(() -> Instant.now()
                .minusSeconds(1)
                .isAfter(brief.certificate().getNotAfter().toInstant()));
        assertThatThrownBy(client.get(server.uri())::head).hasMessageContaining("expired");
    }
}
