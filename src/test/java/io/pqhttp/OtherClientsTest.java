package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EngineIndependent;
import io.pqhttp.support.Sdk;
import io.pqhttp.testing.FakeAws;
import io.pqhttp.testing.LocalServer;
import java.nio.charset.StandardCharsets;
import java.util.logging.Level;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.exception.NonRetryableException;
import software.amazon.awssdk.core.warmup.http.CannedResponseAsyncHttpClient;
import software.amazon.awssdk.core.warmup.http.CannedResponseHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.KmsClientBuilder;

/** Calls that go by another HTTP client. src/test/sdks has those that depend on the SDK's version. */
@EngineIndependent("It is about the interceptor")
class OtherClientsTest extends ClientTest {
    private LocalServer kms;

    @BeforeEach
    void startKms() {
        kms = closing(LocalServer.builder().plain().serve(FakeAws::handle));
    }

    private void set(String settings) {
        for (String setting : settings.split(";")) {
            setProperty("pqhttp." + setting.split("=")[0], setting.split("=", -1)[1]);
        }
    }

    private KmsClientBuilder apache() {
        return Sdk.local(KmsClient.builder(), kms.uri()).httpClientBuilder(Apache5HttpClient.builder());
    }

    private static void call(KmsClientBuilder builder) {
        try (KmsClient client = builder.build()) {
            assertThat(client.listKeys().keys()).hasSize(1);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "requirePostQuantum=false | 0",
                "requirePostQuantum=true;otherClients=warn | 1",
                "requirePostQuantum=warn | 1",
                "otherClients= Warn | 1",
                "requirePostQuantum=true;otherClients=ignore | 0",
                "otherClients=refuse;exemptClients=s3crt, apache5 | 0",
                "otherClients=refuse;postQuantumExemptHosts=127.0.0.0/8,localhost | 0",
                "otherClients=warn;exemptClients=Apache;postQuantumExemptHosts=example.com | 1"
            })
    void callsGoOnWithOneWarningAtMost(String settings, int warnings) {
        set(settings);
        call(apache());
        call(apache());

        assertThat(logs.at(Level.WARNING))
                .hasSize(warnings)
                .allSatisfy(line -> assertThat(line)
                        .contains("=warn: a call", "Apache5", "Kms", "" + kms.uri(), "httpClientBuilder"));
    }

    @Test
    void refusalSendsNothingAndIsLoggedOnceWhateverTheUserAgentSays() {
        set("otherClients=refuse");
        for (String userAgent : new String[] {"app/1", "app/1 md/io#sync md/http#PqHttp"}) {
            assertThatThrownBy(() -> call(apache().overrideConfiguration(c -> c.putHeader("User-Agent", userAgent))))
                    .isInstanceOf(NonRetryableException.class)
                    .hasMessageContainingAll("-Dpqhttp.otherClients=refuse", "Apache5", "Kms", "exemptClients");
        }

        assertThat(kms.accepted()).isZero();
        assertThat(logs.at(Level.WARNING)).hasSize(1);
    }

    @Test
    void requiringPostQuantumAloneRefusesThem() {
        set("requirePostQuantum=true");

        assertThatThrownBy(() -> call(apache()))
                .hasMessageStartingWith("-Dpqhttp.requirePostQuantum=true: a call to Kms");
        try (KmsAsyncClient netty = Sdk.local(KmsAsyncClient.builder(), kms.uri())
                .httpClientBuilder(NettyNioAsyncHttpClient.builder())
                .build()) {
            assertThatThrownBy(netty.listKeys()::join)
                    .hasCauseInstanceOf(NonRetryableException.class)
                    .hasMessageContaining("its HTTP client is NettyNio");
        }
        assertThat(kms.accepted()).isZero();
    }

    @Test
    void clientsOfTheSdksWarmUpArePassedOver() {
        set("otherClients=refuse");
        byte[] reply = "{\"Keys\":[{}]}".getBytes(StandardCharsets.UTF_8);

        call(Sdk.local(KmsClient.builder(), kms.uri())
                .httpClient(
                        CannedResponseHttpClient.builder().responseBody(reply).build()));
        try (KmsAsyncClient async = Sdk.local(KmsAsyncClient.builder(), kms.uri())
                .httpClient(CannedResponseAsyncHttpClient.builder()
                        .responseBody(reply)
                        .build())
                .build()) {
            assertThat(async.listKeys().join().keys()).hasSize(1);
        }
        assertThat(logs.at(Level.WARNING)).isEmpty();
    }

    @Test
    void oursPassesUnderAnotherUserAgent() {
        set("otherClients=refuse");
        call(Sdk.local(KmsClient.builder(), kms.uri())
                .httpClientBuilder(PqHttpClient.builder())
                .overrideConfiguration(c -> c.putHeader("User-Agent", "app/1 md/io#sync md/http#Apache5")));

        assertThat(logs.at(Level.WARNING)).isEmpty();
    }

    @Test
    void mistypedValueFailsTheBuildOfAnyClient() {
        set("otherClients=true");
        assertThatThrownBy(apache()::build)
                .hasMessage("-Dpqhttp.otherClients must be ignore, warn or refuse, not \"true\"");
    }
}
