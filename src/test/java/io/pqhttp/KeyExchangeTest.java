package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EveryTcpClient;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NeedsNativeBuild;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import io.pqhttp.testing.Relay;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What is offered and agreed, on both engines, going by what the server saw. */
@NotOnFips("Most of these are refused there. FipsIT has the others.")
@NeedsNativeBuild("It holds each engine to what s2n saw")
class KeyExchangeTest extends ClientTest {
    private LocalServer only(KeyExchange keyExchange) {
        return server(Flavor.ASYNC, LocalServer.builder().only(keyExchange), ClientTest::ok);
    }

    @ParameterizedTest
    @EnumSource(KeyExchange.class)
    void pinnedKeyExchangeIsTheOneNegotiated(KeyExchange pinned) throws Exception {
        LocalServer server = only(pinned);
        TestClient client = client(Flavor.ASYNC, b -> b.keyExchange(pinned));

        assertThat(pinned.isSupported()).isTrue();
        assertThat(client.get(server.uri()).text()).isEqualTo("ok");
        TlsInfo info = client.handshakes().get(0);
        assertThat(server.handshakes())
                .extracting("protocol", "cipher", "keyExchange")
                .containsExactly(tuple(pinned.protocol(), info.cipherSuite(), pinned.id()));
        assertThat(info.keyExchange()).isEqualTo(pinned.id());
        assertThat(info.protocol()).isEqualTo(pinned.protocol());
        assertThat(info.postQuantum())
                .isEqualTo(pinned.postQuantum())
                .isEqualTo(pinned.name().matches(".*(MLKEM|KYBER|BIKE).*"));
    }

    @ParameterizedTest
    @CsvSource({
        "X25519_MLKEM768, X25519",
        "X25519_MLKEM768, SECP256R1_MLKEM768",
        "X25519, TLS12_X25519",
        "TLS12_X25519, X25519",
        "X25519_KYBER512_R3, X25519",
        "X25519_KYBER512_R3, X25519_BIKE_L1_R3",
        "TLS12_KYBER512_R3, TLS12_KYBER512_R2",
        "TLS12_KYBER512_R3, TLS12_SECP256R1"
    })
    void anyOtherOutcomeFailsBeforeTheRequest(KeyExchange pinned, KeyExchange servers) {
        LocalServer server = only(servers);

        assertThatThrownBy(client(Flavor.ASYNC, b -> b.keyExchange(pinned)).get(server.uri())::head)
                .isInstanceOf(SSLHandshakeException.class);
        assertThat(server.received()).isZero();
        assertThat(server.accepted()).isOne();
    }

    @ParameterizedTest
    @EnumSource(value = KeyExchange.class, mode = EnumSource.Mode.MATCH_NONE, names = ".*(KYBER|BIKE|SIKE|LEGACY).*")
    void theDefaultReachesAServerThatHasOnlyThis(KeyExchange servers) throws Exception {
        TestClient client = client(Flavor.ASYNC);

        assertThat(client.get(only(servers).uri()).text()).isEqualTo("ok");
        assertThat(client.handshakes().get(0).keyExchange()).isEqualTo(servers.id());
    }

    @ParameterizedTest
    @CsvSource({
        "TLS_CIPHER_PQ_DEFAULT, X25519MLKEM768",
        "TLS_CIPHER_SYSTEM_DEFAULT, X25519MLKEM768",
        "TLS_CIPHER_PREF_PQ_TLSv1_2_2023, X25519MLKEM768",
        "TLS_CIPHER_PREF_TLSv1_2_2025, secp256r1",
        "TLS_CIPHER_PREF_TLSv1_0_2023, secp256r1",
        "TLS_CIPHER_NON_PQ_DEFAULT, secp256r1",
        "TLS_CIPHER_KMS_PQ_TLSv1_0_2019_06, secp256r1+BIKE1r1-Level1",
        "TLS_CIPHER_PREF_KMS_PQ_SIKE_TLSv1_0_2019_11, secp256r1+SIKEp503r1-KEM",
        "TLS_CIPHER_PREF_KMS_PQ_TLSv1_0_2020_02, secp256r1+BIKE1r2-Level1",
        "TLS_CIPHER_PREF_KMS_PQ_SIKE_TLSv1_0_2020_02, secp256r1+SIKEp434r3-KEM",
        "TLS_CIPHER_PREF_KMS_PQ_TLSv1_0_2020_07, secp256r1+kyber512r2",
        "TLS_CIPHER_PREF_PQ_TLSv1_0_2021_05, x25519_kyber-512-r3"
    })
    void eachPreferenceLeadsWithItsOwnKeyExchange(TlsCipherPreference preference, String expected) throws Exception {
        LocalServer server = server(Flavor.ASYNC, LocalServer.builder().preference(preference), ClientTest::ok);
        for (Flavor flavor : List.of(Flavor.ASYNC, Flavor.SYNC)) {
            TestClient client = client(flavor, b -> b.tlsCipherPreference(preference));
            assertThat(preference.isSupported()).isTrue();
            assertThat(client.get(server.uri()).text()).isEqualTo("ok");
            assertThat(client.handshakes()).extracting(TlsInfo::keyExchange).containsExactly(expected);
        }
        assertThat(server.handshakes()).extracting("keyExchange").containsExactly(expected, expected);
    }

    @EveryTcpClient
    void tlsInfoDescribesTheHandshake(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, ClientTest::ok);
        AtomicInteger hello = new AtomicInteger();
        Relay relay = closing(new Relay(server.uri(), number -> (toServer, piece, destination) -> {
            hello.compareAndSet(0, 5 + (ByteBuffer.wrap(piece).getShort(3) & 0xffff));
            Relay.FAITHFUL.pass(toServer, piece, destination);
        }));
        TestClient client = client(flavor, b -> b.dnsResolver(ClientTest::loopbackOnly));
        client.get(named("KMS.pqhttp.test.", relay.uri())).bytes();

        TlsInfo info = client.handshakes().get(0);
        assertThat(info.toString())
                .isEqualTo("kms.pqhttp.test.:" + relay.uri().getPort()
                        + " TLSv1.3 TLS_AES_128_GCM_SHA256 X25519MLKEM768 (post-quantum)");
        assertThat(info.peerCertificates()).containsExactly(Cert.certificates(Pki.SERVER.chain()));
        // The hello, change_cipher_spec, and Finished under SHA-256.
        assertThat(info.bytesSent()).isEqualTo(hello.get() + 6 + 58);
        assertThat(info.bytesReceived()).isBetween(2500L, relay.bytesToClient());
        assertThat(info.signatureScheme()).contains("rsa_pss_rsae_sha256");
        assertThat(info.duration()).isPositive();

        client.get(server.uri()).bytes();
        assertThat(server.handshakes()).extracting("serverName").containsExactly("kms.pqhttp.test", "-");
    }

    @Test
    void minTlsVersionRefusesTls12() {
        TestClient client = client(Flavor.ASYNC, b -> b.minTlsVersion(TlsVersion.TLS_1_3));

        assertThatThrownBy(client.get(only(KeyExchange.TLS12_X25519).uri())::head)
                .isInstanceOf(SSLHandshakeException.class);
    }

    @Test
    void runtimeNamesItsLibrariesAndCodePaths() throws Exception {
        assumeNative("the C libraries");
        List<String> flags = List.of(Files.readString(Path.of("/proc/cpuinfo")).split("\\s+"));

        assertThat(PqRuntime.isAvailable()).isTrue();
        assertThat(PqRuntime.unavailabilityCause()).isEmpty();
        assertThat(PqRuntime.libraryVersions())
                .containsOnlyKeys("aws-lc", "nghttp2", "s2n-tls-sys", "s2n-tls-sys-legacy");
        for (String feature : List.of("aes", "avx2", "bmi2", "adx")) {
            assertThat(PqRuntime.cpuFeatures().contains(feature)).as(feature).isEqualTo(flags.contains(feature));
        }
        boolean avx2 = flags.containsAll(List.of("avx2", "bmi2"));
        assertThat(PqRuntime.kemCodePaths().get("ML-KEM").equals("avx2")).isEqualTo(avx2);
        assertThat(PqRuntime.kemCodePaths().get("Kyber-512-r3").equals("avx2")).isEqualTo(avx2);
        assertThat(PqRuntime.kemCodePaths().get("SIKE-p434-r3").equals("mulx+adx"))
                .isEqualTo(flags.contains("adx"));
    }
}
