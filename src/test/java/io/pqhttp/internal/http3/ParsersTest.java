package io.pqhttp.internal.http3;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.support.NeedsNativeBuild;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Streams as hexadecimal, each fed in pieces of every size. {@code 01030000d9} is a head with status 200. */
@NeedsNativeBuild("They use nghttp2's Huffman decoder")
class ParsersTest {
    private static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex.replace(" ", ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            a body in two frames;       01030000d9 00026869 000121;               :status=200 | hi!
            an empty DATA frame;        01030000d9 0000 00026869;                 :status=200 | hi
            unknown frames;             2101ff 01030000d9 404000 00026869 2100;   :status=200 | hi
            long integers;              4001 80000003 0000d9 00c000000000000001 78; :status=200 | x
            an interim reply;           01030000d8 01030000d9 000178;             :status=103 | :status=200 | x
            trailers;                   01030000d9 000178 0106000021610162;       :status=200 | x
            a Huffman value;            01110000d9 5c8cf1e3c2e5f23a6ba0ab90f4ff 000178; :status=200 location=www.example.com | x
            a stated length;            01060000d9540131 000178;                  :status=200 content-length=1 | x
            a 304 with a length;        01060000da540131;                         :status=304 content-length=1 |
            nothing;                    2100;                                     error: it ended before its headers
            only an interim reply;      01030000d8;                               error: it ended before its headers
            a short body;               01060000d9540132 000178;                  error: it ended after 1 of 2 bytes
            a long body;                01060000d9540131 00026869;                error: its body is longer than 1 bytes
            a cut DATA frame;           01030000d9 000378;                        error: it ended inside a frame
            a cut before the payload;   01030000d9 0003;                          error: it ended inside a frame
            a cut type;                 01030000d9 40;                            error: it ended inside a frame
            data first;                 000178;                                   error: a frame of type 0 is out of place
            data after trailers;        01030000d9 01020000 000178;               error: a frame of type 0 is out of place
            a push promise;             01030000d9 050100;                        error: a frame of type 5 is out of place
            a huge head;                01bfffffff;                               error: its headers pass the limit of 262144 bytes
            no status;                  01030000c2;                               error: it does not start with a valid status
            a status that is no number; 0108 0000 5f0903327830;                   error: it does not start with a valid status
            two statuses;               01040000d9d9;                             error: its header ":status" is not allowed, or has a bad value
            a capital letter;           01070000d9 21410162;                      error: its header "A" is not allowed, or has a bad value
            a line feed;                01070000d9 2161010a;                      error: its header "a" is not allowed, or has a bad value
            two lengths;                01090000d9540131540132;                   error: its content-length is invalid or conflicts with another
            a dynamic table;            01030200d9;                               error: its headers refer to a dynamic table, which was not allowed
            a dynamic entry;            0103000080;                               error: its headers refer to a dynamic table, which was not allowed
            an index past the table;    01040000ff24;                             error: its headers are not valid QPACK
            an endless integer;         01080000ffffffffff01;                     error: its headers are not valid QPACK
            a string past the frame;    01050000d95c05;                           error: its headers are not valid QPACK
            bad Huffman padding;        01060000d95c8100;                         error: its headers are not valid QPACK
            """)
    void response(String name, String hex, String outcome) {
        for (int step = 1; step <= bytes(hex).length; step++) {
            assertThat(Http3Outcome.ofResponse(bytes(hex), step).strip())
                    .as(name)
                    .isEqualTo(outcome);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            settings and two GOAWAYs; 00 04020601 2100 070108 070104; [8, 4]
            a stream of another type; 02 0701ff;                      []
            no settings;              00 070108;      error: a frame of type 7 is out of place on its control stream
            settings twice;           00 0400 0400;   error: a frame of type 4 is out of place on its control stream
            a GOAWAY with a bad id;   00 0400 070103; error: its GOAWAY names no request stream
            huge settings;            00 0480010000;  error: a control frame passes the limit of 16384 bytes
            a push;                   0100;           error: it pushed a response, which was not allowed
            """)
    void serverStream(String name, String hex, String outcome) {
        for (int step = 1; step <= bytes(hex).length; step++) {
            assertThat(Http3Outcome.ofServerStream(bytes(hex), step)).as(name).isEqualTo(outcome);
        }
    }

    @Test
    void endlessInterimRepliesMeetTheLimit() {
        assertThat(Http3Outcome.ofResponse(bytes("01030000d8".repeat(7000)), 1000))
                .contains("pass the limit");
    }

    @Test
    void fieldsOfAnyLengthDecodeAsTheyWereEncoded() throws ProtocolException {
        for (int length : new int[] {1, 6, 7, 8, 126, 127, 128, 134, 135, 254, 255, 256, 16_510, 16_511, 60_000}) {
            String text = "x".repeat(length);
            ByteBuffer section = ByteBuffer.allocate(200_000);
            Qpack.putPrefix(section);
            Qpack.put(section, text, text);
            Qpack.put(section, "User-Agent", text);
            Qpack.Decoder decoder = new Qpack.Decoder(section.flip());

            assertThat(List.of(decoder.next(), decoder.next()))
                    .containsExactly(new Qpack.Field(text, text), new Qpack.Field("user-agent", text));
            assertThat(section.hasRemaining()).isFalse();
        }
    }
}
