package io.pqhttp.internal.trust;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.testing.Cert;
import java.nio.charset.StandardCharsets;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PemTest {
    private static final Cert ONE = Cert.ca("one").selfSigned();
    private static final Cert TWO = Cert.ca("two").selfSigned();
    private static final String BOTH = ONE.pem() + TWO.pem();

    private static List<byte[]> read(String text) throws CertificateException {
        return Pem.certificates(text.getBytes(StandardCharsets.UTF_8));
    }

    static Stream<byte[]> asPeopleSaveThem() {
        Stream<String> texts = Stream.of(
                BOTH,
                BOTH.replace("\n", "\r\n"),
                BOTH.replace("\n", "\r"),
                BOTH.replace("\n", " "),
                BOTH.replace("\n", "\\n"),
                BOTH.replace("\n", " \t\n\n"),
                BOTH.replace("\n", "\n\u00a0 "),
                BOTH.indent(4),
                ONE.pem().trim() + TWO.pem().trim(),
                "\ufeff" + ONE.pem() + "\ufeff" + TWO.pem(),
                "# F\u0151tan\u00fas\u00edtv\u00e1ny\n-----\n" + ONE.pem() + "subject=CN = two\nBag Attributes\n"
                        + TWO.pem() + "the end",
                ONE.pem() + ONE.keyPem() + TWO.pem().replace("CERTIFICATE", "X509 CERTIFICATE"),
                ONE.pem() + Cert.ca("retired").selfSigned().pem().replaceAll("(?m)^", "# ") + TWO.pem());
        return Stream.concat(
                texts.map(text -> text.getBytes(StandardCharsets.UTF_8)),
                Stream.of(
                        BOTH.getBytes(StandardCharsets.UTF_16), ("\ufeff" + BOTH).getBytes(StandardCharsets.UTF_16LE)));
    }

    @ParameterizedTest
    @MethodSource("asPeopleSaveThem")
    void everyCertificateIsFound(byte[] file) throws Exception {
        assertThat(Pem.certificates(file))
                .containsExactly(
                        ONE.certificate().getEncoded(), TWO.certificate().getEncoded());
    }

    @Test
    void damageIsNamedWithItsLine() {
        long second = ONE.pem().lines().count() + 1;
        Map<String, String> damaged = Map.of(
                TWO.pem().substring(0, 200),
                "line " + second + " has no END line",
                TWO.pem().replaceFirst("-----END.*\n", "") + ONE.pem(),
                "line " + second + " has no END line",
                TWO.pem().replaceFirst(".*\n", ""),
                "has no BEGIN line",
                TWO.pem().replaceFirst("(\n.*\n).*\n", "$1"),
                "line " + second + " is cut short or has lines missing",
                TWO.pem().replaceFirst("\nM", "\n*"),
                "line " + second + " is not valid base64");
        damaged.forEach((text, message) ->
                assertThatThrownBy(() -> read(ONE.pem() + text)).hasMessageContaining(message));
    }
}
