package io.pqhttp.internal.exchange;

import io.pqhttp.internal.base.Clock;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request's body on its way out. It reads a bounded way ahead of the connection, holds the source to the stated
 * length, and keeps what was sent, up to a limit, in case the request has to go again. The source is read once.
 *
 * <p>It belongs to the owner of the connection that carries the exchange; only {@link #close} is for any thread.
 */
public abstract class RequestBody {
    /** What {@link #pull} returns after the last buffer. */
    protected static final ByteBuffer END = ByteBuffer.allocate(0);

    private static final int READ_AHEAD = 128 * 1024;
    private static final int PULLS_PER_FILL = 1024;
    /**
     * The last byte of a counted body waits for the source to end, or a server would accept the start of a body that is
     * too long as the whole. A source that ends only after the reply must not hang, so the wait is bounded.
     */
    private static final long END_WAIT = Clock.SECOND;

    private final ArrayDeque<ByteBuffer> queue = new ArrayDeque<>(4);
    private final long length;
    private final boolean chunkedByRequest;
    private final boolean mayBeAbsent;
    private @Nullable List<ByteBuffer> kept = new ArrayList<>(2);
    private long received;
    private long sent;
    private boolean sourceEnded;
    private long endDeadline = Clock.NEVER;
    private boolean endOverdue;

    /** {@code sourceLength} is -1 if the source does not know it. */
    protected RequestBody(RequestHead head, long sourceLength) {
        length = head.statedLength() >= 0 ? head.statedLength() : sourceLength;
        chunkedByRequest = head.transferEncoding() != null;
        mayBeAbsent = !head.usuallyHasBody();
    }

    /** The next buffer, {@link #END}, or null if the source will call {@link Exchange#signalHolder} when it has one. */
    protected abstract @Nullable ByteBuffer pull() throws IOException;

    /** Whether {@link #pull} waits for the source. */
    protected abstract boolean blocks();

    /** Tells the source that no more will be read. Safe to repeat. */
    public abstract void close();

    /**
     * Reads from the source, which runs the user's code.
     *
     * @return true if it stopped early to be fair to others, and should be called again
     */
    public final boolean fill(Clock clock) throws IOException {
        for (int pulls = 0; !sourceEnded && (received - sent < READ_AHEAD || received == length); pulls++) {
            // What a blocking source gave goes out before we wait on it again, unless all that is left is its end.
            if (blocks() && received > sent && received != length) {
                return false;
            }
            if (pulls == PULLS_PER_FILL) {
                return true;
            }
            ByteBuffer next = pull();
            if (next == null) {
                awaitEnd(clock);
                return false;
            }
            accept(next);
        }
        return false;
    }

    @SuppressWarnings("ReferenceEquality")
    private void accept(ByteBuffer buffer) throws IOException {
        sourceEnded = buffer == END;
        received += buffer.remaining();
        if (length >= 0 && received > length) {
            throw new IOException("The request body is longer than its stated length of " + length + " bytes");
        }
        if (sourceEnded && received < length) {
            throw new IOException("The request body ended after " + received + " of its stated " + length + " bytes");
        }
        if (buffer.hasRemaining()) {
            queue.add(buffer.duplicate());
            if (kept != null) {
                kept.add(buffer);
            }
        }
    }

    private void awaitEnd(Clock clock) {
        if (received == length && !endOverdue) {
            long now = clock.now();
            endDeadline = Math.min(endDeadline, now + END_WAIT);
            endOverdue = now >= endDeadline;
        }
    }

    /** When {@link #fill} has to be called even if the source stays silent. */
    public final long deadline() {
        return hasEnd() ? Clock.NEVER : endDeadline;
    }

    private boolean hasEnd() {
        return sourceEnded || endOverdue;
    }

    /** Whether the head can be sent: an empty body must have proved empty, and a doubtful one shown itself. */
    public final boolean isFramingKnown() {
        return hasEnd() || received > 0 || !(length == 0 || (length < 0 && mayBeAbsent && !chunkedByRequest));
    }

    /** The length to declare, or -1 for a body that is sent in chunks. */
    public final long framedLength() {
        if (chunkedByRequest) {
            return -1;
        }
        return length < 0 && sourceEnded ? received : length;
    }

    /** How many bytes {@link #transfer} can give now. */
    public final long available() {
        return received - sent - (received == length && received > sent && !hasEnd() ? 1 : 0);
    }

    /** Copies {@code count} available bytes. Past {@code keepLimit} bytes in all, the request cannot be repeated. */
    public final void transfer(ByteBuffer out, int count, int keepLimit) {
        for (int left = count; left > 0; ) {
            ByteBuffer first = queue.element();
            int size = Math.min(left, first.remaining());
            out.put(out.position(), first, first.position(), size).position(out.position() + size);
            if (!first.position(first.position() + size).hasRemaining()) {
                queue.remove();
            }
            left -= size;
        }
        sent += count;
        if (sent > keepLimit) {
            kept = null;
        }
    }

    final long bytesTaken() {
        return sent;
    }

    public final boolean isAllTaken() {
        return hasEnd() && sent == received;
    }

    /** Whether every buffer pulled so far is done with. */
    protected final boolean holdsNoBuffer() {
        return kept == null && queue.isEmpty();
    }

    /** The request will not be repeated. */
    public final void forget() {
        kept = null;
    }

    /** Goes back to the first byte, if all that was sent has been kept. */
    public final boolean rewind() {
        if (kept == null) {
            return false;
        }
        queue.clear();
        for (ByteBuffer buffer : kept) {
            queue.add(buffer.duplicate());
        }
        sent = 0;
        return true;
    }
}
