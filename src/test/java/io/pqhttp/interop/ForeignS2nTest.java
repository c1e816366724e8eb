package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.KeyExchange;
import io.pqhttp.PqClientBuilder;
import io.pqhttp.TlsCipherPreference;
import io.pqhttp.TlsInfo;
import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NotOnPortable;
import io.pqhttp.support.Peers;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.LocalServer;
import java.io.IOException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The legacy engine against conda-forge's own build of s2n 1.3.9, going by what that server saw. */
@Tag("interop")
@NotOnPortable("It has no legacy engine")
class ForeignS2nTest extends ClientTest {
    private LocalServer.Builder foreign() {
        return LocalServer.builder()
                .foreign(Peers.path("libserver-s2n-1.3.9.so").toString(), "PQ-TLS-1-0-2021-05-26");
    }

    private void assertBothSidesSee(String expected, Consumer<PqClientBuilder<?>> configure) throws IOException {
        LocalServer server = server(Flavor.ASYNC, foreign(), Call::echo);
        TestClient client = client(Flavor.ASYNC, configure);

        assertThat(client.post(server.uri(), Body.of("hello")).text()).isEqualTo("hello");
        assertThat(server.handshakes()).extracting("keyExchange").containsExactly(expected);
        assertThat(client.handshakes()).extracting(TlsInfo::keyExchange).containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "TLS_CIPHER_KMS_PQ_TLSv1_0_2019_06, secp256r1+BIKE1r1-Level1",
        "TLS_CIPHER_PREF_KMS_PQ_SIKE_TLSv1_0_2019_11, secp256r1+SIKEp503r1-KEM",
        "TLS_CIPHER_PREF_KMS_PQ_TLSv1_0_2020_02, secp256r1+BIKE1r2-Level1",
        "TLS_CIPHER_PREF_KMS_PQ_SIKE_TLSv1_0_2020_02, secp256r1+SIKEp434r3-KEM",
        "TLS_CIPHER_PREF_KMS_PQ_TLSv1_0_2020_07, secp256r1+kyber512r2",
        "TLS_CIPHER_PREF_PQ_TLSv1_0_2021_05, x25519_kyber-512-r3"
    })
    void everyConstant(TlsCipherPreference preference, String expected) throws Exception {
        assertBothSidesSee(expected, b -> b.tlsCipherPreference(preference));
    }

    /** Kyber-90s is in none of that build's policies. */
    @ParameterizedTest
    @EnumSource(value = KeyExchange.class, mode = EnumSource.Mode.MATCH_ALL, names = "(?!.*90S).*(KYBER|BIKE|SIKE).*")
    void everyHybrid(KeyExchange pinned) throws Exception {
        assertBothSidesSee(pinned.id(), b -> b.keyExchange(pinned));
    }
}
