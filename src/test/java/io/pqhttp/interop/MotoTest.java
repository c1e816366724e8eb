package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqHttpClient;
import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EngineIndependent;
import io.pqhttp.support.Peers;
import io.pqhttp.support.Sdk;
import io.pqhttp.testing.FakeAws;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.services.acm.AcmAsyncClient;
import software.amazon.awssdk.services.acm.AcmClient;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.model.NotFoundException;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerAsyncClient;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;

/** Round trips through the real service clients, to moto behind nginx. */
@Tag("interop")
@EngineIndependent("It is slow, and the calls are made above the engine")
class MotoTest extends ClientTest {
    @TempDir
    static Path shared;

    private static Daemon moto;
    private static int motoPort;

    @TempDir
    Path directory;

    private Nginx nginx;

    @BeforeAll
    static void startMoto() throws IOException {
        motoPort = freePort();
        moto = new Daemon(
                motoPort,
                shared.resolve("moto.log"),
                Peers.path("python/bin/moto_server"),
                "-H",
                "127.0.0.1",
                "-p",
                motoPort);
    }

    @AfterAll
    static void stopMoto() throws InterruptedException {
        moto.close();
    }

    @BeforeEach
    void startNginx() throws IOException {
        nginx = closing(new Nginx(
                directory,
                "location / { proxy_pass http://127.0.0.1:" + motoPort + "; proxy_set_header Host $http_host; }"));
    }

    @AfterEach
    void nginxSawOnlyMlKem() {
        assertThat(nginx.log(1)).extracting("group").containsOnly("X25519MLKEM768");
    }

    private PqAsyncHttpClient.Builder async() {
        return PqAsyncHttpClient.builder().trustedCertificates(Pki.ROOT_PEM).requirePostQuantum(true);
    }

    private PqHttpClient.Builder sync() {
        return PqHttpClient.builder().trustedCertificates(Pki.ROOT_PEM).requirePostQuantum(true);
    }

    @Test
    void kmsEncryptsWithOneClientAndDecryptsWithBoth() {
        KmsAsyncClient async = closing(Sdk.local(KmsAsyncClient.builder(), nginx.uri())
                .httpClientBuilder(async())
                .build());
        KmsClient sync = closing(Sdk.local(KmsClient.builder(), nginx.uri())
                .httpClientBuilder(sync())
                .build());
        SdkBytes secret = SdkBytes.fromByteArray(Body.random(4000));

        String keyId = async.createKey().join().keyMetadata().keyId();
        SdkBytes sealed =
                async.encrypt(r -> r.keyId(keyId).plaintext(secret)).join().ciphertextBlob();
        assertThat(async.decrypt(r -> r.ciphertextBlob(sealed)).join().plaintext())
                .isEqualTo(secret);
        assertThat(sync.decrypt(r -> r.ciphertextBlob(sealed)).plaintext()).isEqualTo(secret);
        assertThatThrownBy(() -> sync.describeKey(r -> r.keyId(FakeAws.KEY_ID))).isInstanceOf(NotFoundException.class);
    }

    @Test
    void acmRequestsAndDescribesACertificate() {
        AcmAsyncClient async = closing(Sdk.local(AcmAsyncClient.builder(), nginx.uri())
                .httpClientBuilder(async())
                .build());
        AcmClient sync = closing(Sdk.local(AcmClient.builder(), nginx.uri())
                .httpClientBuilder(sync())
                .build());

        String arn = async.requestCertificate(r -> r.domainName("www.example.com"))
                .join()
                .certificateArn();
        assertThat(async.describeCertificate(r -> r.certificateArn(arn))
                        .join()
                        .certificate()
                        .domainName())
                .isEqualTo("www.example.com");
        assertThat(sync.listCertificates().certificateSummaryList())
                .extracting(summary -> summary.certificateArn())
                .contains(arn);
    }

    @Test
    void secretsManagerStoresAndReturnsASecret() {
        SecretsManagerAsyncClient async = closing(Sdk.local(SecretsManagerAsyncClient.builder(), nginx.uri())
                .httpClientBuilder(async())
                .build());
        SecretsManagerClient sync = closing(Sdk.local(SecretsManagerClient.builder(), nginx.uri())
                .httpClientBuilder(sync())
                .build());

        async.createSecret(r -> r.name("database").secretString("p\u00e4ssword"))
                .join();
        assertThat(async.getSecretValue(r -> r.secretId("database")).join().secretString())
                .isEqualTo("p\u00e4ssword");
        assertThat(sync.getSecretValue(r -> r.secretId("database")).secretString())
                .isEqualTo("p\u00e4ssword");
    }

    @ParameterizedTest
    @EnumSource(Protocol.class)
    void s3AsyncUploadsAFileInParts(Protocol protocol) throws Exception {
        S3AsyncClient s3 = closing(Sdk.local(S3AsyncClient.builder(), nginx.uri())
                .httpClientBuilder(async().protocol(protocol))
                .forcePathStyle(true)
                .multipartEnabled(true)
                .build());
        String bucket = "async-" + protocol.ordinal();
        Path source = Files.write(directory.resolve("source"), Body.random(20 << 20));

        s3.createBucket(r -> r.bucket(bucket)).join();
        s3.putObject(r -> r.bucket(bucket).key("a b/\u00fc"), source).join();
        s3.putObject(r -> r.bucket(bucket).key("empty"), AsyncRequestBody.empty())
                .join();
        assertThat(s3.headObject(r -> r.bucket(bucket).key("a b/\u00fc")).join().eTag())
                .endsWith("-3\"");
        s3.getObject(r -> r.bucket(bucket).key("a b/\u00fc").range("bytes=0-"), directory.resolve("copy"))
                .join();
        assertThat(directory.resolve("copy")).hasSameBinaryContentAs(source);
    }

    @Test
    void s3SyncUploadsInPartsAndPipesOneObjectIntoAnother() throws Exception {
        S3Client s3 = closing(Sdk.local(S3Client.builder(), nginx.uri())
                .httpClientBuilder(sync())
                .forcePathStyle(true)
                .build());
        byte[] bytes = Body.random(11 << 20);
        s3.createBucket(r -> r.bucket("sync"));

        String upload =
                s3.createMultipartUpload(r -> r.bucket("sync").key("parts")).uploadId();
        List<CompletedPart> parts = new ArrayList<>();
        for (int from = 0; from < bytes.length; from += 5 << 20) {
            int number = parts.size() + 1;
            RequestBody part =
                    RequestBody.fromBytes(Arrays.copyOfRange(bytes, from, Math.min(from + (5 << 20), bytes.length)));
            String tag = s3.uploadPart(
                            r -> r.bucket("sync").key("parts").uploadId(upload).partNumber(number), part)
                    .eTag();
            parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
        }
        s3.completeMultipartUpload(
                r -> r.bucket("sync").key("parts").uploadId(upload).multipartUpload(m -> m.parts(parts)));
        try (InputStream download =
                s3.getObject(r -> r.bucket("sync").key("parts").range("bytes=0-"))) {
            s3.putObject(r -> r.bucket("sync").key("piped"), RequestBody.fromInputStream(download, bytes.length));
        }
        assertThat(s3.getObjectAsBytes(r -> r.bucket("sync").key("piped")).asByteArray())
                .isEqualTo(bytes);
    }
}
