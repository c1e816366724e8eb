package io.pqhttp.internal.multiplex;

import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.exchange.Fields;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/**
 * Holds one HTTP/2 or HTTP/3 response to the rules that both have (RFC 9113 section 8, RFC 9114 section 4), and passes
 * it on. A failure says what is wrong, without the origin. It belongs to the connection's owner.
 */
public final class ResponseChecker {
    /** Hears of the interim and final heads, each of which starts with its status, and of the body. */
    public interface Listener {
        void onField(String name, String value);

        void onFieldsEnd();

        void onData(ByteBuffer data);
    }

    /** What may come next. */
    public enum State {
        HEAD,
        /** Data, or the trailers, for which the SDK has no place. */
        BODY,
        AFTER_TRAILERS
    }

    private final boolean headRequest;
    private final Listener listener;
    private State state = State.HEAD;
    /** Of the head that is being read, or -1. */
    private long status = -1;
    /** The length that the body must have, or -1. */
    private long expected = -1;

    private long received;

    public ResponseChecker(boolean headRequest, Listener listener) {
        this.headRequest = headRequest;
        this.listener = listener;
    }

    public State state() {
        return state;
    }

    /** Of the body. */
    public long received() {
        return received;
    }

    public void onField(String name, String value) throws ProtocolException {
        if (state == State.HEAD && status < 0) {
            status = name.equals(":status") && value.length() == 3 ? Text.parseNumber(value) : -1;
            expected = -1;
            requireStatus();
        } else if (!isAllowed(name, value)) {
            throw new ProtocolException("its header " + Text.quote(name) + " is not allowed, or has a bad value");
        } else if (state == State.HEAD && name.equals("content-length")) {
            long length = Fields.parseLength(value, expected);
            if (length < 0) {
                throw new ProtocolException("its content-length is invalid or conflicts with another");
            }
            expected = length;
        }
        if (state == State.HEAD) {
            listener.onField(name, value);
        }
    }

    private void requireStatus() throws ProtocolException {
        if (status < 100 || status == 101) {
            throw new ProtocolException("it does not start with a valid status");
        }
    }

    private static boolean isAllowed(String name, String value) {
        for (int i = 0; i < name.length(); i++) {
            if (name.charAt(i) >= 'A' && name.charAt(i) <= 'Z') {
                return false;
            }
        }
        return Fields.isResponseName(name)
                && !Fields.isHopByHop(name)
                && value.indexOf('\r') < 0
                && value.indexOf('\n') < 0
                && value.indexOf(0) < 0;
    }

    public void onFieldsEnd() throws ProtocolException {
        if (state != State.HEAD) {
            state = State.AFTER_TRAILERS;
            return;
        }
        requireStatus();
        if (status >= 200) {
            state = State.BODY;
            expected = headRequest || status == 204 || status == 304 ? 0 : expected;
        }
        status = -1;
        listener.onFieldsEnd();
    }

    /** Throws unless this many more bytes of body may come. */
    public void requireRoomFor(long length) throws ProtocolException {
        if (state != State.BODY) {
            throw new ProtocolException("it has data before its headers or after its trailers");
        }
        if (expected >= 0 && length > expected - received) {
            throw new ProtocolException("its body is longer than " + expected + " bytes");
        }
    }

    public void onData(ByteBuffer data) throws ProtocolException {
        requireRoomFor(data.remaining());
        received += data.remaining();
        listener.onData(data);
    }

    /** The stream has ended. Throws unless the response is whole. */
    public void onEnd() throws ProtocolException {
        if (state == State.HEAD) {
            throw new ProtocolException("it ended before its headers");
        }
        if (received < expected) {
            throw new ProtocolException("it ended after " + received + " of " + expected + " bytes");
        }
    }
}
