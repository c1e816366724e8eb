package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.ClientHello;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.Peers;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.GoServer;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Relay;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which key shares each ClientHello has, as seen on the wire. */
@NotOnFips("Its hello has other groups")
class KeyShareTest extends ClientTest {
    private static final List<Integer> USUAL = List.of(0x11ec, 23);

    private final List<ClientHello> hellos = new CopyOnWriteArrayList<>();

    /** Notes each hello, also a second one after a HelloRetryRequest. */
    private URI watch(URI server) throws IOException {
        return closing(new Relay(server, number -> (toServer, piece, destination) -> {
                    // A change_cipher_spec of six bytes may come first.
                    int start = piece[0] == 20 ? 6 : 0;
                    if (toServer && piece.length > start + 5 && piece[start] == 22 && piece[start + 5] == 1) {
                        hellos.add(ClientHello.parse(Arrays.copyOfRange(piece, start, piece.length)));
                    }
                    Relay.FAITHFUL.pass(toServer, piece, destination);
                }))
                .uri();
    }

    private LocalServer closingServer(LocalServer.Builder builder) {
        return server(Flavor.ASYNC, builder, call -> call.reply("ok", "Connection", "close"));
    }

    /** Of the hellos since the last call. */
    private List<List<Integer>> takeShares() {
        List<List<Integer>> shares = hellos.stream().map(ClientHello::keyShares).toList();
        hellos.clear();
        return shares;
    }

    @ParameterizedTest
    @CsvSource({
        "SecP256r1MLKEM768, 0x11eb, 23",
        "SecP384r1MLKEM1024, 0x11ed, 23",
        "x25519, 0x11ec, 29",
        "secp384r1, 0x11ec, 24"
    })
    void secondConnectionToGoHasTheShareAndAHybridAndEveryGroup(String group, int hybrid, int curve) throws Exception {
        Peers.assumeInstalled();
        URI uri = watch(closing(new GoServer(Peers.path("go-server"), "-group=" + group))
                .uri());
        TestClient client = client(Flavor.ASYNC);
        client.get(uri.resolve("/?close")).bytes();
        List<Integer> groups = hellos.get(0).groups();
        assertThat(takeShares()).hasSize(2).startsWith(USUAL);

        assertThat(client.get(uri.resolve("/info")).text()).contains(" " + group + " ");
        assertThat(hellos.get(0).groups())
                .containsExactlyInAnyOrderElementsOf(groups)
                .isSortedAccordingTo((one, other) -> Boolean.compare(one < 256, other < 256));
        assertThat(takeShares()).containsExactly(List.of(hybrid, curve));
    }

    @Test
    void memoryIsForOneOriginAndKeepsItsTickets() throws Exception {
        assumeNative("session tickets");
        URI picky = watch(closingServer(LocalServer.builder()
                        .only(KeyExchange.SECP256R1_MLKEM768)
                        .tickets())
                .uri());
        TestClient client = client(Flavor.SYNC);
        client.get(picky).bytes();
        takeShares();
        client.get(picky).bytes();
        client.get(watch(closingServer(LocalServer.builder()).uri())).bytes();

        assertThat(takeShares()).containsExactly(List.of(0x11eb, 23), USUAL);
        assertThat(client.handshakes()).extracting(TlsInfo::resumed).containsExactly(false, true, false);
    }

    @Test
    void handshakeThatIsRefusedTeachesNothing() throws Exception {
        List<Cert> stranger = Cert.leaf("127.0.0.1").selfSigned().chain();
        URI impostor = watch(
                closingServer(LocalServer.builder().only(KeyExchange.X25519).chain(stranger))
                        .uri());
        URI classical = watch(
                closingServer(LocalServer.builder().only(KeyExchange.X25519)).uri());
        TestClient client = client(Flavor.ASYNC, builder -> builder.requirePostQuantum(true));
        for (URI uri : List.of(impostor, impostor, classical, classical)) {
            assertThatThrownBy(client.get(uri)::head).isInstanceOf(SSLException.class);
            assertThat(takeShares()).startsWith(USUAL);
        }
    }

    @Test
    void classicalOutcomeOfARememberedHybridIsTriedAgainWithTheUsualHello() throws Exception {
        LocalServer before = closingServer(LocalServer.builder().only(KeyExchange.SECP256R1_MLKEM768));
        URI uri = watch(before.uri());
        TestClient client = client(Flavor.ASYNC);
        client.get(uri).bytes();
        before.close();
        LocalServer after =
                closingServer(LocalServer.builder().only(KeyExchange.SECP256R1).port(before.port()));
        takeShares();
        client.get(uri).bytes();
        client.get(uri).bytes();

        assertThat(takeShares()).containsExactly(List.of(0x11eb, 23), USUAL, USUAL);
        assertThat(after.accepted()).isEqualTo(3);
        assertThat(client.handshakes()).hasSize(3);
    }

    @Test
    void pureMlKemNeverTakesTheHybridSharesPlace() throws Exception {
        URI uri = watch(
                closingServer(LocalServer.builder().only(KeyExchange.MLKEM1024)).uri());
        TestClient client = client(Flavor.ASYNC);
        client.get(uri).bytes();
        takeShares();
        client.get(uri).bytes();

        assertThat(takeShares()).containsExactly(USUAL, List.of(0x0202));
    }
}
