package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.child.Bursts;
import io.pqhttp.internal.origin.IpLiteral;
import io.pqhttp.support.BlackHole;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NeedsNativeBuild;
import io.pqhttp.support.NotOnPortable;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import io.pqhttp.testing.ServerConnection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A name with several addresses, from the JVM's own resolver. Node N is 127.0.0.N, and replies with N. */
@NeedsNativeBuild("It needs Linux's many loopback addresses")
class SpreadTest extends ClientTest {
    private static final String HOST = "s3.pqhttp.test";

    @TempDir
    Path directory;

    private final List<LocalServer> nodes = new ArrayList<>();
    private final ChildJvm jvm = new ChildJvm();
    /** Each reply waits until this many requests have come. */
    private CountDownLatch together = new CountDownLatch(0);

    private Call.Handler beforeReply = call -> {};

    private void addNodes(int count) {
        for (int i = 0; i < count; i++) {
            addNode(LocalServer.builder());
        }
    }

    private void addNode(LocalServer.Builder builder) {
        String name = "" + (nodes.size() + 1);
        builder.address(IpLiteral.parse("127.0.0." + name)).port(nodes.isEmpty() ? 0 : port());
        nodes.add(closing(builder.serve(call -> {
            together.countDown();
            together.await();
            beforeReply.handle(call);
            call.reply(name, "Connection", "close");
        })));
    }

    private int port() {
        return nodes.get(0).port();
    }

    private Path publish(String... addresses) throws IOException {
        List<String> lines = Stream.of(addresses)
                .map(address -> (address.contains(":") ? address : "127.0.0." + address) + " " + HOST)
                .toList();
        return Files.write(directory.resolve("hosts"), lines);
    }

    private String run(Flavor flavor, Path hosts, Object... bursts) throws Exception {
        Stream<Object> target = Stream.of(flavor, Pki.ROOT_PEM, "https://" + HOST + ":" + port());
        return jvm.with("-Djdk.net.hosts.file=" + hosts)
                .run(Bursts.class, Stream.concat(target, Stream.of(bursts)).toArray());
    }

    private static List<String> replies(String output) {
        return output.lines()
                .filter(line -> line.startsWith("burst "))
                .map(line -> line.substring("burst ".length()))
                .toList();
    }

    @ParameterizedTest
    @EnumSource(names = {"ASYNC", "SYNC"})
    void connectionsAreSpreadOverTheAddresses(Flavor flavor) throws Exception {
        addNodes(4);
        together = new CountDownLatch(12);

        assertThat(replies(run(flavor, publish("1", "2", "3", "4"), 12))).containsExactly("111222333444");
    }

    @Test
    void ownResolversFirstAddressGetsThemAll() throws Exception {
        addNodes(3);
        together = new CountDownLatch(6);
        jvm.with("-DownResolver=true");

        assertThat(replies(run(Flavor.ASYNC, publish("2", "1", "3"), 6, 1))).containsExactly("222222", "2");
    }

    @Test
    void newConnectionsFollowTheName() throws Exception {
        addNodes(4);
        beforeReply = call -> publish("3", "4");
        jvm.with("-Dsun.net.inetaddr.ttl=0");

        assertThat(replies(run(Flavor.ASYNC, publish("1", "2"), 1, 1, 1, 1))).containsExactly("1", "3", "4", "3");
    }

    @Test
    void familyWithNoAnswerIsLeftForTheOtherWhichIsSpread() throws Exception {
        addNodes(3);
        closing(new BlackHole(IpLiteral.parse("::1"), port()));
        together = new CountDownLatch(6);
        jvm.with("-Djava.net.preferIPv6Addresses=true");

        assertThat(replies(run(Flavor.ASYNC, publish("::1", "1", "2", "3"), 6))).containsExactly("112233");
    }

    @Test
    void nodesThatAreDownOrBadFailNoRequestAndAreNamed() throws Exception {
        addNodes(1);
        addNode(LocalServer.builder()
                .chain(Cert.leaf("other.test").issuedBy(Pki.ROOT).chain()));
        addNode(LocalServer.builder().preference(TlsCipherPreference.TLS_CIPHER_NON_PQ_DEFAULT));
        addNodes(1);
        together = new CountDownLatch(10);
        jvm.with("-Dpqhttp.requirePostQuantum=true");
        String output = run(Flavor.ASYNC, publish("1", "2", "3", "4", "5"), 10);

        assertThat(replies(output)).singleElement().asString().matches("1+4+").hasSize(10);
        assertThat(output)
                .containsPattern("127.0.0.2 is passed over for a minute: .*other.test")
                .containsPattern("127.0.0.3 is passed over for a minute: .*not post-quantum")
                .contains("onFailure: 127.0.0.2 is passed over");
    }

    @Test
    void firstAddressIsReachedHoweverManyOthersAreDown() throws Exception {
        addNodes(1);
        String[] twenty =
                IntStream.rangeClosed(1, 20).mapToObj(Integer::toString).toArray(String[]::new);

        assertThat(replies(run(Flavor.SYNC, publish(twenty), 1, 1, 1))).containsExactly("1", "1", "1");
    }

    @Test
    @NotOnPortable("It resumes no session")
    void eachNodeResumesItsOwnTickets() throws Exception {
        for (int i = 0; i < 3; i++) {
            addNode(LocalServer.builder().tickets());
        }
        run(
                Flavor.ASYNC,
                publish("1", "2", "3"),
                Stream.generate(() -> 1).limit(12).toArray());

        // One ticket is spent on finding out that they share none.
        assertThat(nodes.stream()
                        .map(node -> node.handshakes().stream()
                                .filter(ServerConnection.Handshake::resumed)
                                .count()))
                .containsExactly(2L, 3L, 3L);
    }
}
