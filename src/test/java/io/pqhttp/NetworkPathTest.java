package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.internal.transport.DelayedClose;
import io.pqhttp.support.Await;
import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EveryTcpClient;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.Pending;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Relay;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What something between the client and the server can do. */
class NetworkPathTest extends ClientTest {
    private static final int ALERT = 21;
    private static final int APPLICATION_DATA = 23;

    /** A relay that gives the server's bytes to {@code tamper} once {@code armed} is set. */
    private URI tampered(LocalServer server, AtomicBoolean armed, UnaryOperator<byte[]> tamper) throws IOException {
        return closing(new Relay(
                        server.uri(),
                        number -> (toServer, piece, destination) -> Relay.FAITHFUL.pass(
                                toServer,
                                !toServer && armed.getAndSet(false) ? tamper.apply(piece) : piece,
                                destination)))
                .uri();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void middleboxThatStopsALargeHelloIsNamedAndThereIsNoSilentDowngrade(boolean resets) throws Exception {
        LocalServer server = server(Flavor.ASYNC, ClientTest::ok);
        Relay relay = closing(new Relay(server.uri(), number -> (toServer, piece, destination) -> {
            if (!toServer || piece.length <= 1400) {
                Relay.FAITHFUL.pass(toServer, piece, destination);
            } else if (resets) {
                throw new IOException("reset");
            }
        }));

        assertThatThrownBy(client(Flavor.ASYNC, b -> b.tlsNegotiationTimeout(PATIENT))
                        .get(relay.uri())::head)
                .isInstanceOf(SSLHandshakeException.class)
                .hasMessageContainingAll(
                        "ClientHello larger than one packet", "openssl s_client", "postQuantumTlsEnabled(false)");
        assertThat(relay.connections()).isOne();
        assertThat(client(Flavor.ASYNC, b -> b.postQuantumTlsEnabled(false))
                        .get(relay.uri())
                        .text())
                .isEqualTo("ok");
    }

    @Test
    void smallHelloGetsNoSuchHint() throws Exception {
        assertThatThrownBy(
                        client(Flavor.ASYNC, b -> b.postQuantumTlsEnabled(false).tlsNegotiationTimeout(SHORT))
                                .get(silentServer())::head)
                .hasMessageEndingWith("(tlsNegotiationTimeout)");
    }

    @Test
    void plainHttpServerOnAnHttpsUrlIsAHandshakeFailure() {
        LocalServer server = rawServer(Flavor.ASYNC_PLAIN, connection -> {
            connection.write("HTTP/1.1 400 Bad Request\r\n\r\n");
            connection.drain();
        });
        assertThatThrownBy(client(Flavor.ASYNC).get(URI.create("https://127.0.0.1:" + server.port()))::head)
                .isInstanceOf(SSLHandshakeException.class)
                .hasMessageContaining("not TLS");
    }

    @ParameterizedTest
    @EnumSource(
            value = KeyExchange.class,
            names = {"X25519_MLKEM768", "X25519_KYBER512_R3"})
    void corruptRecordFailsAtOnceWhileItsSocketIsHeldSilentOutsideThePool(KeyExchange keyExchange) throws Exception {
        assumeSupported(keyExchange);
        assumeNative("a blinding delay");
        AtomicBoolean armed = new AtomicBoolean();
        LocalServer server = server(Flavor.ASYNC, LocalServer.builder().only(keyExchange), call -> {
            armed.set(call.target().equals("/corrupt"));
            ok(call);
        });
        URI uri = tampered(server, armed, piece -> {
            piece[10] ^= 1;
            return piece;
        });
        TestClient client = client(Flavor.ASYNC, b -> b.keyExchange(keyExchange).maxConcurrency(1));
        for (int i = 0; i < DelayedClose.CAPACITY + 5; i++) {
            assertThatThrownBy(client.get(uri.resolve("/corrupt"))::bytes)
                    .isInstanceOf(SSLException.class)
                    .hasMessageContaining("DECRYPT");
        }
        assertThat(client.get(uri).text()).isEqualTo("ok");
        Await.until(() -> server.open() <= DelayedClose.CAPACITY + 1);
        assertThat(server.open()).isGreaterThan(1);

        client.closeClient();
        Await.until(() -> server.open() == 0);
    }

    static Stream<Arguments> forgeries() {
        return Stream.of(KeyExchange.X25519_MLKEM768, KeyExchange.X25519_KYBER512_R3)
                .flatMap(engine ->
                        IntStream.of(0, 20, ALERT, 22, 24, 0x80).mapToObj(type -> Arguments.of(engine, type)));
    }

    @ParameterizedTest
    @MethodSource("forgeries")
    @NotOnFips("It pins key exchanges that FIPS refuses")
    void recordCannotBeDroppedByChangingItsOuterType(KeyExchange keyExchange, int type) throws Exception {
        assertMiddleOfBodyCannotBeLost(keyExchange, piece -> {
            assertThat(piece[0]).isEqualTo((byte) APPLICATION_DATA);
            piece[0] = (byte) type;
            return piece;
        });
    }

    @ParameterizedTest
    @EnumSource(
            value = KeyExchange.class,
            names = {"X25519_MLKEM768", "X25519_KYBER512_R3", "TLS12_X25519", "TLS12_KYBER512_R3"})
    void closeNotifyCannotBeForged(KeyExchange keyExchange) throws Exception {
        assumeSupported(keyExchange);
        assertMiddleOfBodyCannotBeLost(keyExchange, piece -> new byte[] {ALERT, 3, 3, 0, 2, 1, 0});
    }

    /** The body runs to close, so only TLS can tell that something is missing. */
    private void assertMiddleOfBodyCannotBeLost(KeyExchange keyExchange, UnaryOperator<byte[]> tamper)
            throws Exception {
        AtomicBoolean armed = new AtomicBoolean();
        Semaphore headSeen = new Semaphore(0);
        LocalServer server = closing(LocalServer.builder().only(keyExchange).start(connection -> {
            connection.readHead();
            connection.write("HTTP/1.1 200 OK\r\n\r\nfirst ");
            headSeen.acquire();
            armed.set(true);
            connection.write("middle ");
            connection.write("last");
        }));
        Pending pending = client(Flavor.ASYNC, b -> b.keyExchange(keyExchange)).get(tampered(server, armed, tamper));
        pending.head();
        headSeen.release();

        assertThatThrownBy(pending::text).isInstanceOf(IOException.class);
    }

    @EveryTcpClient
    void everythingWorksWhenBytesComeOneAtATime(Flavor flavor) throws Exception {
        Relay relay = closing(new Relay(server(flavor, Call::echo).uri(), number -> (toServer, piece, destination) -> {
            for (byte b : piece) {
                destination.getOutputStream().write(b);
            }
        }));
        byte[] bytes = Body.random(20_000);

        assertThat(client(flavor).post(relay.uri(), Body.of(bytes)).bytes()).isEqualTo(bytes);
    }
}
