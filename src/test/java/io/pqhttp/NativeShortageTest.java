package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.child.NativeShortage;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Jars;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.NotOnPortable;
import io.pqhttp.testing.Pki;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Loading and calling the native libraries while the process is short of descriptors or of Java memory. */
@NotOnPortable("It loads each library of the ordinary jar")
@NotOnFips("It loads each library of the ordinary jar")
class NativeShortageTest extends ClientTest {
    @TempDir
    static Path jars;

    private static String classPath;

    /** The JVM itself cannot load a class from a directory without a descriptor, and remembers that it failed. */
    @BeforeAll
    static void packJars() {
        classPath = Jars.packDirectories(jars);
    }

    private static ChildJvm withFewDescriptors() {
        return new ChildJvm()
                .under("bash", "-c", "ulimit -n 400 && exec \"$@\"", "bash")
                .classPath(classPath)
                .with("-Djavax.net.ssl.trustStore=" + Pki.ROOT_PEM);
    }

    @ParameterizedTest
    @CsvSource({"CURRENT, X25519_MLKEM768", "LEGACY, LEGACY_X25519", "QUIC, X25519_MLKEM768"})
    void buildWorksOnceThereAreDescriptorsAgain(String library, KeyExchange keyExchange) throws Exception {
        URI uri = server(library.equals("QUIC") ? Flavor.HTTP3 : Flavor.ASYNC, ClientTest::ok)
                .uri();

        assertThat(withFewDescriptors().run(NativeShortage.class, "descriptors", library, keyExchange, uri))
                .matches("failed: .*Too many open files.*\nconnected: " + keyExchange.id() + "\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"directMemory", "heap"})
    void nativeObjectsAreFreedWhenJavaMemoryRunsOut(String memory) throws Exception {
        assumeHttp3();

        assertThat(new ChildJvm()
                        .with("-Xcheck:jni", "-Xmx16m", "-XX:MaxDirectMemorySize=200k")
                        .run(NativeShortage.class, memory, silentServer().getPort()))
                .isEqualTo("ran out: true, native bytes left: 0, descriptors left: 0\n");
    }
}
