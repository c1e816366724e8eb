package io.pqhttp.internal.fake;

import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.engine.Poller;
import io.pqhttp.internal.engine.TransportException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** A channel whose other end is the test. */
public final class FakeChannel implements Channel {
    public final StringBuilder written = new StringBuilder();
    /** What the kernel has not had acknowledged. */
    public int backlog;

    public boolean closed;
    public TransportException writeFailure;

    private final FakeLoop fake;
    private final int fd;
    private final StringBuilder unread = new StringBuilder();
    private boolean full;
    private boolean ended;

    FakeChannel(FakeLoop fake, int fd) {
        this.fake = fake;
        this.fd = fd;
    }

    public void receive(String text) {
        unread.append(text);
        fake.report(fd, Poller.READABLE);
        fake.settle();
    }

    /** The server closes. The loop hears of it when it is next turned. */
    public void hangUp() {
        ended = true;
        fake.report(fd, Poller.READABLE | Poller.HUNG_UP);
    }

    /** Whether the kernel refuses what is written. */
    public void setFull(boolean refuses) {
        full = refuses;
        fake.report(fd, refuses ? 0 : Poller.WRITABLE);
        fake.settle();
    }

    @Override
    public int fd() {
        return fd;
    }

    @Override
    public int read(ByteBuffer buffer, int size) {
        int count = Math.min(size, unread.length());
        buffer.clear()
                .put(unread.substring(0, count).getBytes(StandardCharsets.ISO_8859_1))
                .flip();
        unread.delete(0, count);
        return count == 0 && ended ? END : count;
    }

    @Override
    public boolean hasMore() {
        return !unread.isEmpty();
    }

    @Override
    public boolean write(ByteBuffer buffer) throws TransportException {
        if (writeFailure != null) {
            throw writeFailure;
        }
        written.append(StandardCharsets.ISO_8859_1.decode(buffer.duplicate().flip()));
        return !full;
    }

    @Override
    public boolean flush() {
        return !full || written.isEmpty();
    }

    @Override
    public int await(int interest, int timeoutMillis) {
        throw new AssertionError("Nothing may block on a fake");
    }

    @Override
    public boolean finishConnect() {
        return true;
    }

    @Override
    public long bytesReceived() {
        throw new UnsupportedOperationException("only a handshake asks");
    }

    @Override
    public long bytesSent() {
        return written.length();
    }

    @Override
    public int unacknowledged() {
        return backlog;
    }

    @Override
    public void trim() {}

    @Override
    public long blindingNanos() {
        return 0;
    }

    @Override
    public void interrupt() {
        hangUp();
    }

    @Override
    public void close(boolean graceful) {
        closed = true;
    }
}
