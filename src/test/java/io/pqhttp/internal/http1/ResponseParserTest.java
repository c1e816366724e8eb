package io.pqhttp.internal.http1;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResponseParserTest {
    private static final String CHUNKED = "HTTP/1.1 200 OK~Transfer-Encoding: chunked~~";

    /** In these cases ~ is CRLF and ^ is a bare LF. */
    private static byte[] bytes(String text) {
        return text.replace("~", "\r\n").replace("^", "\n").getBytes(StandardCharsets.ISO_8859_1);
    }

    /** The outcome, which must be the same wherever the bytes are split. */
    private static String parse(String reply) {
        byte[] all = bytes(reply);
        String whole = ParseOutcome.of(ResponseParser.Kind.ORDINARY, all, all.length, all.length);
        for (int first = 1; first < Math.min(all.length, 300); first++) {
            assertThat(ParseOutcome.of(ResponseParser.Kind.ORDINARY, all, first, all.length))
                    .isEqualTo(whole);
        }
        assertThat(ParseOutcome.of(ResponseParser.Kind.ORDINARY, all, 1, 1)).isEqualTo(whole);
        return whole;
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "HTTP/1.1 200 OK~Content-Length: 2~~ok|200 OK {Content-Length=[2]} ok keep",
                "HTTP/1.1  204  No Content~~|204 No Content {}  keep",
                "HTTP/1.1\t204\tOK~~|204 OK {}  keep",
                "HTTP/1.1 200~Content-Length: 0~~|200  {Content-Length=[0]}  keep",
                "HTTP/1.1 404 Not  Found ^A:1^Content-Length:\t2 ^^no|404 Not  Found {A=[1], Content-Length=[2]} no keep",
                "HTTP/1.1 204 ~A: one~  two~\tthree~B:~~|204  {A=[one two three], B=[]}  keep",
                "HTTP/1.1 204 \u00dcber~A: caf\u00e9~a: 2~~|204 \u00dcber {A=[caf\u00e9, 2]}  keep",
                "HTTP/1.1 200 OK~Content-Length: 2~content-length: 2, 2~~ok|200 OK {Content-Length=[2]} ok keep",
                "HTTP/1.1 200 OK~Content-Length:~ 2~~ok|200 OK {Content-Length=[2]} ok keep",
                "HTTP/1.1 304 OK~Content-Length: 9~~|304 OK {Content-Length=[9]}  keep",
                "HTTP/1.1 100 Go on~A: 1~~~HTTP/1.1 103~Link: x~~HTTP/1.1 204 OK~~|continue 204 OK {}  keep",
                "HTTP/1.1 200 OK~Transfer-Encoding: Chunked~~1;a=\"b\"~o~00A ^0123456789^0~T: 1~~|200 OK {Transfer-Encoding=[Chunked]} o0123456789 keep",
                "HTTP/1.1 200 OK~Transfer-Encoding: gzip, chunked~~1~z~0~~|200 OK {Transfer-Encoding=[gzip, chunked]} z keep",
                "HTTP/1.1 200 OK~Transfer-Encoding: gzip~~to close|200 OK {Transfer-Encoding=[gzip]} to close close",
                "HTTP/1.1 200 OK~~to close|200 OK {} to close close",
                "HTTP/1.1 204 OK~Connection: x, Close~~|204 OK {Connection=[x, Close]}  close",
                "HTTP/1.0 204 OK~~|204 OK {}  close",
                "HTTP/1.0 204 OK~Connection: keep-alive~~|204 OK {Connection=[keep-alive]}  keep",
                "HTTP/1.1 200 OK~Content-Length: 1~~abc|200 OK {Content-Length=[1]} a keep +2"
            })
    void repliesAsServersSendThemAreRead(String reply, String expected) {
        assertThat(parse(reply)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "HTTP/2 200 OK~~|status line",
                "HTTP/1.1 20 OK~~|status line",
                "HTTP/1.1 2000~~|status line",
                "HTTP/1.1200 OK~~|status line",
                "HTTP/1.1    20~~|status line",
                "HTTP/1.1 099 OK~~|status line",
                "<html>|status line",
                "HTTP/1.1 101 Switching~~|switches protocols",
                "HTTP/1.1 200 OK~ A: 1~~|starts with white space",
                "HTTP/1.1 200 OK~Content-Length : 1~~a|name and colon",
                "HTTP/1.1 200 OK~no colon~~|name and colon",
                "HTTP/1.1 200 OK~Content-Length: 1~Content-Length: 2~~ab|invalid or conflicting",
                "HTTP/1.1 200 OK~Content-Length: +1~~a|invalid or conflicting",
                "HTTP/1.1 200 OK~Content-Length: ~~|invalid or conflicting",
                "HTTP/1.1 200 OK~Content-Length: 18446744073709551617~~a|invalid or conflicting",
                "HTTP/1.1 200 OK~Content-Length: 1~Transfer-Encoding: chunked~~0~~|both",
                "HTTP/1.0 200 OK~Transfer-Encoding: chunked~~0~~|HTTP/1.0",
                "HTTP/1.1 200 OK~Transfer-Encoding: chunked, chunked~~0~~|twice",
                CHUNKED + "-1~|hexadecimal",
                CHUNKED + "0x1~a~0~~|hexadecimal",
                CHUNKED + "~|hexadecimal",
                CHUNKED + "10000000000000001~a~0~~|too large",
                CHUNKED + "1~ab~0~~|longer than its stated size",
                CHUNKED + "1~a~|before its last chunk",
                "HTTP/1.1 200 OK~Content-Length: 5~~abc|after 3 of 5"
            })
    void ambiguousRepliesAreRefused(String reply, String expected) {
        assertThat(parse(reply)).startsWith("error: ").contains(expected);
    }

    @Test
    void strayControlCharactersAreRefused() {
        assertThat(parse("HTTP/1.1 204 OK~A: 1\rB: 2~~")).contains("stray carriage return");
        assertThat(parse("HTTP/1.1 204 OK~A: \0~~")).contains("NUL");
    }

    @Test
    void endlessRepliesMeetAStatedLimit() {
        assertThat(parse("HTTP/1.1 200 OK~A: " + "x".repeat(300_000))).contains("limit of 262144 bytes");
        assertThat(parse("~".repeat(200_000))).contains("limit of 262144 bytes");
        assertThat(parse(CHUNKED + "0~" + "T: 1~".repeat(50_000))).contains("limit of 262144 bytes");
        assertThat(parse(CHUNKED + "1;" + "x".repeat(20_000))).contains("limit of 16384 bytes");
        assertThat(parse("HTTP/1.1 102 Wait~~".repeat(65))).contains("limit of 64 interim");
    }

    @Test
    void anyChunkingOfAnyBodyComesOutAsThatBody() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            StringBuilder body = new StringBuilder();
            StringBuilder reply = new StringBuilder(CHUNKED);
            for (int chunks = random.nextInt(6); chunks > 0; chunks--) {
                String chunk = random.ints(1 + random.nextInt(40), 0, 8)
                        .mapToObj(i -> "" + "0a;:\r\n \0".charAt(i))
                        .collect(Collectors.joining());
                body.append(chunk);
                reply.append(Integer.toHexString(chunk.length()))
                        .append('~')
                        .append(chunk)
                        .append('~');
            }
            assertThat(parse(reply + "0~~")).isEqualTo("200 OK {Transfer-Encoding=[chunked]} " + body + " keep");
        }
    }
}
