package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.child.WebIdentityCalls;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EngineIndependent;
import io.pqhttp.support.Flavor;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.FakeAws;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The STS client that the SDK builds for itself, which no builder of the program's reaches. */
@EngineIndependent("It is about the SDK's own client")
class CredentialsClientTest extends ClientTest {
    private static final String CREDENTIALS = """
            <AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
            <AccessKeyId>role</AccessKeyId><SecretAccessKey>secret</SecretAccessKey><SessionToken>token</SessionToken>
            <Expiration>2099-01-01T00:00:00Z</Expiration>
            </Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>""";

    @TempDir
    Path directory;

    private LocalServer sts;

    private String run(String... flags) throws Exception {
        sts = server(Flavor.SYNC, call -> call.reply(CREDENTIALS));
        Path store = Cert.save(Cert.store("JKS", false, Pki.ROOT), directory.resolve("store"));
        return new ChildJvm()
                .env("AWS_REGION", "us-east-1")
                .env("AWS_ENDPOINT_URL_STS", sts.uri().toString())
                .env("AWS_ROLE_ARN", "arn:aws:iam::111122223333:role/test")
                .env("AWS_WEB_IDENTITY_TOKEN_FILE", "" + Files.writeString(directory.resolve("token"), "token"))
                .with("-Djdk.net.hosts.file=" + Files.writeString(directory.resolve("hosts"), "127.0.0.1 localhost"))
                .with("-Djavax.net.ssl.trustStore=" + store)
                .with(flags)
                .run(
                        WebIdentityCalls.class,
                        server(Flavor.SYNC, FakeAws::handle).uri());
    }

    @Test
    void programThatRequiresPostQuantumOnlyOnABuilderIsToldOnce() throws Exception {
        assertThat(run())
                .containsOnlyOnce("covers only the client that it is set on")
                .contains(
                        "AssumeRoleWithWebIdentity", "by Apache5", "-Dpqhttp.requirePostQuantum=true", FakeAws.KEY_ID);
        assertThat(sts.accepted()).isEqualTo(2);
    }

    @Test
    void theJvmsRequirementRefusesIt() throws Exception {
        assertThat(run("-Dpqhttp.requirePostQuantum=true"))
                .contains("failed: ", "its HTTP client is Apache5")
                .doesNotContain(FakeAws.KEY_ID);
        assertThat(sts.accepted()).isZero();
    }

    @Test
    void theFlagsForTheWholeJvmMakeItPostQuantum() throws Exception {
        assertThat(run(
                        "-Dpqhttp.requirePostQuantum=true",
                        "-Dsoftware.amazon.awssdk.http.service.impl=io.pqhttp.PqHttpService"))
                .contains(FakeAws.KEY_ID)
                .doesNotContain("failed: ", "covers only");
        assertThat(sts.handshakes()).extracting("keyExchange").containsExactly("X25519MLKEM768", "X25519MLKEM768");
    }
}
