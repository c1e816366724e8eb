package io.pqhttp.internal.http1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import software.amazon.awssdk.http.SdkHttpFullResponse;

/** All that a parser makes of some bytes and a clean close after them, as text. */
public final class ParseOutcome implements ResponseParser.Sink {
    private final StringBuilder text = new StringBuilder();

    private ParseOutcome() {}

    /** Feeds {@code first} bytes, and then {@code step} at a time. */
    public static String of(ResponseParser.Kind kind, byte[] reply, int first, int step) {
        ParseOutcome outcome = new ParseOutcome();
        ResponseParser parser = new ResponseParser(kind, outcome);
        int surplus = 0;
        try {
            for (int from = 0, size = first; from < reply.length; from += size, size = step) {
                ByteBuffer piece = ByteBuffer.wrap(reply, from, Math.min(size, reply.length - from));
                parser.parse(piece);
                surplus += piece.remaining();
            }
            parser.onClose(true);
        } catch (IOException e) {
            // How much of a foreign line is quoted depends on how much has come.
            return "error: " + e.getMessage().replaceAll("(?s), but with .*", "");
        }
        return outcome.text + (parser.keepsAlive() ? " keep" : " close") + (surplus > 0 ? " +" + surplus : "");
    }

    @Override
    public void onContinue() {
        text.append("continue ");
    }

    @Override
    public void onHead(SdkHttpFullResponse.Builder response) {
        text.append(response.statusCode() + " " + response.statusText() + " " + response.headers() + " ");
    }

    @Override
    public void onData(ByteBuffer data) {
        text.append(data.hasRemaining() ? StandardCharsets.ISO_8859_1.decode(data) : "(an empty buffer)");
    }
}
