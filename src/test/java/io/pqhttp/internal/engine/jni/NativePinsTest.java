package io.pqhttp.internal.engine.jni;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Where a library has no public way to do what we need, our code relies on its insides, and a new version can change
 * their meaning and still compile. So these tests fail when a pin moves. Check each use that the failure names against
 * the new source, take a public function if there now is one, and then put the new version here.
 */
class NativePinsTest {
    private static final Path NATIVE = Path.of("crt-native");
    private static final Pattern PRIVATE_HEADER =
            Pattern.compile("#include \"(tls/s2n_|crypto/|error/|pq-crypto/|stuffer/|utils/)");

    /** Each file that includes a private header of s2n-tls, and what for. */
    private static final Map<String, String> PRIVATE_USES = Map.of(
            "current.c", "resizes buffer_in, clears set_session, and wraps the parser of TLS 1.3 tickets",
            "failure.c", "tells errors apart by their codes",
            "fips.c", "narrows a policy by s2n's FIPS rules, and reads ems_negotiated",
            "handshake.c", "sets max_chain_depth, and reads cert_chain_from_wire and the legacy kem_group",
            "legacy.c", "reads header_in, negotiated_curve, closed and close_notify_received, and sends close_notify",
            "legacy_start.c", "turns tuned code off, frees a thread's generator, and wraps the check of libcrypto",
            "policy.c", "makes a security policy, and sets it on a config",
            "policy.h", "holds that policy",
            "session.c", "sets the code for a failed allocation");

    private static String pin(String project, String crate) throws IOException {
        return Pattern.compile("name = \"" + crate + "\"\nversion = \"(.*)\"")
                .matcher(Files.readString(NATIVE.resolve(project).resolve("Cargo.lock")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    @ParameterizedTest
    @CsvSource({"deps/current, 0.3.47", "quic, 0.3.47", "deps/legacy, 0.0.9"})
    void s2nIsTheVersionWhosePrivateStructuresWereChecked(String project, String checked) throws IOException {
        assertThat(pin(project, "s2n-tls-sys"))
                .as("In src/engine/s2n: %s", PRIVATE_USES)
                .isEqualTo(checked);
    }

    @ParameterizedTest
    @ValueSource(strings = {"deps/current", "quic"})
    void awsLcIsTheVersionWhoseCpuFlagsWereChecked(String project) throws IOException {
        assertThat(pin(project, "aws-lc-sys"))
                .as("src/engine/s2n/cpu.c reads and writes its private copy of the CPU's flags")
                .isEqualTo("0.48.0");
    }

    @Test
    void s2nQuicIsTheVersionWhoseKeyUpdateAndCallbacksWereChecked() throws IOException {
        assertThat(pin("quic", "s2n-quic"))
                .as("quic/src/keys.rs avoids a fault that may be mended, and provider.rs must guard every callback")
                .isEqualTo("1.91.0");
    }

    @Test
    void noOtherFileUsesAPrivateHeaderOfS2n() throws IOException {
        List<String> users = new ArrayList<>();
        try (Stream<Path> files = Files.walk(NATIVE)) {
            for (Path file : files.filter(path -> path.toString().matches("crt-native/(src|quic)/.*\\.[ch]"))
                    .toList()) {
                if (PRIVATE_HEADER.matcher(Files.readString(file)).find()) {
                    users.add(file.getFileName().toString());
                }
            }
        }
        assertThat(users).containsExactlyInAnyOrderElementsOf(PRIVATE_USES.keySet());
    }
}
