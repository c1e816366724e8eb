package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.support.ClientHello;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.NotOnPortable;
import io.pqhttp.support.TestClient;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.crt.http.HttpClientConnectionManager;
import software.amazon.awssdk.crt.http.HttpClientConnectionManagerOptions;
import software.amazon.awssdk.crt.io.ClientBootstrap;
import software.amazon.awssdk.crt.io.SocketOptions;
import software.amazon.awssdk.crt.io.TlsContext;
import software.amazon.awssdk.crt.io.TlsContextOptions;

/** Going by the two ClientHellos, each constant of today means what it does in aws-crt-java, but as the docs list. */
@Timeout(120)
@NotOnPortable("It compares the ClientHellos of two builds of the ordinary s2n")
@NotOnFips("It compares the ClientHellos of two builds of the ordinary s2n")
class CrtCrossCheckTest {
    private static final Set<Integer> CBC_SUITES =
            Set.of(0xc023, 0xc027, 0xc024, 0xc028, 0xc009, 0xc013, 0xc00a, 0xc014, 0x3c, 0x3d, 0x2f, 0x35);
    private static final Set<Integer> RSA_KEY_TRANSPORT = Set.of(0x9c, 0x9d, 0x3c, 0x3d, 0x2f, 0x35);
    private static final int P_521 = 25;

    @Test
    void theConstantsAreTheSame() {
        assertThat(Stream.of(software.amazon.awssdk.crt.io.TlsCipherPreference.values())
                        .map(TlsCipherPreference::from))
                .containsExactlyElementsOf(
                        EnumSet.complementOf(EnumSet.of(TlsCipherPreference.TLS_CIPHER_PREF_CNSA_2)));
    }

    @ParameterizedTest
    @EnumSource(
            value = software.amazon.awssdk.crt.io.TlsCipherPreference.class,
            mode = EnumSource.Mode.MATCH_NONE,
            names = ".*_(2019|2020|2021)_.*")
    void offersWhatTheCrtOffersFromTls12Up(software.amazon.awssdk.crt.io.TlsCipherPreference theirs) throws Exception {
        TlsCipherPreference preference = TlsCipherPreference.from(theirs);
        try (ServerSocket listener = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
                TestClient client = new TestClient(Flavor.ASYNC, b -> b.tlsCipherPreference(preference))) {
            URI uri = URI.create("https://127.0.0.1:" + listener.getLocalPort());
            client.get(uri);
            ClientHello ours = ClientHello.receive(listener);
            ClientHello crt = crtHello(theirs, uri, listener);

            List<Integer> expected = new ArrayList<>(crt.suites());
            expected.removeIf(
                    suite -> preference == TlsCipherPreference.TLS_CIPHER_PQ_DEFAULT && CBC_SUITES.contains(suite));
            if (preference != TlsCipherPreference.TLS_CIPHER_PREF_TLSv1_0_2023) {
                expected.removeAll(RSA_KEY_TRANSPORT);
            }
            List<Integer> groups = new ArrayList<>(crt.groups());
            if (preference != TlsCipherPreference.TLS_CIPHER_PREF_TLSv1_2_2025) {
                groups.add(P_521);
            }
            assertThat(ours.suites()).isEqualTo(expected);
            assertThat(ours.groups()).isEqualTo(groups);
            assertThat(ours.versions()).containsExactly(0x0304, 0x0303);
        }
    }

    private static ClientHello crtHello(
            software.amazon.awssdk.crt.io.TlsCipherPreference preference, URI uri, ServerSocket listener)
            throws Exception {
        try (TlsContextOptions options = TlsContextOptions.createDefaultClient().withCipherPreference(preference);
                TlsContext tls = new TlsContext(options);
                ClientBootstrap bootstrap = new ClientBootstrap(null, null);
                SocketOptions socket = new SocketOptions();
                HttpClientConnectionManager manager =
                        HttpClientConnectionManager.create(new HttpClientConnectionManagerOptions()
                                .withClientBootstrap(bootstrap)
                                .withSocketOptions(socket)
                                .withTlsContext(tls)
                                .withUri(uri))) {
            CompletableFuture<?> acquired = manager.acquireConnection();
            ClientHello hello = ClientHello.receive(listener);
            acquired.handle((connection, failure) -> null).join();
            return hello;
        }
    }
}
