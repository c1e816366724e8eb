package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.Await;
import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EveryClient;
import io.pqhttp.support.EveryTcpClient;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.LocalServer;
import java.net.URI;
import java.util.List;
import java.util.function.Consumer;
import java.util.logging.Level;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;

@NotOnFips("Its classical servers are pinned to X25519. FipsIT has its like.")
class RequirePostQuantumTest extends ClientTest {
    private LocalServer only(Flavor flavor, KeyExchange keyExchange) {
        return server(flavor, LocalServer.builder().only(keyExchange), ClientTest::ok);
    }

    @EveryTcpClient
    void sendsNoByteOverAClassicalConnection(Flavor flavor) throws Exception {
        TestClient client = client(flavor, b -> b.requirePostQuantum(true));
        for (KeyExchange classical : List.of(KeyExchange.X25519, KeyExchange.TLS12_SECP256R1)) {
            LocalServer server = only(flavor, classical);
            assertThatThrownBy(client.post(server.uri(), Body.of("secret"))::head)
                    .isInstanceOf(SSLHandshakeException.class)
                    .hasMessageContainingAll("requirePostQuantum", classical.id(), classical.protocol());
            Await.until(() -> server.accepted() == 1 && server.open() == 0);
            assertThat(server.received()).isZero();
        }
        assertThat(client.get(only(flavor, KeyExchange.SECP384R1_MLKEM1024).uri())
                        .text())
                .isEqualTo("ok");
    }

    @EveryClient
    void doesNotEvenConnectForPlainHttp(Flavor flavor) {
        LocalServer server = server(Flavor.ASYNC_PLAIN, ClientTest::ok);
        TestClient client = client(flavor, b -> b.requirePostQuantum(true));

        assertThatThrownBy(client.get(server.uri())::head)
                .isInstanceOf(SSLException.class)
                .hasMessageContaining("plain http");
        assertThatThrownBy(() -> client.warmUp(server.uri(), 1)).isInstanceOf(SSLException.class);
        assertThat(server.accepted()).isZero();
    }

    @EveryTcpClient
    void noBuilderLoosensTheJvmsRequirement(Flavor flavor) throws Exception {
        setProperty("pqhttp.requirePostQuantum", "true");
        LocalServer server = only(flavor, KeyExchange.X25519);

        for (Consumer<PqClientBuilder<?>> looser : List.<Consumer<PqClientBuilder<?>>>of(
                b -> b.requirePostQuantum(false),
                b -> b.requirePostQuantum(false).warnIfNotPostQuantum(true),
                b -> b.postQuantumExemptHosts(List.of("*")))) {
            assertThatThrownBy(client(flavor, looser).post(server.uri(), Body.of("secret"))::head)
                    .isInstanceOf(NotPostQuantumException.class)
                    .hasMessageContainingAll("-Dpqhttp.postQuantumExemptHosts", "A builder cannot loosen");
        }
        assertThat(server.received()).isZero();
    }

    @Test
    void builderCanBeStricterThanTheJvmAndExemptHostsFromItsOwnRequirement() throws Exception {
        URI classical = only(Flavor.SYNC, KeyExchange.X25519).uri();
        setProperty("pqhttp.requirePostQuantum", "warn");
        TestClient client = client(
                Flavor.SYNC,
                b -> b.dnsResolver(ClientTest::loopbackOnly)
                        .requirePostQuantum(true)
                        .postQuantumExemptHosts(List.of("old.pqhttp.test")));

        assertThatThrownBy(client.get(classical)::head).isInstanceOf(NotPostQuantumException.class);
        assertThat(client.get(named("old.pqhttp.test", classical)).text()).isEqualTo("ok");
        assertThat(logs.at(Level.WARNING)).hasSize(2).last().asString().startsWith("https://old.pqhttp.test");
    }

    @Test
    void classicalClientServesOnlyTheHostsThatTheJvmExempts() throws Exception {
        URI hybrid = server(Flavor.SYNC, ClientTest::ok).uri();
        Consumer<PqClientBuilder<?>> classical =
                b -> b.requirePostQuantum(false).postQuantumTlsEnabled(false).dnsResolver(ClientTest::loopbackOnly);
        setProperty("pqhttp.requirePostQuantum", "true");
        assertThatThrownBy(() -> client(Flavor.SYNC, classical))
                .hasMessageStartingWith("-Dpqhttp.requirePostQuantum=true contradicts postQuantumTlsEnabled(false)");

        setProperty("pqhttp.postQuantumExemptHosts", "old.pqhttp.test");
        TestClient client = client(Flavor.SYNC, classical);
        assertThat(client.get(named("old.pqhttp.test", hybrid)).text()).isEqualTo("ok");
        assertThatThrownBy(client.get(hybrid)::head).isInstanceOf(NotPostQuantumException.class);
    }

    @Test
    void refusesSikeAndAcceptsKyber() throws Exception {
        TestClient client = client(
                Flavor.ASYNC,
                b -> b.requirePostQuantum(true)
                        .tlsCipherPreference(TlsCipherPreference.TLS_CIPHER_PREF_KMS_PQ_TLSv1_0_2020_07));
        LocalServer sike = only(Flavor.ASYNC, KeyExchange.TLS12_SIKE_P434_R3);

        assertThatThrownBy(client.get(sike.uri())::head).hasMessageContaining("SIKE is broken");
        assertThat(sike.received()).isZero();
        assertThat(client.get(only(Flavor.ASYNC, KeyExchange.TLS12_KYBER512_R2).uri())
                        .text())
                .isEqualTo("ok");
    }

    @Test
    void exemptionCoversTheListedHostsAndNoOthers() throws Exception {
        URI classical = only(Flavor.ASYNC, KeyExchange.X25519).uri();
        setProperty("pqhttp.requirePostQuantum", "true");
        setProperty("pqhttp.postQuantumExemptHosts", "pqhttp.test, old.pqhttp.test,127.0.0.0/8");
        TestClient client = client(Flavor.SYNC, b -> b.dnsResolver(ClientTest::loopbackOnly));

        assertThat(client.get(named("old.pqhttp.test", classical)).text()).isEqualTo("ok");
        assertThat(client.get(server(Flavor.SYNC_PLAIN, ClientTest::ok).uri()).text())
                .isEqualTo("ok");
        assertThatThrownBy(client.get(named("new.pqhttp.test", classical))::head)
                .hasMessageContaining("requirePostQuantum");
        assertThatThrownBy(client(Flavor.SYNC, b -> b.postQuantumExemptHosts(List.of()))
                        .get(classical)::head)
                .hasMessageContaining("requirePostQuantum");
        assertThat(logs.at(Level.WARNING))
                .as("only the refusals")
                .hasSize(2)
                .allMatch(line -> line.startsWith("requirePostQuantum is set"));
    }

    @Test
    void warnLogsEachClassicalOriginOnceWhateverTheBuilderSays() throws Exception {
        Call.Handler closing = call -> call.reply("ok", "Connection", "close");
        URI classical = server(Flavor.ASYNC, LocalServer.builder().only(KeyExchange.X25519), closing)
                .uri();
        URI plain = server(Flavor.ASYNC_PLAIN, closing).uri();
        URI hybrid = server(Flavor.ASYNC, closing).uri();
        setProperty("pqhttp.requirePostQuantum", "WARN");
        TestClient client =
                client(Flavor.ASYNC, b -> b.warnIfNotPostQuantum(false).postQuantumExemptHosts(List.of("*")));

        for (URI uri : List.of(classical, plain, hybrid, classical, plain)) {
            assertThat(client.get(uri).text()).isEqualTo("ok");
        }
        assertThat(logs.at(Level.WARNING))
                .containsExactly(
                        classical + " is not post-quantum: it negotiated x25519 in TLSv1.3",
                        plain + " is not post-quantum: it is plain http");
    }

    @Test
    void preferencePropertyAppliesUnlessTheBuilderChooses() throws Exception {
        LocalServer server = server(Flavor.ASYNC, ClientTest::ok);
        setProperty("pqhttp.tlsCipherPreference", "TLS_CIPHER_NON_PQ_DEFAULT");
        client(Flavor.ASYNC).get(server.uri()).bytes();
        client(Flavor.ASYNC, b -> b.postQuantumTlsEnabled(true))
                .get(server.uri())
                .bytes();
        client(Flavor.ASYNC, b -> b.keyExchange(KeyExchange.X25519))
                .get(server.uri())
                .bytes();

        assertThat(server.handshakes())
                .extracting("keyExchange")
                .containsExactly("secp256r1", "X25519MLKEM768", "x25519");
    }
}
