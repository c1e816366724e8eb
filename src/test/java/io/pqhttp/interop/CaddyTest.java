package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import io.pqhttp.TlsInfo;
import io.pqhttp.support.Await;
import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NotOnPortable;
import io.pqhttp.support.Peers;
import io.pqhttp.support.Pending;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.Pki;
import io.pqhttp.testing.UdpRelay;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** HTTP/3 against caddy, which passes /echo on to a local server. */
@Tag("interop")
@NotOnPortable("It has no HTTP/3")
class CaddyTest extends ClientTest {
    private static final int LARGE = 64 << 20;

    @TempDir
    Path directory;

    private URI caddy;

    @BeforeEach
    void startCaddy() throws IOException {
        int port = freePort();
        Files.writeString(directory.resolve("server.pem"), Cert.pem(Pki.SERVER.chain()) + Pki.SERVER.keyPem());
        Path configuration = Files.writeString(directory.resolve("Caddyfile"), """
                {
                  admin off
                  auto_https off
                  ocsp_stapling off
                  persist_config off
                  storage file_system %1$s/storage
                }
                https://:%2$d {
                  bind 127.0.0.1
                  tls %1$s/server.pem %1$s/server.pem
                  respond /info "{http.request.proto} {http.request.tls.server_name}"
                  reverse_proxy /echo 127.0.0.1:%3$d
                }
                """.formatted(
                        directory, port, server(Flavor.ASYNC_PLAIN, Call::echo).port()));
        Path log = directory.resolve("log");
        closing(new Daemon(
                port, log, "env", "HOME=" + directory, Peers.path("caddy/bin/caddy"), "run", "-c", configuration));
        Await.until(() -> contentOf(log.toFile()).contains("serving initial configuration"));
        caddy = URI.create("https://127.0.0.1:" + port);
    }

    @Test
    void requestGoesOverHttp3WithAHybridAndNoAddressAsServerName() throws Exception {
        TestClient client = client(Flavor.HTTP3, b -> b.requirePostQuantum(true).dnsResolver(ClientTest::loopbackOnly));

        assertThat(client.get(named("localhost", caddy).resolve("/info")).text())
                .isEqualTo("HTTP/3.0 localhost");
        assertThat(client.get(caddy.resolve("/info")).text()).isEqualTo("HTTP/3.0 ");
        assertThat(client.handshakes()).extracting(TlsInfo::keyExchange).containsOnly("X25519MLKEM768");
    }

    @Test
    void hundredsOfStreamsShareAFewConnections() throws Exception {
        TestClient client = client(Flavor.HTTP3, b -> b.maxConcurrency(300));
        List<Pending> calls = IntStream.range(0, 1000)
                .mapToObj(size -> client.post(caddy.resolve("/echo"), Body.of(Body.random(size))))
                .toList();
        for (int size = 0; size < calls.size(); size++) {
            assertThat(calls.get(size).bytes()).isEqualTo(Body.random(size));
        }
        assertThat(client.handshakes()).hasSize(3);
    }

    @Test
    void largeBodiesArriveIntactEachWayWhenDatagramsAreLostAndReordered() throws Exception {
        Random random = new Random(3);
        AtomicIntegerArray fates = new AtomicIntegerArray(20);
        UdpRelay relay = closing(new UdpRelay(0, caddy.getPort(), (toServer, size) -> {
            int fate = random.nextInt(fates.length());
            fates.incrementAndGet(fate);
            return fate == 0 ? UdpRelay.DROP : fate == 1 ? 300_000 : 0;
        }));
        byte[] bytes = Body.random(LARGE);

        assertThat(client(Flavor.HTTP3)
                        .post(relay.uri().resolve("/echo"), Body.of(bytes))
                        .bytes())
                .isEqualTo(bytes);
        assertThat(Math.min(relay.bytesToServer(), relay.bytesToClient())).isGreaterThan(LARGE * 104L / 100);
        assertThat(Math.min(fates.get(0), fates.get(1))).isGreaterThan(1000);
    }
}
