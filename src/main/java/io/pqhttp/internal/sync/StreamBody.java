package io.pqhttp.internal.sync;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.exchange.RequestBody;
import io.pqhttp.internal.exchange.RequestHead;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.ContentStreamProvider;

/** A request body from a stream, which is opened at the first pull. The SDK closes it. */
final class StreamBody extends RequestBody {
    private static final int PIECE = 128 * 1024;
    private static final int FIRST_PIECE = 8 * 1024;
    private static final int SMALL_READ = 1024;
    private static final int GATHER_BYTES = 64 * 1024;
    private static final long GATHER_TIME = 10 * Clock.MILLISECOND;

    private final @Nullable ContentStreamProvider provider;
    private final long length;
    private @Nullable InputStream stream;
    private byte[] piece = new byte[0];
    private int used;
    private long total;
    private boolean ended;

    StreamBody(RequestHead head, @Nullable ContentStreamProvider provider) {
        super(head, provider == null ? 0 : -1);
        this.provider = provider;
        length = head.statedLength();
    }

    @Override
    protected boolean blocks() {
        return true;
    }

    @Override
    protected ByteBuffer pull() throws IOException {
        if (provider == null || ended) {
            return END;
        }
        if (stream == null) {
            stream = provider.newStream();
        }
        // A pipe may stay open after its last byte, so a read for the end of a counted body could block for ever.
        if (total == length && stream.available() <= 0) {
            return END;
        }
        if (holdsNoBuffer() && piece.length == PIECE) {
            used = 0;
        } else if (piece.length - used < 2) {
            piece = new byte[nextSize()];
            used = 0;
        }
        int start = used;
        gather(stream);
        return used == start && ended ? END : ByteBuffer.wrap(piece, start, used - start);
    }

    /**
     * Joins small reads, each of which would cost a TLS record and a system call. A slow read is the last to be joined.
     * The start of a body goes out as it comes, in case its writer waits for the server.
     */
    private void gather(InputStream source) throws IOException {
        int start = used;
        boolean joins = total >= FIRST_PIECE;
        long until = joins ? Clock.SYSTEM.now() + GATHER_TIME : 0;
        while (true) {
            // The read that reaches the stated length has to ask for more, so it must not be the one to fill the piece.
            int room = piece.length - used;
            int count = source.read(piece, used, room > 1 && room == length - total ? room - 1 : room);
            ended = count < 0;
            if (count <= 0) {
                return;
            }
            used += count;
            total += count;
            boolean full = piece.length - used < 2 || used - start >= GATHER_BYTES || total == length;
            if (!joins || full || count > SMALL_READ || Clock.SYSTEM.now() >= until) {
                return;
            }
        }
    }

    /** One byte more than is due, to find a stream that is too long. */
    private int nextSize() {
        if (length >= 0) {
            return (int) Math.min(PIECE - 1, length - total) + 1;
        }
        return total == 0 ? FIRST_PIECE : PIECE;
    }

    @Override
    public void close() {
        // The SDK closes a request's stream itself, and may reset it first to retry.
    }
}
