package io.pqhttp.internal.http1;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.exchange.Fields;
import java.net.ProtocolException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpFullResponse;

/** A response's status and fields as they are gathered, and what they say about framing. */
final class ResponseHead {
    private final SdkHttpFullResponse.Builder response = SdkHttpFullResponse.builder();
    private final boolean http10;

    /** The last field is held back, since the next line may continue it. */
    private @Nullable String name;

    private String value = "";
    private @Nullable StringBuilder folded;

    private long length = -1;
    private @Nullable String invalidLength;
    private @Nullable String lastCoding;
    private int chunkedCodings;
    private boolean close;
    private boolean keepAlive;
    private long keepAliveTimeout = Clock.NEVER;

    ResponseHead(boolean http10, int status, String reason) {
        this.http10 = http10;
        response.statusCode(status).statusText(reason);
    }

    void add(String nextName, String nextValue) {
        finish();
        name = nextName;
        value = nextValue;
    }

    /** RFC 9112 section 5.2. */
    void fold(String continuation) throws ProtocolException {
        if (name == null) {
            throw new ProtocolException("its first header line starts with white space");
        }
        if (folded == null) {
            folded = new StringBuilder(value);
        }
        folded.append(' ').append(continuation);
    }

    void finish() {
        if (name != null) {
            String whole = folded == null ? value : folded.toString().trim();
            if (interpret(name, whole)) {
                response.appendHeader(Fields.decodeValue(name), Fields.decodeValue(whole));
            }
        }
        name = null;
        folded = null;
    }

    /** Returns whether the field is to be passed on as it is. */
    private boolean interpret(String field, String text) {
        if (field.equalsIgnoreCase("Content-Length")) {
            long first = length;
            for (String item : text.indexOf(',') < 0 ? new String[] {text} : text.split(",", -1)) {
                long stated = Fields.parseLength(item, length);
                if (stated < 0) {
                    invalidLength = text;
                    return true;
                }
                length = stated;
            }
            // The SDK parses this as one number, so equal repeats are merged.
            if (first < 0) {
                response.appendHeader(field, text.indexOf(',') < 0 ? text : Long.toString(length));
            }
            return false;
        }
        if (field.equalsIgnoreCase("Transfer-Encoding")) {
            for (String item : text.split(",", -1)) {
                lastCoding = item.isBlank() ? lastCoding : item.trim();
                chunkedCodings += item.trim().equalsIgnoreCase("chunked") ? 1 : 0;
            }
        } else if (field.equalsIgnoreCase("Connection")) {
            close |= Fields.lists(text, "close");
            keepAlive |= Fields.lists(text, "keep-alive");
        } else if (field.equalsIgnoreCase("Keep-Alive")) {
            for (String item : text.split(",", -1)) {
                String[] pair = item.split("=", 2);
                if (pair.length == 2 && pair[0].trim().equalsIgnoreCase("timeout")) {
                    long seconds = Text.parseNumber(pair[1].trim());
                    keepAliveTimeout = Clock.timeout(Duration.ofSeconds(Math.max(seconds, 0)));
                }
            }
        }
        return true;
    }

    int status() {
        return response.statusCode();
    }

    SdkHttpFullResponse.Builder response() {
        return response;
    }

    boolean keepsAlive() {
        return !close && (keepAlive || !http10);
    }

    /** From {@code Keep-Alive: timeout}, in nanoseconds, or {@link Clock#NEVER}. */
    long keepAliveTimeout() {
        return keepAliveTimeout;
    }

    /** Throws if the framing is ambiguous (RFC 9112 section 6.1 and 6.3). */
    boolean isChunked() throws ProtocolException {
        if (invalidLength != null) {
            throw new ProtocolException("its Content-Length is invalid or conflicting: " + Text.quote(invalidLength));
        }
        if (lastCoding != null && length >= 0) {
            throw new ProtocolException("it has both Transfer-Encoding and Content-Length");
        }
        if (lastCoding != null && (http10 || chunkedCodings > 1)) {
            throw new ProtocolException("its Transfer-Encoding is in HTTP/1.0, or is chunked twice");
        }
        return "chunked".equalsIgnoreCase(lastCoding);
    }

    /** Or -1. */
    long length() {
        return length;
    }
}
