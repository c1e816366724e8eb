package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.TlsCipherPreference;
import io.pqhttp.TlsInfo;
import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EveryClient;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Peers;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.GoServer;
import java.io.IOException;
import java.net.URI;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("interop")
class GoTest extends ClientTest {
    private URI go(String... flags) throws IOException {
        return closing(new GoServer(Peers.path("go-server"), flags)).uri();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"X25519MLKEM768", "SecP256r1MLKEM768", "SecP384r1MLKEM1024", "x25519", "secp256r1", "secp384r1"})
    void theDefaultReachesEachGroupAndResumesOnIt(String group) throws Exception {
        URI uri = go("-group", group, "-tickets").resolve("/info?close");
        TestClient client = client(Flavor.ASYNC);

        assertThat(client.get(uri).text()).isEqualTo("HTTP/1.1 TLS 1.3 " + group + " resumed=false");
        assertThat(client.get(uri).text()).isEqualTo("HTTP/1.1 TLS 1.3 " + group + " resumed=" + !isPortable());
        assertThat(client.handshakes()).extracting(TlsInfo::keyExchange).containsExactly(group, group);
    }

    @Test
    void theDefaultPrefersAHybridAndReachesTls12() throws Exception {
        TestClient client = client(Flavor.HTTP2);

        assertThat(client.get(go("-http2").resolve("/info")).text()).startsWith("HTTP/2.0 TLS 1.3 X25519MLKEM768");
        assertThat(client.get(go("-http2", "-max-version", "0x303").resolve("/info"))
                        .text())
                .startsWith("HTTP/2.0 TLS 1.2");
    }

    @ParameterizedTest
    @EnumSource(TlsCipherPreference.class)
    void noConstantSpeaksTls11(TlsCipherPreference preference) throws Exception {
        assertThatThrownBy(client(Flavor.ASYNC, b -> b.tlsCipherPreference(preference))
                        .get(go("-max-version", "0x302"))::head)
                .isInstanceOf(SSLHandshakeException.class)
                .message()
                .containsAnyOf("old protocol version", "older than TLS 1.2", "handshake_failure");
    }

    @Test
    void serverWithoutHttp2IsNamed() throws Exception {
        assertThatThrownBy(client(Flavor.HTTP2).get(go())::head).hasMessageContaining("does not support HTTP/2");
    }

    @EveryClient
    void largeBodyIsEchoedWhileItIsStillBeingSent(Flavor flavor) throws Exception {
        byte[] bytes = Body.random(32 << 20);

        assertThat(client(flavor)
                        .post(
                                go("-http2", "-http3").resolve("/echo"),
                                Body.of(bytes).claiming(-1))
                        .bytes())
                .isEqualTo(bytes);
    }

    @Test
    void gracefulRestartsUnderHttp2LoadFailNoCallAndRepeatNone() throws Exception {
        URI uri = go("-http2");
        TestClient client = client(Flavor.HTTP2);
        // The server answers with how often it has seen that body.
        Traffic traffic = new Traffic(client, uri.resolve("/count"), "1");
        for (int i = 0; i < 5; i++) {
            traffic.awaitMore();
            client.get(uri.resolve("/restart")).bytes();
        }
        traffic.awaitMore();

        assertThat(traffic.stop()).isGreaterThan(1500);
        assertThat(client.handshakes()).hasSizeGreaterThan(5);
    }
}
