package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.pqhttp.support.Await;
import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EveryTcpClient;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.NotOnPortable;
import io.pqhttp.support.Pending;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalServer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The move from a 2019-2021 constant to the current engine. */
@NotOnPortable("There is no legacy engine there")
@NotOnFips("There is no legacy engine there")
class LegacyEngineTest extends ClientTest {
    private static final TlsCipherPreference OF_2021 = TlsCipherPreference.TLS_CIPHER_PREF_PQ_TLSv1_0_2021_05;

    private final AtomicInteger requests = new AtomicInteger();

    private LocalServer closingEachTime(LocalServer.Builder builder) {
        return server(Flavor.ASYNC, builder, call -> {
            requests.incrementAndGet();
            call.reply("ok", "Connection", "close");
        });
    }

    @ParameterizedTest
    @EnumSource(value = TlsCipherPreference.class, mode = EnumSource.Mode.MATCH_ALL, names = ".*_(2019|2020|2021)_.*")
    void serverOfTodayGivesMlKemForOneExtraHandshakeInAll(TlsCipherPreference legacy) throws Exception {
        for (LocalServer.Builder today :
                List.of(LocalServer.builder(), LocalServer.builder().only(KeyExchange.X25519_MLKEM768))) {
            requests.set(0);
            LocalServer server = closingEachTime(today);
            TestClient client =
                    client(Flavor.ASYNC, b -> b.tlsCipherPreference(legacy).requirePostQuantum(true));
            for (Pending pending : Stream.generate(() -> client.post(server.uri(), Body.of("x")))
                    .limit(8)
                    .toList()) {
                assertThat(pending.text()).isEqualTo("ok");
            }
            assertThat(client.post(server.uri(), Body.of("x")).text()).isEqualTo("ok");

            assertThat(requests).hasValue(9);
            assertThat(client.handshakes()).extracting(TlsInfo::keyExchange).containsOnly("X25519MLKEM768");
            Await.until(() -> server.accepted() == client.handshakes().size() + 1);
        }
    }

    @Test
    void classicalServerIsServedByTheCurrentEngineAndAskedAgainNextTime() throws Exception {
        LocalServer server =
                closingEachTime(LocalServer.builder().preference(TlsCipherPreference.TLS_CIPHER_NON_PQ_DEFAULT));
        TestClient client = client(Flavor.ASYNC, b -> b.tlsCipherPreference(OF_2021));
        client.get(server.uri()).bytes();
        client.get(server.uri()).bytes();

        // The legacy engine leads with X25519, and the current one with P-256.
        assertThat(client.handshakes())
                .extracting(TlsInfo::keyExchange, TlsInfo::postQuantum)
                .containsOnly(tuple("secp256r1", false));
        assertThat(server.accepted()).isEqualTo(4);
        assertThat(requests).hasValue(2);
    }

    @Test
    void certificateErrorIsFinal() {
        LocalServer server = closingEachTime(LocalServer.builder()
                .chain(Cert.leaf("127.0.0.1").rsa().selfSigned().chain()));

        assertThatThrownBy(client(Flavor.ASYNC, b -> b.tlsCipherPreference(OF_2021))
                        .get(server.uri())::head)
                .hasMessageContaining("unknown issuer");
        assertThat(server.accepted()).isOne();
    }

    @EveryTcpClient
    void bothEnginesCarryBulkDataSideBySide(Flavor flavor) throws Exception {
        LocalServer old = server(flavor, LocalServer.builder().preference(OF_2021), Call::echo);
        LocalServer today = server(flavor, Call::echo);
        TestClient client = client(flavor, b -> b.tlsCipherPreference(OF_2021));
        byte[] bytes = Body.random(4_000_000);
        for (Pending pending :
                List.of(client.post(old.uri(), Body.of(bytes)), client.post(today.uri(), Body.of(bytes)))) {
            assertThat(pending.bytes()).isEqualTo(bytes);
        }
        assertThat(client.handshakes())
                .extracting(TlsInfo::keyExchange)
                .containsExactlyInAnyOrder("x25519_kyber-512-r3", "X25519MLKEM768");
    }

    @Test
    void slowHandshakeIsComputedOffTheLoop() throws Exception {
        KeyExchange slow = KeyExchange.TLS12_SIKE_P503_R1;
        LocalServer server = closingEachTime(LocalServer.builder().only(slow));
        TestClient client = client(Flavor.ASYNC, b -> b.keyExchange(slow));

        Set<String> computing = new HashSet<>();
        Pending pending = client.get(server.uri());
        while (!pending.hasHeadOrFailed() || computing.isEmpty()) {
            pending = pending.hasHeadOrFailed() ? client.get(server.uri()) : pending;
            Thread.getAllStackTraces().forEach((thread, stack) -> {
                if (stack.length > 0 && stack[0].getMethodName().equals("tlsHandshake")) {
                    computing.add(thread.getName());
                }
            });
        }
        assertThat(pending.text()).isEqualTo("ok");
        assertThat(computing).allMatch(name -> name.contains("-worker-"));
    }
}
