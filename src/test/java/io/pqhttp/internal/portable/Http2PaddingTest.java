package io.pqhttp.internal.portable;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Padding takes up a stream's window, and no reader is there to give it back. */
class Http2PaddingTest {
    private static final int WINDOW = 1000;
    private static final String SETTINGS = "000000" + "04" + "00" + "00000000";
    private static final String STATUS_200 = "000001" + "01" + "04" + "00000001" + "88";
    /** A DATA frame that has only the length of its padding, which takes one byte of the window. */
    private static final String PADDING = "000001" + "00" + "08" + "00000001" + "00";

    private final NettyHttp2Session session = new NettyHttp2Session(WINDOW, 4096);

    @BeforeEach
    void openAStream() throws Exception {
        session.request(ByteBuffer.allocate(0), false);
        receive(SETTINGS + STATUS_200);
        send();
    }

    @Test
    void paddingIsReturnedInOneFrame() {
        for (int round = 0; round < 3; round++) {
            assertThat(receive(PADDING.repeat(WINDOW))).isEmpty();
            assertThat(send()).isEqualTo("000004" + "08" + "00" + "00000001" + "000003e8");
        }
    }

    @Test
    void serverThatPadsAndNeverReadsRunsOutOfWindow() {
        assertThat(receive(PADDING.repeat(WINDOW + 1))).contains("FLOW_CONTROL_ERROR");
    }

    /** Returns the session's log, as text. */
    private String receive(String frames) {
        session.receive(ByteBuffer.wrap(HexFormat.of().parseHex(frames)));
        byte[] log = session.takeLog();
        return log == null ? "" : new String(log, StandardCharsets.ISO_8859_1);
    }

    private String send() {
        ByteBuffer output = ByteBuffer.allocate(64 * 1024);
        return HexFormat.of().formatHex(output.array(), 0, session.send(output));
    }
}
