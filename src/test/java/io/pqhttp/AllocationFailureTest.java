package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.internal.engine.jni.TlsLibrary;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EveryTcpClient;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.Resources;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.util.function.Consumer;
import javax.net.ssl.KeyManager;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Fails each native allocation of a whole request in turn. It needs the build of -Psanitize. */
@Tag("sanitize")
class AllocationFailureTest extends ClientTest {
    private void sweep(TlsLibrary engine, Flavor flavor, URI uri, Consumer<PqClientBuilder<?>> configure) {
        long baseline = Resources.now().nativeBytes();
        int failures = 0;
        for (long nth = 1; ; nth++) {
            boolean failed = false;
            engine.failAllocation(nth);
            try (TestClient client = new TestClient(flavor, configure)) {
                assertThat(client.get(uri).text() + client.get(uri).text()).isIn("okok", "CN=clientCN=client");
            } catch (IOException | IllegalArgumentException e) {
                failed = true;
            }
            boolean reached = engine.failAllocation(0) == 0;
            assertThat(Resources.now().nativeBytes())
                    .as("after failing allocation %d", nth)
                    .isEqualTo(baseline);
            if (!reached) {
                assertThat(failed).isFalse();
                assertThat(failures).isGreaterThan(2);
                return;
            }
            failures += failed ? 1 : 0;
        }
    }

    @EveryTcpClient
    void withResumption(Flavor flavor) {
        LocalServer server = server(
                flavor,
                LocalServer.builder().tickets(),
                call -> call.reply("ok", flavor.isMultiplexed() ? "X" : "Connection", "close"));
        sweep(
                TlsLibrary.CURRENT,
                flavor,
                named("localhost", server.uri()),
                b -> b.localAddress(InetAddress.getLoopbackAddress()));
    }

    @ParameterizedTest
    @EnumSource(
            value = KeyExchange.class,
            names = {"X25519_KYBER512_R3", "TLS12_KYBER512_R3"})
    void onTheLegacyEngine(KeyExchange keyExchange) {
        LocalServer server = server(Flavor.ASYNC, LocalServer.builder().only(keyExchange), ClientTest::ok);
        sweep(TlsLibrary.LEGACY, Flavor.ASYNC, server.uri(), b -> b.keyExchange(keyExchange));
    }

    @Test
    void withAClientCertificate() throws Exception {
        Cert ca = Cert.ca("ca").selfSigned();
        KeyManager[] keys = JsseServer.keyManagers(Cert.named("client").rsa().issuedBy(ca));
        sweep(
                TlsLibrary.CURRENT,
                Flavor.SYNC,
                closing(JsseServer.speaking("TLSv1.3", ca)).uri(),
                b -> b.tlsKeyManagersProvider(() -> keys));
    }
}
