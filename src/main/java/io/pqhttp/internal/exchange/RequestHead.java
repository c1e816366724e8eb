package io.pqhttp.internal.exchange;

import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.origin.Origin;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

/**
 * A request's line and fields, checked, for any version of HTTP. Host and the two framing fields are kept apart from
 * the rest, since each version writes them in its own way. It does not change once it is made.
 */
public final class RequestHead {
    /** More than either version adds to a field. */
    private static final int FIELD_OVERHEAD = 8;

    private static final int FIXED_OVERHEAD = 1024;

    private final Origin origin;
    private final SdkHttpMethod method;
    private final String target;
    private final List<String> fields = new ArrayList<>(32);
    private @Nullable String authority;
    private @Nullable String transferEncoding;
    private long statedLength = -1;
    private boolean expectsContinue;
    private boolean closesConnection;
    private long size = FIXED_OVERHEAD;

    /** Throws {@link IllegalArgumentException} for what could not be sent as it is given. */
    public RequestHead(SdkHttpRequest request) {
        origin = Origin.of(request.protocol(), request.host(), request.port());
        method = request.method();
        String path = request.encodedPath();
        path = path == null || path.isEmpty() ? "/" : path;
        target = request.numRawQueryParameters() == 0
                ? path
                : path + "?" + request.encodedQueryParameters().orElse("");
        for (int i = 0; i < target.length(); i++) {
            if (target.charAt(i) <= ' ' || target.charAt(i) == 0x7f) {
                throw new IllegalArgumentException("The request's path holds a space or a control character");
            }
        }
        size += target.getBytes(StandardCharsets.UTF_8).length;
        request.forEachHeader(new Collector());
        if (size > Fields.MAX_REQUEST_BYTES) {
            throw new IllegalArgumentException(
                    "The request's path and headers pass the limit of " + Fields.MAX_REQUEST_BYTES + " bytes");
        }
    }

    private void add(String name, String value) {
        size += name.length() + checkedSize(name, value) + FIELD_OVERHEAD;
        if (name.equalsIgnoreCase("Host")) {
            if (authority != null && !authority.equals(value)) {
                throw new IllegalArgumentException("The request has two different Host headers");
            }
            authority = value;
        } else if (name.equalsIgnoreCase("Content-Length")) {
            long length = Fields.parseLength(value, statedLength);
            if (length < 0) {
                throw new IllegalArgumentException("The request's Content-Length is invalid: " + Text.quote(value));
            }
            statedLength = length;
        } else if (name.equalsIgnoreCase("Transfer-Encoding")) {
            transferEncoding = transferEncoding == null ? value : transferEncoding + ", " + value;
        } else {
            expectsContinue |= name.equalsIgnoreCase("Expect") && Fields.lists(value, "100-continue");
            closesConnection |= name.equalsIgnoreCase("Connection") && Fields.lists(value, "close");
            fields.add(name);
            fields.add(value);
        }
    }

    /** Values go out as UTF-8, the form in which the SDK signs them. */
    private static int checkedSize(String name, String value) {
        if (value.indexOf('\r') >= 0 || value.indexOf('\n') >= 0 || value.indexOf(0) >= 0) {
            throw new IllegalArgumentException("The value of the header " + name + " holds a line break or a NUL");
        }
        return value.getBytes(StandardCharsets.UTF_8).length;
    }

    /** Adds {@code Expect: 100-continue}. Only the thread that made this may call it, before sharing it. */
    public void expectContinue() {
        if (!expectsContinue) {
            add("Expect", "100-continue");
        }
    }

    public Origin origin() {
        return origin;
    }

    public SdkHttpMethod method() {
        return method;
    }

    public String target() {
        return target;
    }

    public String authority() {
        return authority != null ? authority : origin.authority();
    }

    /** Names and values in turn. */
    public List<String> fields() {
        return fields;
    }

    public @Nullable String transferEncoding() {
        return transferEncoding;
    }

    /** The Content-Length header, or -1. */
    public long statedLength() {
        return statedLength;
    }

    public boolean expectsContinue() {
        return expectsContinue;
    }

    public boolean closesConnection() {
        return closesConnection;
    }

    /** Whether sending it twice can do no harm (RFC 9110 section 9.2.1). */
    public boolean isSafe() {
        return method == SdkHttpMethod.GET || method == SdkHttpMethod.HEAD || method == SdkHttpMethod.OPTIONS;
    }

    /** Whether to send Content-Length for a body of this length, which is -1 if it is not known. */
    public boolean declares(long length) {
        return length > 0 || (length == 0 && (statedLength == 0 || usuallyHasBody()));
    }

    /** Whether a server expects to be told that there is no body. */
    boolean usuallyHasBody() {
        return method == SdkHttpMethod.PUT || method == SdkHttpMethod.POST || method == SdkHttpMethod.PATCH;
    }

    private final class Collector implements BiConsumer<String, List<String>> {
        @Override
        public void accept(String name, List<String> values) {
            if (!Fields.isToken(name)) {
                throw new IllegalArgumentException("Not a valid header name: " + Text.quote(name));
            }
            for (int i = 0; i < values.size(); i++) {
                String value = values.get(i);
                add(name, value == null ? "" : value);
            }
        }
    }
}
