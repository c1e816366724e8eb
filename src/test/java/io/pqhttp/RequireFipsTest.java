package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.pqhttp.sftp.PqSftpClient;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NotOnFips;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code requireFips} does on the ordinary jar. FipsIT has the other jar. */
@NotOnFips("It is about the ordinary jar")
class RequireFipsTest extends ClientTest {
    private static final String PROPERTY = "pqhttp.requireFips";

    @BeforeEach
    void skipOnThePortableEngine() {
        assumeNative("the native library");
    }

    @Test
    void ordinaryJarHasNoModule() {
        assertThat(PqRuntime.fipsModule()).isEmpty();
    }

    @Test
    void ordinaryJarRefusesTheSetting() {
        for (Flavor flavor : List.of(Flavor.SYNC, Flavor.ASYNC)) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> client(flavor, builder -> builder.requireFips(true)))
                    .withMessageStartingWith("requireFips(true) needs AWS-LC's FIPS module")
                    .withMessageContaining("/libpqhttp.so does not have");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", " TRUE "})
    void ordinaryJarRefusesThePropertyEvenIfTheBuilderSaysFalse(String value) {
        setProperty(PROPERTY, value);

        assertThatIllegalStateException()
                .isThrownBy(PqHttpClient::create)
                .withMessageStartingWith("-Dpqhttp.requireFips=true needs AWS-LC's FIPS module");
        assertThatIllegalStateException()
                .isThrownBy(PqAsyncHttpClient.builder().requireFips(false)::build)
                .withMessageStartingWith("-Dpqhttp.requireFips=true needs AWS-LC's FIPS module");
    }

    @ParameterizedTest
    @ValueSource(strings = {"yes", "1", ""})
    void mistypedPropertyDoesNotPassForFalse(String value) {
        setProperty(PROPERTY, value);

        assertThatIllegalArgumentException()
                .isThrownBy(PqHttpClient::create)
                .withMessageStartingWith("-Dpqhttp.requireFips must be true or false");
    }

    @Test
    void whatRunsOutsideTheModuleIsRefusedByName() {
        setProperty(PROPERTY, true);

        assertRefused(PqAsyncHttpClient.builder().http3(Http3Mode.PREFERRED)::build, "http3(PREFERRED)");
        assertRefused(
                PqHttpClient.builder().keyExchange(KeyExchange.X25519_KYBER512_R3)::build,
                "keyExchange(X25519_KYBER512_R3) on the legacy engine");
        assertRefused(
                PqHttpClient.builder().tlsCipherPreference(TlsCipherPreference.TLS_CIPHER_PREF_PQ_TLSv1_0_2021_05)
                        ::build,
                "2021_05) on the legacy engine");
        assertRefused(PqSftpClient.builder().password("secret")::build, "SFTP");
        assertRefused(
                PqSftpClient.builder()
                        .password("secret")
                        .keyExchanges(List.of("x25519-kyber-512r3-sha256-d00@amazon.com"))::build,
                "SFTP");
    }

    @Test
    void portableEngineIsRefusedByName() {
        setProperty(PROPERTY, true);
        setProperty("pqhttp.engine", "portable");

        assertRefused(PqHttpClient::create, "the portable engine");
        assertRefused(PqAsyncHttpClient::create, "the portable engine");
    }

    @Test
    void keyLogIsRefusedByNameAndNotMade(@TempDir Path directory) {
        setProperty(PROPERTY, true);
        setProperty("pqhttp.keyLogFile", directory.resolve("keys"));

        assertRefused(PqHttpClient::create, "-Dpqhttp.keyLogFile");
        assertThat(directory).isEmptyDirectory();
    }

    private static void assertRefused(Runnable build, String name) {
        assertThatIllegalArgumentException()
                .isThrownBy(build::run)
                .withMessageStartingWith("-Dpqhttp.requireFips=true contradicts ")
                .withMessageContaining(name);
    }
}
