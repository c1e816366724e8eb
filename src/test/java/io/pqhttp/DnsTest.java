package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.internal.origin.IpLiteral;
import io.pqhttp.support.BlackHole;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.NeedsNativeBuild;
import io.pqhttp.support.Pending;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

class DnsTest extends ClientTest {
    private static final InetAddress LIVE = IpLiteral.parse("127.0.0.1");
    private static final InetAddress OTHER = IpLiteral.parse("127.0.0.2");

    private LocalServer server;
    private URI uri;

    @BeforeEach
    void startServer() {
        server = server(Flavor.ASYNC, call -> call.reply("ok", "Connection", "close"));
        uri = named("kms.pqhttp.test", server.uri());
    }

    @Test
    void theJvmsResolverIsTheDefault() throws Exception {
        assertThat(client(Flavor.ASYNC).get(named("localhost", server.uri())).text())
                .isEqualTo("ok");
    }

    @Test
    void addressThatRefusesOrNeverAnswersIsPassedOver() throws Exception {
        closing(new BlackHole(OTHER, server.port()));
        InetAddress[] addresses = {IpLiteral.parse("::1"), OTHER, IpLiteral.parse("127.0.0.3"), LIVE};
        TestClient client =
                client(Flavor.ASYNC, b -> b.dnsResolver(host -> addresses).connectionTimeout(Duration.ofHours(1)));

        assertThat(client.get(uri).text()).isEqualTo("ok");
    }

    @Test
    @DisabledOnOs(value = OS.MAC, disabledReason = "It has no 127.0.0.2")
    void retryAvoidsAnAddressThatConnectedAndThenSaidNothing() throws Exception {
        closing(new ServerSocket(server.port(), 10, OTHER));
        TestClient client = client(
                Flavor.ASYNC,
                b -> b.dnsResolver(host -> new InetAddress[] {OTHER, LIVE}).tlsNegotiationTimeout(PATIENT));

        assertThatThrownBy(client.get(uri)::head).hasMessageContaining("tlsNegotiationTimeout");
        assertThat(client.get(uri).text()).isEqualTo("ok");
    }

    @Test
    @DisabledOnOs(value = OS.MAC, disabledReason = "It has no 127.0.0.2")
    void newConnectionsFollowTheResolversAnswer() throws Exception {
        AtomicReference<InetAddress> answer = new AtomicReference<>(LIVE);
        TestClient client = client(Flavor.ASYNC, b -> b.dnsResolver(host -> new InetAddress[] {answer.get()}));
        client.get(uri).bytes();
        answer.set(OTHER);

        assertThatThrownBy(client.get(uri)::head)
                .isInstanceOf(ConnectException.class)
                .hasMessageContaining("127.0.0.2: Connection refused");
    }

    @Test
    void lookupThatStallsHoldsOneThreadAndNoOtherHost() throws Exception {
        AtomicInteger stalled = new AtomicInteger();
        TestClient client = client(
                Flavor.ASYNC,
                b -> b.numEventLoopThreads(1)
                        .connectionAcquisitionTimeout(PATIENT)
                        .dnsResolver(host -> {
                            if (host.startsWith("slow")) {
                                stalled.incrementAndGet();
                                LockSupport.parkNanos(Long.MAX_VALUE);
                            }
                            return loopbackOnly(host);
                        }));
        List<Pending> slow = Stream.generate(() -> client.get(named("slow.pqhttp.test", uri)))
                .limit(10)
                .toList();

        assertThat(client.get(uri).text()).isEqualTo("ok");
        for (Pending pending : slow) {
            assertThatThrownBy(pending::head)
                    .isInstanceOf(UnknownHostException.class)
                    .hasMessageContaining("slow.pqhttp.test");
        }
        assertThat(stalled).hasValue(1);
    }

    @Test
    void resolverThatFailsInAnyWayGivesUnknownHost() {
        for (DnsResolver broken : List.<DnsResolver>of(host -> null, host -> new InetAddress[0], host -> {
            throw new IllegalStateException("bug");
        })) {
            assertThatThrownBy(client(Flavor.SYNC, b -> b.dnsResolver(broken)).get(uri)::head)
                    .isInstanceOf(UnknownHostException.class)
                    .hasMessageStartingWith("kms.pqhttp.test: ");
        }
    }

    @Test
    @NeedsNativeBuild("The JDK finds no IPv6 on a Linux with no /proc")
    void ipv6AddressIsReachedAndVerifiedAsOne() throws Exception {
        JsseServer v6 = closing(new JsseServer(IpLiteral.parse("::1"), Pki.SERVER, socket -> {}));

        assertThat(client(Flavor.ASYNC).get(named("[::1]", v6.uri())).text()).isEqualTo("anonymous");
    }

    @Test
    void localAddressIsTheSource() throws Exception {
        ServerSocket listener = closing(new ServerSocket(0, 1, LIVE));
        client(Flavor.SYNC, b -> b.localAddress(OTHER)).get(URI.create("http://127.0.0.1:" + listener.getLocalPort()));

        assertThat(closing(listener.accept()).getInetAddress()).isEqualTo(OTHER);
    }
}
