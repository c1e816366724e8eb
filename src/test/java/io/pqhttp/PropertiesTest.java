package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.sftp.PqSftpClient;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EngineIndependent;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Sdk;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.function.Supplier;
import java.util.logging.Level;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.services.kms.KmsClient;

/** The rules that all {@code pqhttp.} properties share. */
@EngineIndependent("Properties are read above the engine")
class PropertiesTest extends ClientTest {
    private static final URI UNUSED = URI.create("https://127.0.0.1:1");

    private static List<Supplier<AutoCloseable>> everyKindOfClient() {
        return List.of(
                PqHttpClient::create,
                PqAsyncHttpClient::create,
                PqSftpClient.builder().password("secret")::build,
                Sdk.local(KmsClient.builder(), UNUSED).httpClientBuilder(Apache5HttpClient.builder())::build);
    }

    @ParameterizedTest
    @CsvSource({
        "pqhttp.requirePostquantum, requirePostQuantum",
        "pqhttp.require-post-quantum, requirePostQuantum",
        "pqhttp.require.post.quantum, requirePostQuantum",
        "PQHTTP.REQUIREPOSTQUANTUM, requirePostQuantum",
        "pqhtp.requirePostQuantum, requirePostQuantum",
        "qphttp.requirePostQuantum, requirePostQuantum",
        "pqhttp_requirePostQuantum, requirePostQuantum",
        "io.pqhttp.requirePostQuantum, requirePostQuantum",
        "'pqhttp.requirePostQuantum ', requirePostQuantum",
        "pqhttp.requireFIPS, requireFips",
        "pqhttp.otherClient, otherClients",
        "pqhttp.inventoryFile, inventory"
    })
    void unknownNameFailsTheBuildOfAnyClientAndNamesTheNearest(String name, String nearest) {
        setProperty(name, "true");

        for (Supplier<AutoCloseable> build : everyKindOfClient()) {
            assertThatThrownBy(build::get)
                    .hasMessage("-D" + name + " is not a property of pqhttp. The nearest is -Dpqhttp." + nearest);
        }
    }

    @Test
    void noSingleSlipInTheNameTurnsThePolicyOffInSilence() {
        String right = "pqhttp.requirePostQuantum";
        for (int i = 0; i < right.length(); i++) {
            for (String middle : List.of("", "x", "x" + right.charAt(i))) {
                String wrong = right.substring(0, i) + middle + right.substring(i + 1);
                System.setProperty(wrong, "true");
                try {
                    assertThatThrownBy(PqHttpClient::create, wrong).hasMessageEndingWith("The nearest is -D" + right);
                } finally {
                    System.clearProperty(wrong);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"okhttp.platform", "http.agent", "logging.level.io.pqhttp", "app.requirePostQuantum"})
    void otherLibrariesPropertiesAreLeftAlone(String name) {
        setProperty(name, "true");

        assertThatCode(() -> PqHttpClient.create().close()).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(strings = {"requirePostQuantum", "otherClients", "requireFips", "reloadCertificates", "engine", "cpu"})
    void wordThatIsWrongOrMissingFailsTheBuildOfAnyClient(String name) {
        for (String value : List.of("yes", "", "\"true\"")) {
            setProperty("pqhttp." + name, value);
            for (Supplier<AutoCloseable> build : everyKindOfClient()) {
                assertThatThrownBy(build::get).hasMessageStartingWith("-Dpqhttp." + name + " must be ");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "keyLogFile",
                "platform",
                "tmpdir",
                "tlsCipherPreference",
                "postQuantumExemptHosts",
                "exemptClients"
            })
    void emptyPathNameOrListIsTheSameAsNone(String name) throws IOException {
        setProperty("pqhttp." + name, " ");

        assertThat(client(Flavor.SYNC)
                        .get(server(Flavor.SYNC, ClientTest::ok).uri())
                        .text())
                .isEqualTo("ok");
        assertThat(logs.at(Level.WARNING)).isEmpty();
    }
}
