package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EngineIndependent;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Peers;
import io.pqhttp.support.Pending;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The JDK reads no TRUSTED CERTIFICATE block, so OpenSSL both writes them and says what they mean. */
@Tag("interop")
@EngineIndependent("Stores are read above the engine")
class TrustedCertificateTest extends ClientTest {
    private static final Cert LEAF = Cert.leaf("127.0.0.1").issuedBy(Pki.ROOT);
    private static final String OTHER = Cert.ca("other").selfSigned().pem();

    @TempDir
    Path directory;

    private static String openssl() {
        return Peers.path("nginx/bin/openssl").toString();
    }

    private static String rootWith(String settings) throws Exception {
        List<String> command = new ArrayList<>(List.of(openssl(), "x509", "-in", Pki.ROOT_PEM.toString()));
        command.addAll(List.of(("-trustout " + settings).trim().split(" ")));
        return ChildJvm.execute(Map.of(), command);
    }

    private Pending get(Path bundle) {
        LocalServer server = server(Flavor.SYNC, LocalServer.builder().chain(LEAF.chain()), ClientTest::ok);
        return client(Flavor.SYNC, b -> b.trustedCertificates(bundle)).get(server.uri());
    }

    @ParameterizedTest
    @CsvSource({
        "'', true",
        "-addtrust serverAuth, true",
        "-addtrust clientAuth -addtrust serverAuth -setalias root, true",
        "-addtrust anyExtendedKeyUsage, true",
        "-addreject emailProtection, true",
        "-setalias root, true",
        "-addtrust emailProtection, false",
        "-addreject serverAuth, false",
        "-addreject anyExtendedKeyUsage, false",
        "-addtrust serverAuth -addreject serverAuth, false"
    })
    void blockIsAnAnchorWhenItIsOneForOpenSsl(String settings, boolean anchor) throws Exception {
        Path bundle = Files.writeString(directory.resolve("bundle.pem"), OTHER + rootWith(settings) + OTHER);
        Process verify = new ProcessBuilder(
                        openssl(), "verify", "-purpose", "sslserver", "-trusted", "" + bundle, "" + Cert.bundle(LEAF))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        verify.getOutputStream().close();

        assertThat(verify.waitFor() == 0).as("OpenSSL's verdict").isEqualTo(anchor);
        if (anchor) {
            assertThat(get(bundle).text()).isEqualTo("ok");
        } else {
            assertThatThrownBy(get(bundle)::head).hasMessageContaining("unknown issuer");
        }
    }

    @Test
    void rejectionAlsoCoversAnOrdinaryCopy() throws Exception {
        String text = Pki.ROOT.pem() + rootWith("-addreject serverAuth") + OTHER;

        assertThatThrownBy(get(Files.writeString(directory.resolve("bundle.pem"), text))::head)
                .hasMessageContaining("unknown issuer");
    }
}
