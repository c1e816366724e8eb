package io.pqhttp.internal.exchange;

import io.pqhttp.internal.base.Clock;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpFullResponse;

/**
 * How far a request has gone out on one connection, in any version of HTTP, and so whether its exchange may succeed. It
 * belongs to the connection's owner.
 *
 * <p>A caller that has the head of a 2xx may take the call for done, and the SDK ignores an error in closing its body.
 * So that head is withheld until the request has arrived, unless the exchange is full duplex.
 */
public final class Upload {
    /** How long a request with {@code Expect: 100-continue} holds its body back for a server that says nothing. */
    private static final long CONTINUE_WAIT = Clock.SECOND;

    /** A request up to this size leaves at once, whatever TCP's windows, and is not worth a system call to follow. */
    private static final int ONE_FLIGHT = 8 * 1024;
    /** No event tells of an acknowledgement, so an exchange that waits for one looks this often. */
    private static final long ACKNOWLEDGEMENT_POLL = 2 * Clock.MILLISECOND;

    /** The body of a withheld response is read on, since its server may not read until then. This much is kept. */
    private static final int WITHHELD_MEBIBYTES = 32;

    /**
     * A server that answered first may not have read what it has acknowledged, and may drop that if the caller cancels.
     * So it gets this long to end its response.
     */
    private static final long READING_TIME = 2 * Clock.SECOND;

    public enum State {
        /** Nothing has been written. */
        HEAD,
        AWAITING_CONTINUE,
        BODY,
        /** All has been written, and some of it may not have arrived. */
        WRITTEN,
        /** All has arrived, or will even if we close. */
        SENT,
        /** The server has said that it wants no more. */
        DECLINED,
        /** A write failed. */
        FAILED
    }

    private enum Response {
        /** Or a 2xx that has not ended. */
        AWAITED,
        /** It has a status of 300 or above, and has not ended. Its server may want the rest of the request first. */
        REFUSING,
        ENDED
    }

    private final Exchange exchange;
    private final RequestBody body;
    private final Clock clock;
    private State state = State.HEAD;
    private long continueDeadline;
    private Response response = Response.AWAITED;
    private SdkHttpFullResponse.@Nullable Builder withheld;
    private long withheldBytes;
    private long received;
    private int lastStatus;
    private boolean answeredFirst;
    private long releaseAt = Clock.NEVER;

    public Upload(Exchange exchange, Clock clock) {
        this.exchange = exchange;
        this.clock = clock;
        body = exchange.body();
    }

    public boolean is(State other) {
        return state == other;
    }

    /** Whether some of the request is still to be written. */
    public boolean isOpen() {
        return state == State.HEAD || state == State.AWAITING_CONTINUE || state == State.BODY;
    }

    /** Whether bytes that wait in our buffers no longer matter. */
    public boolean isGivenUp() {
        return state == State.DECLINED || state == State.FAILED;
    }

    /** Whether the server has been sent all that it wants. */
    private boolean isSatisfied() {
        return state == State.SENT || state == State.DECLINED;
    }

    /** Whether a 2xx has begun, and the exchange has not been given its head. */
    public boolean withholdsResponse() {
        return withheld != null;
    }

    public boolean hasResponseEnded() {
        return response == Response.ENDED;
    }

    /** Whether the user waits only for the server to acknowledge the last of the request. */
    public boolean awaitsAcknowledgement() {
        return state == State.WRITTEN && (hasResponseEnded() || withholdsResponse());
    }

    /** Whether the kernel may hold some of the body back, which a reset after our close would then discard. */
    public boolean isLarge() {
        return body.bytesTaken() > ONE_FLIGHT;
    }

    /** The one rule for success. A whole response is not enough: a server may send it first, and go on reading. */
    public boolean isExchangeComplete() {
        return hasResponseEnded() && isSatisfied();
    }

    /** As {@link RequestBody#fill}, but it leaves the source untouched while the server may still refuse it. */
    public boolean fill() throws IOException {
        if (state == State.AWAITING_CONTINUE && clock.now() >= continueDeadline) {
            state = State.BODY;
        }
        boolean headWaits = state == State.HEAD && !(exchange.head().expectsContinue() && body.isFramingKnown());
        return (state == State.BODY || headWaits) && body.fill(clock);
    }

    public boolean isHeadReady() {
        return state == State.HEAD && body.isFramingKnown();
    }

    /** The head is being written. Returns the length that it is to declare, or -1. */
    public long takeHead() {
        long length = body.framedLength();
        if (length == 0) {
            // An answer shows that the server has as much of the head as it wants.
            state = State.SENT;
        } else if (exchange.head().expectsContinue()) {
            state = State.AWAITING_CONTINUE;
            continueDeadline = clock.now() + CONTINUE_WAIT;
        } else {
            state = State.BODY;
        }
        return length;
    }

    /** Comes after each piece of the body, and returns whether that was the last. */
    public boolean afterPiece() {
        if (body.isAllTaken()) {
            state = State.WRITTEN;
        }
        return state == State.WRITTEN;
    }

    /** All that was written has arrived. */
    public void onArrived() {
        if (state == State.WRITTEN) {
            state = State.SENT;
            if (answeredFirst && !hasResponseEnded()) {
                releaseAt = clock.now() + READING_TIME;
            } else {
                releaseResponse();
            }
        }
    }

    public void onWriteFailure() {
        if (!isSatisfied()) {
            state = State.FAILED;
        }
    }

    /** The server wants no more of the request. */
    public void decline() {
        if (state != State.SENT) {
            state = State.DECLINED;
            releaseResponse();
        }
    }

    private void releaseResponse() {
        SdkHttpFullResponse.Builder head = withheld;
        if (head != null) {
            withheld = null;
            releaseAt = Clock.NEVER;
            exchange.onHead(head);
        }
    }

    /** Takes the final head, after {@link #onStatus}, and passes it on now or when the request has arrived. */
    public void onHead(SdkHttpFullResponse.Builder head) {
        if (isSatisfied() || response == Response.REFUSING || exchange.isFullDuplex()) {
            exchange.onHead(head);
        } else {
            withheld = head;
        }
    }

    /** Comes after a look at whether the request has arrived. A 2xx that is still withheld then came ahead of it. */
    public void afterArrivalCheck() {
        answeredFirst |= withholdsResponse();
    }

    /** Whether a 2xx is known to have begun before the request had arrived. */
    public boolean wasAnsweredFirst() {
        return answeredFirst;
    }

    /** Passes on a piece of the response's body. */
    public void onData(ByteBuffer data) {
        received += data.remaining();
        withheldBytes += withholdsResponse() ? data.remaining() : 0;
        exchange.onData(data);
    }

    /** Once the response has ended. */
    public int status() {
        return lastStatus;
    }

    /** Of the response's body. */
    long bytesReceived() {
        return received;
    }

    /** Passes on a response that has been withheld for long enough. Throws if it is too large to wait any longer. */
    void checkWithheld(long now) throws IOException {
        boolean full = withholdsResponse() && withheldBytes > WITHHELD_MEBIBYTES << 20;
        if (isSatisfied() && (full || now >= releaseAt)) {
            releaseResponse();
        } else if (full) {
            throw new IOException(exchange.head().origin() + " sent more than " + WITHHELD_MEBIBYTES
                    + " MiB of a response before it had the whole request. Only a full-duplex request of the async"
                    + " client is given its response during the upload");
        }
    }

    /** Takes a 100 or a final status, and returns whether the body that was held back is now to be sent. */
    public boolean onStatus(int status) {
        lastStatus = status;
        if (status >= 200) {
            body.forget();
        }
        response = status >= 300 ? Response.REFUSING : response;
        if (state == State.AWAITING_CONTINUE) {
            state = status >= 300 ? State.DECLINED : State.BODY;
            return state == State.BODY;
        }
        return false;
    }

    public void onResponseEnd() {
        // An event stream has no set end, and this is how its server ends it.
        if (response == Response.REFUSING || (exchange.isFullDuplex() && body.framedLength() < 0)) {
            decline();
        }
        response = Response.ENDED;
        if (isSatisfied()) {
            releaseResponse();
        }
    }

    /** When to look again even if nothing happens. {@code blocked} tells whether the peer is holding the upload up. */
    long deadline(boolean blocked, long now) {
        if (awaitsAcknowledgement()) {
            return now + ACKNOWLEDGEMENT_POLL;
        }
        if (blocked || !isOpen()) {
            return releaseAt;
        }
        return state == State.AWAITING_CONTINUE ? continueDeadline : body.deadline();
    }
}
