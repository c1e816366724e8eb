package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.child.Get;
import io.pqhttp.child.Loading;
import io.pqhttp.child.Scenarios;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Jars;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.NotOnPortable;
import io.pqhttp.support.Peers;
import io.pqhttp.testing.FakeAws;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is settled once in a JVM: loading, dispatch, discovery, limits and exit. */
@NotOnPortable("It starts JVMs that load the ordinary jar's libraries")
@NotOnFips("It starts JVMs that load the ordinary jar's libraries")
class ProcessTest extends ClientTest {
    @TempDir
    Path directory;

    private final ChildJvm child = new ChildJvm().with("-Djavax.net.ssl.trustStore=" + Pki.ROOT_PEM);

    private URI closingServer() {
        return server(Flavor.ASYNC, call -> call.reply("ok", "Connection", "close"))
                .uri();
    }

    @Test
    void clientWorksInAShutdownHookAndDoesNotKeepTheJvmAlive() throws Exception {
        assertThat(child.run(Scenarios.class, "callFromAShutdownHook", closingServer()))
                .isEqualTo("hook: ok\n");
    }

    @Test
    void haltLeavesNoFileBehind() throws Exception {
        assertThat(child.with("-Djava.io.tmpdir=" + directory).run(Loading.class, "callAndHalt", closingServer()))
                .isEqualTo("ok\n");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void missingTemporaryDirectoryIsWorkedAround() throws Exception {
        assertThat(child.with("-Djava.io.tmpdir=" + directory.resolve("missing"))
                        .run(Get.class, closingServer()))
                .endsWith("ok\n");
    }

    @Test
    void failureToLoadIsExplainedEachTime() throws Exception {
        List<String> lines = child.with("-Dpqhttp.tmpdir=" + directory.resolve("missing"))
                .run(Loading.class, "buildTwice", "")
                .lines()
                .toList();

        assertThat(lines.get(0)).contains(directory + "/missing", "NoSuchFileException", "-Dpqhttp.tmpdir");
        assertThat(lines).containsExactly(lines.get(0), lines.get(0), "supported: false");
    }

    @Test
    void itWorksAsANamedModuleWithOnlyItsRequiredDependencies() throws Exception {
        List<String> jars = List.of(Jars.packDirectories(directory).split(":"));
        String modules = jars.stream()
                .filter(
                        jar -> jar.matches(
                                ".*/(1|(http-client-spi|utils|metrics-spi|annotations|reactive-streams|slf4j-api)-[0-9.]+)\\.jar"))
                .collect(Collectors.joining(":"));

        assertThat(child.classPath(jars.get(0))
                        .with("-p", modules, "--add-modules=io.pqhttp")
                        .run(Get.class, closingServer()))
                .endsWith("ok\n");
    }

    @Test
    void legacyEngineIsNotLoadedUnlessChosen() throws Exception {
        URI uri = closingServer();
        assertThat(child.run(Scenarios.class, "listLibraries", uri)).contains("legacy mapped: false");
        assertThat(child.with("-Dpqhttp.tlsCipherPreference=TLS_CIPHER_PREF_PQ_TLSv1_0_2021_05")
                        .run(Scenarios.class, "listLibraries", uri))
                .contains("legacy mapped: true");
    }

    private String shakeHands(ChildJvm jvm) throws Exception {
        List<KeyExchange> tuned = List.of(
                KeyExchange.X25519_MLKEM768,
                KeyExchange.X25519_KYBER512_R3,
                KeyExchange.TLS12_BIKE_L1_R3,
                KeyExchange.TLS12_SIKE_P434_R3);
        String targets = tuned.stream()
                .map(only -> only + "="
                        + server(Flavor.ASYNC, LocalServer.builder().only(only), ClientTest::ok)
                                .uri())
                .collect(Collectors.joining(","));
        String output = jvm.run(Scenarios.class, "shakeHands", targets);
        assertThat(tuned).allSatisfy(keyExchange -> assertThat(output).contains(keyExchange + " ok"));
        return output;
    }

    @Test
    void portableCodeCanBeForcedAndSikeWarnsOnce() throws Exception {
        assertThat(shakeHands(child.with("-Dpqhttp.cpu=portable")))
                .contains("Kyber-512-r3=portable", "BIKE-L1-r3=portable", "SIKE-p434-r3=portable")
                .doesNotContain("avx")
                .containsOnlyOnce("SIKE was broken");
    }

    @Test
    @Tag("interop")
    void bothEnginesRunOnAProcessorWithoutAvx2OrAdx() throws Exception {
        assertThat(shakeHands(child.under("qemu-x86_64", "-cpu", "Nehalem").with("-Xint", "-Xmx128m")))
                .contains("ML-KEM=portable", "Kyber-512-r3=portable", "BIKE-L1-r3=portable", "SIKE-p434-r3=portable");
    }

    @Test
    void systemPropertiesAloneSwitchAFleetOver() throws Exception {
        child.with(
                "-Dsoftware.amazon.awssdk.http.service.impl=io.pqhttp.PqHttpService",
                "-Dsoftware.amazon.awssdk.http.async.service.impl=io.pqhttp.PqAsyncHttpService",
                "-Dpqhttp.requirePostQuantum=true");
        LocalServer hybrid = server(Flavor.ASYNC, FakeAws::handle);
        LocalServer classical = server(Flavor.ASYNC, LocalServer.builder().only(KeyExchange.X25519), FakeAws::handle);

        assertThat(child.run(Scenarios.class, "callKmsWithNoClientNamed", hybrid.uri())
                        .lines())
                .hasSize(2)
                .allMatch(line -> line.contains(FakeAws.KEY_ID));
        assertThat(hybrid.handshakes()).extracting("keyExchange").containsExactly("X25519MLKEM768", "X25519MLKEM768");
        assertThat(child.run(Scenarios.class, "callKmsWithNoClientNamed", classical.uri())
                        .lines())
                .filteredOn(line -> !line.startsWith("WARNING: requirePostQuantum") && !line.endsWith("Log log"))
                .hasSize(2)
                .allMatch(line -> line.contains("requirePostQuantum"));
        assertThat(classical.received()).isZero();
    }

    @Test
    void runningOutOfDescriptorsIsAnErrorThatPasses() throws Exception {
        // From a directory each class is a file to open, and none can be opened; from a jar they load as in an
        // application.
        String output = child.classPath(Jars.packDirectories(directory))
                .under("prlimit", "--nofile=400")
                .run(Scenarios.class, "runOutOfDescriptors", closingServer());

        assertThat(output.lines().filter(line -> line.matches("failed: .*Too many open files.*")))
                .hasSize(2);
        assertThat(output).endsWith("recovered: okok\n");
    }

    @Test
    void noMemoryIsLocked() throws Exception {
        child.under("prlimit", "--memlock=65536");
        if (System.getProperty("user.name").equals("root")) {
            child.under("setpriv", "--bounding-set=-ipc_lock");
        }
        assertThat(child.run(Scenarios.class, "openFiveHundred", closingServer()))
                .isEqualTo("X25519 open\nLEGACY_X25519 open\n");
    }

    @Test
    @Tag("interop")
    void virtualThreadsPinNoCarrier() throws Exception {
        CyclicBarrier hundred = new CyclicBarrier(100);
        LocalServer server = server(Flavor.SYNC, call -> {
            hundred.await();
            ok(call);
        });
        String output = child.javaHome(Peers.path("jdk25").toString())
                .with(
                        "-Djdk.virtualThreadScheduler.parallelism=1",
                        "-Djdk.virtualThreadScheduler.maxPoolSize=1",
                        "--enable-native-access=ALL-UNNAMED")
                .run(Scenarios.class, "callFromVirtualThreads", server.uri());

        assertThat(output).isEqualTo("1000 answered\njava.io.InterruptedIOException: The request was interrupted\n");
    }
}
