package io.pqhttp.internal.exchange;

import io.pqhttp.internal.base.Clock;
import java.io.IOException;

/** How far a request has gone out on one connection, in any version of HTTP. It belongs to the connection's owner. */
public final class Upload {
    /** How long a request with {@code Expect: 100-continue} holds its body back for a server that says nothing. */
    private static final long CONTINUE_WAIT = Clock.SECOND;

    public enum State {
        HEAD,
        AWAITING_CONTINUE,
        BODY,
        DONE,
        /** The server answered or went away first. */
        ABANDONED
    }

    private final RequestBody body;
    private final boolean expectsContinue;
    private State state = State.HEAD;
    private long continueDeadline;

    public Upload(Exchange exchange) {
        body = exchange.body();
        expectsContinue = exchange.head().expectsContinue();
    }

    public boolean is(State other) {
        return state == other;
    }

    /** Whether some of the request is still to be sent. */
    public boolean isOpen() {
        return state != State.DONE && state != State.ABANDONED;
    }

    /** As {@link RequestBody#fill}, but it leaves the source untouched while the server may still refuse it. */
    public boolean fill() throws IOException {
        if (state == State.AWAITING_CONTINUE && Clock.SYSTEM.now() >= continueDeadline) {
            state = State.BODY;
        }
        boolean wanted = state == State.BODY || (state == State.HEAD && !(expectsContinue && body.isFramingKnown()));
        return wanted && body.fill();
    }

    public boolean isHeadReady() {
        return state == State.HEAD && body.isFramingKnown();
    }

    /** The head is being sent. Returns the length that it is to declare, or -1. */
    public long takeHead() {
        long length = body.framedLength();
        state = length == 0 ? State.DONE : expectsContinue ? State.AWAITING_CONTINUE : State.BODY;
        if (state == State.AWAITING_CONTINUE) {
            continueDeadline = Clock.SYSTEM.now() + CONTINUE_WAIT;
        }
        return length;
    }

    /** Comes after each piece of the body, and returns whether that was the last. */
    public boolean afterPiece() {
        if (body.isAllTaken()) {
            state = State.DONE;
        }
        return state == State.DONE;
    }

    /** Takes a 100 or a final status, and returns whether the body that was held back is now to be sent. */
    public boolean onStatus(int status) {
        if (status >= 200) {
            body.forget();
        }
        if (status >= 300 && isOpen()) {
            abandon();
        } else if (state == State.AWAITING_CONTINUE) {
            state = State.BODY;
            return true;
        }
        return false;
    }

    public void abandon() {
        state = State.ABANDONED;
    }

    /** When {@link #fill} is due even if nothing happens. */
    public long deadline() {
        return state == State.AWAITING_CONTINUE ? continueDeadline : isOpen() ? body.deadline() : Clock.NEVER;
    }
}
