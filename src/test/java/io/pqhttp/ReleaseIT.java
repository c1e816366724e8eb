package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.child.FipsCalls;
import io.pqhttp.child.KyberLogin;
import io.pqhttp.child.Loading;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Jars;
import io.pqhttp.testing.KyberServer;
import io.pqhttp.testing.LocalSftpServer;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The jars of scripts/release. That script also runs the C tests, with a handshake by each library, on each platform.
 */
@Tag("release")
class ReleaseIT extends ClientTest {
    @TempDir
    Path directory;

    private final ChildJvm child = new ChildJvm().with("-Djavax.net.ssl.trustStore=" + Pki.ROOT_PEM);

    private static List<Path> libraries(FileSystem jar) throws IOException {
        try (Stream<Path> all = Files.walk(jar.getPath("META-INF/native"))) {
            return all.filter(Files::isRegularFile).toList();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "x86_64-glibc, X86-64, 4",
        "x86_64-musl, X86-64, 3",
        "aarch64-glibc, AArch64, 4",
        "aarch64-musl, AArch64, 3"
    })
    void librariesAskForLittleOfTheirSystem(String platform, String machine, int count) throws Exception {
        try (FileSystem jar = FileSystems.newFileSystem(Jars.packed(""))) {
            assertThat(libraries(jar))
                    .filteredOn(path -> path.toString().contains(platform))
                    .hasSize(count)
                    .allSatisfy(library -> {
                        Path file = Files.copy(
                                library, directory.resolve(library.getFileName().toString()));
                        String elf = ChildJvm.execute(Map.of(), List.of("readelf", "-hdVW", file.toString()));
                        assertThat(elf).contains(machine, "NODELETE").doesNotContain("RPATH", "RUNPATH");
                        assertThat(matches(elf, "Shared library: \\[(.*)\\]"))
                                .isNotEmpty()
                                .allMatch(name -> name.matches(
                                        platform.endsWith("musl")
                                                ? "libc.so"
                                                : "(lib(c|m|dl|pthread|gcc_s)|ld-linux.*).so.\\d"));
                        // Amazon Linux 2 has 2.26.
                        int newest = library.endsWith("libpqhttp-quic.so") ? 28 : 26;
                        assertThat(matches(elf, "Name: GLIBC_2\\.(\\d+)"))
                                .allMatch(minor -> Integer.parseInt(minor) <= newest);
                    });
        }
    }

    private static List<String> matches(String text, String pattern) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"x86_64-glibc", "x86_64-musl", "aarch64-glibc", "aarch64-musl"})
    void slimJarHasOneLibraryAndIsSmall(String platform) throws Exception {
        Path slim = Jars.packed("-slim-linux-" + platform);
        try (FileSystem jar = FileSystems.newFileSystem(slim)) {
            assertThat(libraries(jar))
                    .extracting(Path::toString)
                    .containsExactly("META-INF/native/pqhttp/linux-" + platform + "/libpqhttp.so");
        }
        assertThat(Files.size(slim)).isLessThanOrEqualTo(2_500_000);
    }

    @Test
    void wholeJarHasKyberAndTheSlimJarNamesItsLack() throws Exception {
        String kyber = "x25519-kyber-512r3-sha256-d00@amazon.com";
        int port = closing(new LocalSftpServer(
                        directory, sshd -> sshd.setKeyExchangeFactories(KyberServer.keyExchanges())))
                .port();
        String rest = ":" + Jars.leastClassPath("sshd-osgi", "sshd-sftp");

        assertThat(child.classPath(Jars.packed("") + rest).run(KyberLogin.class, port, kyber))
                .contains(kyber + ", loaded: true");
        assertThat(child.classPath(Jars.packed("-slim-" + PqRuntime.platform()) + rest)
                        .run(KyberLogin.class, port, kyber))
                .contains("Kyber for SSH is not available: this jar has no libpqhttp-kyber.so");
    }

    @Test
    void wholeJarIsSmallerThanTheCrts() throws IOException {
        assertThat(Files.size(Jars.packed(""))).isLessThan(20_000_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"x86_64", "aarch64"})
    void realJvmShakesHandsWithEachEngineAndTheSlimJarNamesWhatItLacks(String arch) throws Exception {
        URI uri = server(Flavor.HTTP3, ClientTest::ok).uri();
        String platform = "linux-" + arch + "-glibc";
        if (arch.equals("aarch64")) {
            emulateAarch64();
        }

        assertThat(child.classPath(Jars.packed("") + ":" + Jars.leastClassPath())
                        .run(Loading.class, "tryOptionalEngines", uri))
                .isEqualTo(platform + "\ndefault: X25519MLKEM768\nhttp3: X25519MLKEM768\nlegacy: x25519\n");
        assertThat(child.classPath(Jars.packed("-slim-" + platform) + ":" + Jars.leastClassPath())
                        .run(Loading.class, "tryOptionalEngines", uri))
                .contains(
                        "default: X25519MLKEM768",
                        "this jar has no libpqhttp-quic.so",
                        "this jar has no libpqhttp-legacy.so");
    }

    /** The module has passed its self-tests if the process lives. FipsIT has the rest, on x86-64. */
    @Test
    void fipsJarMakesAPostQuantumCallOnAarch64() throws Exception {
        URI uri = server(Flavor.SYNC, ClientTest::ok).uri();
        emulateAarch64();

        assertThat(child.classPath(Jars.packed("-fips") + ":" + Jars.leastClassPath())
                        .with("-Dpqhttp.requireFips=true", "-Dpqhttp.requirePostQuantum=true")
                        .run(FipsCalls.class, "get", uri))
                .endsWith("ok\n");
    }

    private void emulateAarch64() {
        String root = System.getenv("PQHTTP_TOOLCHAINS") + "/debian-arm64";
        child.under("qemu-aarch64", "-L", root)
                .javaHome(root + "/usr/lib/jvm/java-17-openjdk-arm64")
                .with("-Xint", "-Xmx128m");
    }
}
