package io.pqhttp.internal.engine.portable;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.internal.config.Engines;
import io.pqhttp.internal.engine.Http2Session;
import io.pqhttp.internal.engine.jni.NativeHttp2Session;
import io.pqhttp.support.ClientTest;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Padding takes up a stream's window, and no reader is there to give it back. */
class Http2PaddingTest {
    private static final int WINDOW = 1000;
    private static final int WINDOW_UPDATE = 8;
    private static final String SETTINGS = "000000" + "04" + "00" + "00000000";
    private static final String SETTINGS_ACK = "000000" + "04" + "01" + "00000000";
    private static final String STATUS_200 = "000001" + "01" + "04" + "00000001" + "88";
    /** A DATA frame that has only the length of its padding, which takes one byte of the window. */
    private static final String PADDING = "000001" + "00" + "08" + "00000001" + "00";

    private static final String ONE_BYTE = "000001" + "00" + "00" + "00000001" + "78";

    private Http2Session session;

    private void openAStream(boolean portable) throws Exception {
        if (portable) {
            session = new NettyHttp2Session(WINDOW, 4096);
        } else {
            ClientTest.assumeNative("nghttp2");
            Engines.load();
            session = new NativeHttp2Session(WINDOW, 4096);
        }
        session.request(ByteBuffer.allocateDirect(1), false);
        sendCredits();
        receive(SETTINGS + SETTINGS_ACK + STATUS_200);
        sendCredits();
    }

    @AfterEach
    void close() {
        if (session != null) {
            session.close();
        }
    }

    /** nghttp2 returns half a window by itself, so only the portable session can be held to the byte. */
    @Test
    void portableSessionTakesAWholeWindowOfPaddingAndNoMore() throws Exception {
        openAStream(true);
        session.takeLog();
        for (int round = 0; round < 3; round++) {
            receive(PADDING.repeat(WINDOW));
            assertThat(session.takeLog()).isNullOrEmpty();
            ByteBuffer output = ByteBuffer.allocate(64 * 1024);
            assertThat(HexFormat.of().formatHex(output.array(), 0, session.send(output)))
                    .isEqualTo("000004" + "08" + "00" + "00000001" + "000003e8");
        }

        receive(PADDING.repeat(WINDOW + 1));
        assertThat(new String(session.takeLog(), StandardCharsets.ISO_8859_1)).contains("FLOW_CONTROL_ERROR");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void exactlyThePaddingIsReturnedInAFrameOrTwo(boolean portable) throws Exception {
        openAStream(portable);
        for (int padding : List.of(WINDOW - 100, 7, WINDOW - 100)) {
            receive(PADDING.repeat(padding) + ONE_BYTE.repeat(100));
            List<Integer> credits = sendCredits();
            assertThat(credits).hasSizeBetween(1, 2);
            assertThat(credits.stream().mapToInt(credit -> credit).sum()).isEqualTo(padding);

            session.consume(1, 100);
            assertThat(sendCredits()).containsExactly(100);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void serverThatPadsAndNeverReadsRunsOutOfWindow(boolean portable) throws Exception {
        openAStream(portable);
        receive(PADDING.repeat(2 * WINDOW));

        assertThat(sendCredits()).hasSizeLessThanOrEqualTo(2);
        assertThat(new String(session.takeLog(), StandardCharsets.ISO_8859_1)).contains("FLOW_CONTROL_ERROR");
    }

    private void receive(String frames) throws Exception {
        byte[] bytes = HexFormat.of().parseHex(frames);
        session.receive(ByteBuffer.allocateDirect(bytes.length).put(bytes).flip());
    }

    /** Returns the increments of the WINDOW_UPDATE frames among what is sent. */
    private List<Integer> sendCredits() throws Exception {
        ByteBuffer output = ByteBuffer.allocateDirect(64 * 1024);
        int end = session.send(output);
        List<Integer> credits = new ArrayList<>();
        for (int at = 0; at < end; at += 9 + (output.getInt(at) >>> 8)) {
            if (output.get(at + 3) == WINDOW_UPDATE) {
                credits.add(output.getInt(at + 9));
            }
        }
        return credits;
    }
}
