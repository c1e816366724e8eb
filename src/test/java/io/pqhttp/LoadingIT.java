package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.child.Get;
import io.pqhttp.child.Loading;
import io.pqhttp.child.Neighbours;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Jars;
import io.pqhttp.support.NeedsNativeBuild;
import io.pqhttp.support.Peers;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.FakeAws;
import io.pqhttp.testing.Pki;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packed jar, in the places and the company that it has to load in. */
@NeedsNativeBuild("It loads the native libraries")
class LoadingIT extends ClientTest {
    @TempDir
    Path directory;

    private final ChildJvm child = new ChildJvm().with("-Djavax.net.ssl.trustStore=" + Pki.ROOT_PEM);
    private final String least = Jars.packed("") + ":" + Jars.leastClassPath();
    private URI uri;

    @BeforeEach
    void startServer() {
        uri = server(Flavor.ASYNC, ClientTest::ok).uri();
    }

    /** The CRT and Netty read no PEM. */
    private ChildJvm withKeyStore() throws Exception {
        Path store = Cert.save(Cert.store("JKS", false, Pki.ROOT), directory.resolve("trust.jks"));
        return new ChildJvm()
                .with("-Djavax.net.ssl.trustStore=" + store, "-Djavax.net.ssl.trustStorePassword=" + Cert.PASSWORD);
    }

    @Test
    void onlyTheCoreLibraryIsLoadedAndItsFileIsGone() throws Exception {
        assertThat(child.classPath(least)
                        .with("-Djava.io.tmpdir=" + directory)
                        .run(Loading.class, "showWhereFrom", uri))
                .matches("ok\n" + directory + "/pqhttp-\\w+/io.pqhttp.internal.engine.jni.Native.so \\(deleted\\)\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"noexec", "ro", "size=64k"})
    @Tag("interop")
    void temporaryDirectoryThatCannotBeUsedIsWorkedAroundOrNamed(String mountOption) throws Exception {
        // In a mount namespace of its own.
        child.under(
                "unshare",
                "--map-root-user",
                "--mount",
                "sh",
                "-c",
                "mount -t tmpfs -o $0 none \"$1\" && shift && exec \"$@\"",
                mountOption,
                directory.toString());

        assertThat(child.with("-Djava.io.tmpdir=" + directory).run(Loading.class, "showWhereFrom", uri))
                .startsWith("ok\n")
                .containsPattern("\n(?!" + directory + ")/.*Native.so");
        assertThat(child.with("-Dpqhttp.tmpdir=" + directory).run(Loading.class, "buildTwice", ""))
                .contains(directory + ": ", "not mounted noexec");
    }

    @Test
    void directoryInWhichAnotherUserCouldSwapTheLibraryIsUsedOnlyWhenChosen() throws Exception {
        Path inner = Files.createDirectories(directory.resolve("open/inner"));
        Files.setPosixFilePermissions(inner.getParent(), PosixFilePermissions.fromString("rwxrwxrwx"));

        assertThat(child.with("-Djava.io.tmpdir=" + inner).run(Loading.class, "showWhereFrom", uri))
                .startsWith("ok\n")
                .doesNotContain(inner.toString());
        assertThat(child.with("-Dpqhttp.tmpdir=" + inner).run(Loading.class, "showWhereFrom", uri))
                .contains(inner.toString());
    }

    @Test
    void twentyJvmsAtOnceShareADirectoryAndLeaveNothing() throws Exception {
        child.classPath(least).with("-Djava.io.tmpdir=" + directory, "-XX:-UsePerfData");
        ExecutorService threads = Executors.newCachedThreadPool();
        closing(threads::shutdown);
        for (Future<String> output : threads.invokeAll(
                Collections.<Callable<String>>nCopies(20, () -> child.run(Loading.class, "callAndHalt", uri)))) {
            assertThat(output.get()).isEqualTo("ok\n");
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void twoClassLoadersUseItAtOnceAndCanBeCollected() throws Exception {
        assertThat(child.classPath(least).run(Loading.class, "inTwoLoaders", uri))
                .isEqualTo("ok, own loader in callbacks: true\n".repeat(2) + "left: 0\nok\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pqhttp crt tcnative", "tcnative crt pqhttp"})
    void itSharesAProcessWithTheCrtAndTcnative(String order) throws Exception {
        Object[] arguments = (server(Flavor.ASYNC, FakeAws::handle).uri() + " " + order).split(" ");

        assertThat(withKeyStore()
                        .run(Neighbours.class, arguments)
                        .lines()
                        .filter(line -> line.contains(FakeAws.KEY_ID)))
                .hasSize(6);
    }

    @Test
    @Tag("interop")
    void jdk25IsSilentWithTheFlagAndNamesItWithout() throws Exception {
        List<String> entries = List.of(least.split(":"));
        String modules = entries.stream()
                .filter(jar -> jar.endsWith(".jar") && !jar.contains("jdk14") && !jar.contains("slf4j"))
                .collect(Collectors.joining(":"));
        String rest = entries.stream().filter(entry -> !modules.contains(entry)).collect(Collectors.joining(":"));
        child.javaHome(Peers.path("jdk25").toString()).with("--illegal-native-access=deny");

        assertThat(child.classPath(least).run(Loading.class, "buildTwice", ""))
                .contains("--enable-native-access=ALL-UNNAMED");
        child.classPath(rest).with("-p", modules, "--add-modules=io.pqhttp");
        assertThat(child.run(Loading.class, "buildTwice", "")).contains("--enable-native-access=io.pqhttp");
        assertThat(child.with("--enable-native-access=io.pqhttp").run(Get.class, uri))
                .isEqualTo("ok\n");
    }

    @Test
    void withoutBctlsAnotherPlatformIsToldWhatToAdd() throws Exception {
        assertThat(child.classPath(least).with("-Dos.name=Windows 11").run(Loading.class, "buildTwice", ""))
                .contains("for windows11-", "org.bouncycastle:bctls-jdk18on")
                .endsWith("supported: false\n");
    }
}
