package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EveryClient;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Pending;
import io.pqhttp.support.Pipe;
import io.pqhttp.support.Sdk;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.Http2Call;
import io.pqhttp.testing.Http2Peer;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.ServerConnection;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3BaseClientBuilder;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

/**
 * A 200 that comes ahead of its upload. Its head is all that some callers wait for, so the head must not come early.
 */
class EarlyReplyTest extends ClientTest {
    /** More than the sockets' buffers hold. */
    private static final int UPLOAD = 12 << 20;

    private static final int SMALL_UPLOAD = 1_000_000;

    private final CompletableFuture<Long> received = new CompletableFuture<>();

    private static void answer(Call call, int size) throws IOException {
        call.respond(200, size);
        call.write(("<Done/>" + " ".repeat(size)).getBytes(StandardCharsets.UTF_8), 0, size);
    }

    private void readAll(Call call) throws IOException {
        try {
            received.complete(call.body().transferTo(OutputStream.nullOutputStream()));
        } finally {
            received.complete(-1L);
        }
    }

    private URI answeringFirst(Flavor flavor, int size) {
        return server(flavor, call -> {
                    answer(call, size);
                    // The gateway for HTTP/3 would stop reading at the end of the answer.
                    if (flavor != Flavor.HTTP3) {
                        call.end();
                    }
                    readAll(call);
                })
                .uri();
    }

    private URI answeringFirstAndBreakingOff(Flavor flavor, int size) {
        return server(flavor, call -> {
                    answer(call, size);
                    call.body().readNBytes(SMALL_UPLOAD);
                    throw new IOException("break off");
                })
                .uri();
    }

    static Stream<Arguments> replies() {
        return Stream.of(Flavor.SYNC, Flavor.ASYNC, Flavor.HTTP2, Flavor.HTTP3)
                .flatMap(flavor -> Stream.of(10, 270_000, 5_000_000).map(size -> Arguments.of(flavor, size)));
    }

    @ParameterizedTest
    @MethodSource("replies")
    void uploadIsWholeThoughTheCallerClosesTheBodyAtOnce(Flavor flavor, int size) throws Exception {
        client(flavor)
                .post(answeringFirst(flavor, size), Body.of(new byte[UPLOAD]))
                .body()
                .close();

        assertThat(received.get()).isEqualTo(UPLOAD);
    }

    @EveryClient
    void uploadIsWholeThoughTheCallerAbortsOnceItHasTheHead(Flavor flavor) throws Exception {
        Pending pending = client(flavor).post(answeringFirst(flavor, 270_000), Body.of(new byte[UPLOAD]));
        pending.head();
        pending.cancel();

        assertThat(received.get()).isEqualTo(UPLOAD);
    }

    @ParameterizedTest
    @MethodSource("replies")
    void callerNeverGetsTheHeadOfAnUploadThatIsCut(Flavor flavor, int size) {
        URI uri = answeringFirstAndBreakingOff(flavor, size);

        assertThatThrownBy(client(flavor).post(uri, Body.of(new byte[UPLOAD]))::head)
                .isInstanceOf(IOException.class);
    }

    @EveryClient
    void replyThatOutgrowsWhatIsKeptFailsByName(Flavor flavor) {
        LocalServer server = server(flavor, call -> {
            call.respond(200, -1);
            while (true) {
                call.write(new byte[1 << 16]);
            }
        });

        assertThatThrownBy(client(flavor).post(server.uri(), Body.endless(new AtomicLong()))::head)
                .isInstanceOf(IOException.class)
                .hasMessageContaining("more than 32 MiB of a response before it had the whole request");
    }

    @EveryClient
    void replyThatNeverEndsIsGivenToTheCallerAfterTheUpload(Flavor flavor) throws Exception {
        CountDownLatch answered = new CountDownLatch(1);
        LocalServer server = server(flavor, call -> {
            call.respond(200, -1);
            answered.countDown();
            call.write(call.body().readAllBytes());
            call.awaitCancel();
        });
        Pipe source = new Pipe();
        source.feed("one");
        Pending pending = client(flavor).post(server.uri(), Body.streaming(source));
        answered.await();
        source.feed("two");
        source.end();

        assertThat(pending.body().readNBytes(6)).asString().isEqualTo("onetwo");
    }

    @Test
    void http3UploadThatIsStoppedWithAnErrorFails() {
        URI uri = server(Flavor.HTTP3, ClientTest::ok).uri().resolve("/answer-and-fail");

        assertThatThrownBy(client(Flavor.HTTP3).post(uri, Body.endless(new AtomicLong()))::head)
                .isInstanceOf(IOException.class)
                .hasMessageContaining("stopped the upload with H3_INTERNAL_ERROR");
    }

    /** The end of the source waits for the reply, so the reply is sure to come first. */
    private Pending uploadThatFitsTheKernel(Flavor flavor, Call.Handler afterReply) throws InterruptedException {
        CountDownLatch answered = new CountDownLatch(1);
        LocalServer server = server(flavor, call -> {
            if (call instanceof Http2Call stream) {
                stream.peer().frame(Http2Peer.WINDOW_UPDATE, 0, stream.id(), Http2Peer.number(SMALL_UPLOAD));
            }
            answer(call, 0);
            call.end();
            answered.countDown();
            afterReply.handle(call);
        });
        Pipe source = new Pipe();
        source.feed(ByteBuffer.allocate(20_000));
        Pending pending =
                client(flavor).post(server.uri(), Body.streaming(source).claiming(SMALL_UPLOAD));
        answered.await();
        source.feed(ByteBuffer.allocate(SMALL_UPLOAD - 20_000));
        source.end();
        return pending;
    }

    @ParameterizedTest
    @EnumSource(names = {"SYNC", "SYNC_PLAIN", "ASYNC", "ASYNC_PLAIN"})
    void uploadThatTheKernelTookAndTheServerDroppedFails(Flavor flavor) throws Exception {
        Pending pending = uploadThatFitsTheKernel(flavor, call -> {
            Thread.sleep(SHORT.toMillis());
            call.connection().end(ServerConnection.Ending.CLOSE_NOTIFY);
        });

        assertThatThrownBy(pending::head).hasMessageContaining("did not take the whole request");
    }

    @Test
    void http2UploadThatTheKernelTookAndTheServerDroppedFails() throws Exception {
        CountDownLatch answered = new CountDownLatch(1);
        LocalServer server = rawServer(Flavor.HTTP2_PLAIN, connection -> {
            // SETTINGS and WINDOW_UPDATE, which open both windows to 16 MiB.
            connection.write("\0\0\6\4\0\0\0\0\0" + "\0\4\1\0\0\0" + "\0\0\4\10\0\0\0\0\0" + "\1\0\0\0");
            connection.in().readNBytes(1000);
            // HEADERS, with a status of 200 and the end of stream 1.
            connection.write("\0\0\1\1\5\0\0\0\1\210");
            answered.countDown();
            Thread.sleep(2 * SHORT.toMillis());
        });
        Pipe source = new Pipe();
        source.feed(ByteBuffer.allocate(20_000));
        Pending pending = client(Flavor.HTTP2_PLAIN)
                .post(server.uri(), Body.streaming(source).claiming(SMALL_UPLOAD));
        answered.await();
        source.feed(ByteBuffer.allocate(SMALL_UPLOAD - 20_000));
        source.end();

        assertThatThrownBy(pending::head).isInstanceOf(IOException.class);
    }

    @ParameterizedTest
    @EnumSource(names = {"SYNC", "SYNC_PLAIN", "ASYNC", "ASYNC_PLAIN", "HTTP2"})
    void uploadThatTheKernelTookAndTheServerReadSucceeds(Flavor flavor) throws Exception {
        assertThat(uploadThatFitsTheKernel(flavor, this::readAll).bytes()).isEmpty();
        assertThat(received.get()).isEqualTo(SMALL_UPLOAD);
    }

    private static <B extends S3BaseClientBuilder<B, ?>> B s3(B builder, URI endpoint) {
        return Sdk.local(builder, endpoint)
                .forcePathStyle(true)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .overrideConfiguration(overrides -> overrides.retryStrategy(AwsRetryStrategy.doNotRetry()));
    }

    private void putObject(Flavor flavor, URI endpoint) {
        TestClient http = client(flavor);
        PutObjectRequest request =
                PutObjectRequest.builder().bucket("b").key("k").build();
        if (flavor.isSync()) {
            closing(s3(S3Client.builder(), endpoint).httpClient(http.sync()).build())
                    .putObject(request, RequestBody.fromBytes(new byte[UPLOAD]));
        } else {
            closing(s3(S3AsyncClient.builder(), endpoint)
                            .httpClient(http.async())
                            .build())
                    .putObject(request, AsyncRequestBody.fromBytes(new byte[UPLOAD]))
                    .join();
        }
    }

    @EveryClient
    void putObjectDeliversAllOfTheObject(Flavor flavor) throws Exception {
        putObject(flavor, answeringFirst(flavor, 270_000));

        assertThat(received.get()).isEqualTo(UPLOAD);
    }

    @EveryClient
    void putObjectThatIsCutFails(Flavor flavor) {
        URI uri = answeringFirstAndBreakingOff(flavor, 270_000);

        assertThatThrownBy(() -> putObject(flavor, uri)).hasMessageContaining("Unable to execute HTTP request");
    }
}
