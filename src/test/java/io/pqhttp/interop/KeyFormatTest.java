package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.child.SftpLogin;
import io.pqhttp.sftp.PqSftpClient;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.EngineIndependent;
import io.pqhttp.support.Jars;
import io.pqhttp.support.Peers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each key that ssh-keygen and openssl write either logs in to sshd, or is refused with the list of what is read. */
@Tag("interop")
@EngineIndependent("Keys are read above the engine")
class KeyFormatTest {
    private static final String LOGS_IN = "result: mlkem768x25519-sha256";
    private static final String PASSPHRASE = "open sesame";

    /**
     * The outcome, and a command that writes the key to $K. The outcome is "ok", the BouncyCastle jar without which the
     * key is refused, or words of a refusal that no jar prevents. sshd knows the keys rsa, p256, p384, p521 and ed.
     */
    private static final List<Format> FORMATS = """
            ok                  | cp user_rsa $K
            ok                  | cp user_ecdsa $K
            bcprov              | cp user_ed25519 $K
            ok                  | keygen rsa -N "$P"
            ok                  | keygen p384 -N "$P" -Z aes256-gcm@openssh.com
            ok                  | keygen p521 -N "$P" -Z chacha20-poly1305@openssh.com
            ok                  | keygen p256 -N "$P" -Z 3des-cbc
            bcprov              | keygen ed -N "$P"
            ok                  | keygen rsa -N '' -m PEM
            ok                  | keygen rsa -N "$P" -m PEM
            ok                  | keygen p521 -N '' -m PEM
            ok                  | keygen p256 -N "$P" -m PEM
            ok                  | keygen rsa -N '' -m PKCS8
            ok                  | keygen p384 -N '' -m PKCS8
            bcprov              | keygen ed -N '' -m PKCS8
            bcpkix              | keygen p256 -N "$P" -m PKCS8
            bcpkix              | keygen ed -N "$P" -m PKCS8
            An identity is      | ssh-keygen -t mldsa44-ed25519 -N '' -f $K
            An identity is      | ssh-keygen -y -f rsa > $K
            An identity is      | ssh-keygen -e -f rsa > $K
            ok                  | openssl pkey -in rsa -text -out $K
            ok                  | openssl pkey -in rsa -traditional -des3 -passout env:P -out $K
            ok                  | openssl ec -in p384 -aes256 -passout env:P -out $K
            ok                  | openssl ecparam -name prime256v1 > $K; openssl ec -in p256 >> $K
            ok                  | openssl req -x509 -key p256 -subj /CN=a | cat - p256 > $K
            bcprov              | openssl pkey -in ed -out $K
            bcpkix              | openssl pkcs8 -topk8 -in rsa -passout env:P -out $K
            bcpkix              | openssl pkcs8 -topk8 -in p521 -scrypt -passout env:P -out $K
            bcpkix              | openssl pkcs8 -topk8 -in p256 -v1 PBE-SHA1-3DES -passout env:P -out $K
            ssh-keygen -p       | openssl pkcs8 -topk8 -in p256 -v2 aria128 -passout env:P -out $K
            ssh-keygen -p       | openssl ec -in p256 -camellia128 -passout env:P -out $K
            ssh-keygen -p       | openssl ec -in p256 -param_enc explicit -out $K
            ssh-keygen -p       | openssl ec -in p256 -conv_form compressed -out $K
            ssh-keygen -p       | openssl ec -in p256 -no_public -out $K
            openssl pkey        | openssl pkey -in rsa -outform DER -out $K
            openssl pkey        | openssl pkey -in ed -outform DER -out $K
            openssl pkey        | openssl pkcs8 -topk8 -in p256 -outform DER -passout env:P -out $K
            openssl pkcs12      | openssl pkcs12 -export -nocerts -inkey p256 -passout env:P -out $K
            An identity is      | openssl pkey -in p256 -pubout -out $K
            An identity is      | openssl req -x509 -key p256 -subj /CN=a -out $K
            An identity is      | openssl genpkey -algorithm ED448 -out $K
            An identity is      | openssl genpkey -algorithm X25519 -out $K
            An identity is      | openssl genpkey -algorithm RSA-PSS -pkeyopt bits:1024 -out $K
            An identity is      | openssl genpkey -algorithm ML-DSA-65 -out $K
            An identity is      | openssl genpkey -algorithm ML-KEM-768 -out $K
            An identity is      | openssl genpkey -algorithm SLH-DSA-SHA2-128f -out $K
            An identity is      | openssl genpkey -algorithm EC -pkeyopt group:secp256k1 -out $K
            An identity is      | openssl ecparam -name brainpoolP256r1 -genkey -out $K
            An identity is      | openssl genrsa -traditional -primes 3 -out $K 1024
            DSA key             | openssl dsaparam -genkey -out $K 1024
            puttygen            | printf 'PuTTY-User-Key-File-3: ssh-rsa\\r\\nEncryption: none\\r\\n' > $K
            ok                  | { printf '\\357\\273\\277'; sed 's/.*/  & \\r/' user_ecdsa; } > $K
            saved as UTF-8      | iconv -t UTF-16 user_ecdsa > $K
            An identity is      | head -3 user_ecdsa > $K
            An identity is      | tr '\\n' ' ' < user_ecdsa > $K
            """.lines()
            .map(line -> line.split("\\|", 2))
            .map(cells -> new Format(cells[0].strip(), cells[1].strip()))
            .toList();

    private record Format(String outcome, String command) {
        String file() {
            return "key" + FORMATS.indexOf(this);
        }
    }

    private static OpenSsh server;

    private static void shell(String script) throws Exception {
        ChildJvm.execute(
                Map.of("PATH", Peers.path("openssh/bin") + ":" + System.getenv("PATH"), "P", PASSPHRASE),
                List.of("env", "-C", server.home.toString(), "bash", "-ec", "umask 077\n" + script));
    }

    @BeforeAll
    static void writeKeys() throws Exception {
        server = new OpenSsh();
        StringBuilder script = new StringBuilder("""
                openssl genpkey -algorithm RSA -out rsa
                openssl genpkey -algorithm ED25519 -out ed
                for n in 256 384 521; do openssl genpkey -algorithm EC -pkeyopt group:P-$n -out p$n; done
                for k in rsa ed p256 p384 p521; do ssh-keygen -y -f $k >> authorized; done
                keygen() { cp $1 $K; shift; ssh-keygen -p -a 1 -f $K "$@"; }
                """);
        FORMATS.forEach(format -> script.append("K=" + format.file() + "; " + format.command() + "\n"));
        shell(script.toString());
    }

    @AfterAll
    static void stopServer() throws Exception {
        server.close();
    }

    private static List<String> logIn(String jars, Stream<String> files) throws Exception {
        List<Object> arguments = new ArrayList<>(List.of(server.port));
        Path known = server.knownHosts("ecdsa");
        files.forEach(file -> arguments.addAll(List.of(known, server.home.resolve(file))));
        return new ChildJvm()
                .classPath(Jars.leastClassPath(("sshd-osgi sshd-sftp" + jars).split(" ", -1)) + ":" + Jars.library())
                .with("-Dpassphrase=" + PASSPHRASE)
                .run(SftpLogin.class, arguments.toArray())
                .lines()
                .filter(line -> line.startsWith("result: "))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " bcprov-jdk18on", " bcprov-jdk18on bcutil-jdk18on bcpkix-jdk18on"})
    void eachFormatLogsInOrIsRefused(String jars) throws Exception {
        List<String> results = logIn(jars, FORMATS.stream().map(Format::file));

        assertThat(results).hasSameSizeAs(FORMATS);
        SoftAssertions.assertSoftly(softly -> {
            for (int i = 0; i < results.size(); i++) {
                String outcome = FORMATS.get(i).outcome();
                softly.assertThat(results.get(i))
                        .as(FORMATS.get(i).command())
                        .contains(outcome.equals("ok") || jars.contains(outcome) ? LOGS_IN : outcome);
            }
        });
    }

    @Test
    void curesGiveKeysThatLogInWithoutBouncyCastle() throws Exception {
        Map<String, String> cures = Map.of(
                "ssh-keygen -p", "cp $K cured$K; ssh-keygen -p -a 1 -P \"$P\" -N \"$P\" -f cured$K",
                "bcpkix", "cp $K cured$K; ssh-keygen -p -a 1 -P \"$P\" -N \"$P\" -f cured$K",
                "openssl pkey", "openssl pkey -passin env:P -in $K -out cured$K",
                "openssl pkcs12", "openssl pkcs12 -nocerts -noenc -passin env:P -in $K -out cured$K");
        List<Format> curable = FORMATS.stream()
                .filter(format ->
                        cures.containsKey(format.outcome()) && !format.command().contains(" ed "))
                .toList();
        for (Format format : curable) {
            shell("K=" + format.file() + "; " + cures.get(format.outcome()));
        }

        assertThat(logIn("", curable.stream().map(format -> "cured" + format.file())))
                .hasSameSizeAs(curable)
                .containsOnly(LOGS_IN);
    }

    @Test
    void missingOrWrongPassphraseIsNamed() {
        List<Format> encrypted = FORMATS.stream()
                .filter(format ->
                        format.outcome().matches("ok|bc.*") && format.command().matches(".*[$:]P.*"))
                .toList();

        assertThat(encrypted).hasSizeGreaterThan(10).allSatisfy(format -> {
            Path file = server.home.resolve(format.file());
            assertThatThrownBy(PqSftpClient.builder().identity(file)::build)
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContainingAll(file.toString(), "no passphrase was given");
            assertThatThrownBy(PqSftpClient.builder().identity(file, "guess")::build)
                    .hasMessageContaining("the passphrase is wrong")
                    .hasMessageNotContaining("guess");
        });
    }
}
