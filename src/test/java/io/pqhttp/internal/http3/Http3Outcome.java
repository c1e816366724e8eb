package io.pqhttp.internal.http3;

import io.pqhttp.internal.multiplex.ResponseChecker;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** All that the parsers make of a stream, as text. */
public final class Http3Outcome {
    private Http3Outcome() {}

    public static String ofResponse(byte[] stream, int step) {
        StringBuilder seen = new StringBuilder();
        ResponseChecker checker = new ResponseChecker(false, new ResponseChecker.Listener() {
            @Override
            public void onField(String name, String value) {
                seen.append(name).append('=').append(value).append(' ');
            }

            @Override
            public void onFieldsEnd() {
                seen.append("| ");
            }

            @Override
            public void onData(ByteBuffer data) {
                seen.append(StandardCharsets.ISO_8859_1.decode(data));
            }
        });
        ResponseParser parser = new ResponseParser(checker);
        try {
            feed(parser, stream, step);
            parser.finish();
            return seen.toString();
        } catch (ProtocolException e) {
            return "error: " + e.getMessage();
        }
    }

    public static String ofServerStream(byte[] stream, int step) {
        List<Long> goaways = new ArrayList<>();
        try {
            feed(new ServerStreamParser(goaways::add), stream, step);
            return goaways.toString();
        } catch (ProtocolException e) {
            return "error: " + e.getMessage();
        }
    }

    private static void feed(FrameParser parser, byte[] stream, int step) throws ProtocolException {
        for (int from = 0; from < stream.length; from += step) {
            parser.parse(ByteBuffer.wrap(stream, from, Math.min(step, stream.length - from)));
        }
    }
}
