package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.LocalServer;
import java.net.URI;
import java.util.function.Function;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.NullSource;

/** A pinned or legacy key exchange is for the origin alone, but the least version holds for an https proxy too. */
@NotOnFips("Its proxy is pinned to X25519")
class ProxyTlsVersionTest extends ClientTest {
    @ParameterizedTest
    @NullSource
    @EnumSource(names = {"X25519_MLKEM768", "X25519_KYBER512_R3"})
    void proxyWithOnlyTls12HearsNothingUnderAMinimumOfTls13(KeyExchange pinned) throws Exception {
        LocalServer proxy = closing(
                LocalServer.builder().only(KeyExchange.TLS12_X25519).serve(call -> call.reply(403, new byte[0])));
        URI origin = silentServer();
        Function<TlsVersion, TestClient> withMinimum = version -> client(
                Flavor.ASYNC,
                b -> b.keyExchange(pinned).minTlsVersion(version).proxyConfiguration(p -> p.endpoint(proxy.uri())));

        assertThatThrownBy(withMinimum.apply(TlsVersion.TLS_1_3).get(origin)::head)
                .isInstanceOf(SSLHandshakeException.class);
        assertThat(proxy.handshakes()).isEmpty();

        assertThatThrownBy(withMinimum.apply(null).get(origin)::head).hasMessageContainingAll("gave no tunnel", "403");
    }
}
