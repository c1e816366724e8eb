package io.pqhttp.internal.exchange;

import static io.pqhttp.internal.fake.FakeClient.OK;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.fake.FakeChannel;
import io.pqhttp.internal.fake.FakeClient;
import io.pqhttp.internal.fake.FakeExchange;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.http.SdkHttpMethod;

/** When a response that comes before the end of its request is a success. No socket, and no sleep. */
class UploadTest {
    private final FakeClient client = new FakeClient(1, 0);
    private final FakeExchange call = client.send(SdkHttpMethod.PUT, 4);
    private final FakeChannel server = client.open();

    UploadTest() throws IOException {}

    private void feed(String text) {
        call.feed(text);
        client.time.settle();
    }

    @Test
    void earlySuccessWaitsUntilTheKernelHasTheWholeRequest() {
        server.receive(OK);
        server.setFull(true);
        feed("body");
        assertThat(call.endings).isEmpty();

        server.setFull(false);
        assertThat(call.hasSucceeded()).isTrue();
        assertThat(server.written).endsWith("\r\n\r\nbody");
        assertThat(server.closed).isFalse();
    }

    @Test
    void earlySuccessFailsIfTheRestCannotBeWritten() {
        server.receive(OK);
        server.writeFailure = new TransportException(TransportException.Kind.SOCKET, "Broken pipe");
        feed("body");
        assertThat(call.failure()).hasMessageContaining("did not take the whole request: Broken pipe");
    }

    @Test
    void refusalEndsTheUploadAndTheConnection() {
        server.receive(OK.replace("200 OK", "403 Forbidden"));
        assertThat(call.hasSucceeded()).isTrue();
        assertThat(server.closed).isTrue();
    }

    @Test
    void localWriteFailureIsReportedAtOnceWithItsCause() {
        server.writeFailure = new TransportException(TransportException.Kind.LOCAL, "out of memory");
        feed("body");
        assertThat(call.failure()).hasMessageContaining("out of memory").hasCause(server.writeFailure);
    }

    @Test
    void refusalThatHasNotEndedStillGetsTheRequest() {
        server.receive("HTTP/1.1 403 Forbidden\r\nContent-Length: 2\r\n\r\n");
        feed("body");
        assertThat(server.written).endsWith("body");

        server.receive("no");
        assertThat(call.hasSucceeded()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, Channel.RESET})
    void earlySuccessOfALargeRequestWaitsForThePeersAcknowledgement(int backlogInTheEnd) throws IOException {
        FakeClient other = new FakeClient(1, 0);
        FakeExchange large = other.send(SdkHttpMethod.PUT, 100_000);
        FakeChannel far = other.open();
        far.receive(OK);
        far.backlog = 50_000;
        large.feed("x".repeat(100_000));
        other.time.advanceMillis(100);
        assertThat(large.endings).isEmpty();

        far.backlog = backlogInTheEnd;
        other.time.advanceMillis(100);
        if (backlogInTheEnd == 0) {
            assertThat(large.hasSucceeded()).isTrue();
        } else {
            assertThat(large.failure()).hasMessageContaining("did not take the whole request");
        }
    }
}
