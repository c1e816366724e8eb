package io.pqhttp.testing;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** The server's end of a connection. One thread reads, and any thread writes or ends it. */
public final class ServerConnection {
    /** How a server ends a connection. */
    public enum Ending {
        CLOSE_NOTIFY,
        FIN,
        RESET
    }

    /** What the server saw of a handshake. */
    public record Handshake(
            String protocol,
            boolean resumed,
            String cipher,
            String keyExchange,
            String serverName,
            long bytesIn,
            long bytesOut,
            long cpuNanos) {}

    private final Listener.Wire wire;
    private final AtomicLong received;
    private final ReentrantReadWriteLock inUse = new ReentrantReadWriteLock();
    private final InputStream in = new BufferedInputStream(new Reader(), 16 * 1024);
    private final Object writing = new Object();
    private Handshake handshake;
    private boolean closed;

    ServerConnection(Listener.Wire wire, AtomicLong received) {
        this.wire = wire;
        this.received = received;
    }

    boolean accept() {
        handshake = wire.handshake();
        return handshake != null;
    }

    /** Null without TLS. */
    public Handshake handshake() {
        return handshake;
    }

    public InputStream in() {
        return in;
    }

    /** Without its ending. */
    public String readLine() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int b = in.read(); b != '\n'; b = in.read()) {
            if (b < 0) {
                throw new EOFException();
            }
            line.write(b);
        }
        return line.toString(StandardCharsets.UTF_8).replaceFirst("\r$", "");
    }

    /** A request's line and fields, each ended by a line feed. */
    public String readHead() throws IOException {
        StringBuilder head = new StringBuilder();
        for (String line = readLine(); !line.isEmpty(); line = readLine()) {
            head.append(line).append('\n');
        }
        return head.toString();
    }

    /** Returns when the client has closed. */
    public void drain() {
        try {
            in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException closedAbruptly) {
            // That is closed too.
        }
    }

    public void write(String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.ISO_8859_1);
        write(bytes, 0, bytes.length);
    }

    public void write(byte[] bytes, int offset, int length) throws IOException {
        synchronized (writing) {
            for (int done = 0; done < length; ) {
                int from = offset + done;
                int left = length - done;
                done += call(() -> wire.write(bytes, from, left));
            }
        }
    }

    private interface Transfer {
        int run() throws IOException;
    }

    private int call(Transfer io) throws IOException {
        inUse.readLock().lock();
        try {
            int count = closed ? -1 : io.run();
            if (count < 0) {
                throw new IOException("the connection is closed");
            }
            return count;
        } finally {
            inUse.readLock().unlock();
        }
    }

    /** Wakes the threads that wait on this connection, whose owner then ends it. */
    public void interrupt() {
        inUse.readLock().lock();
        if (!closed) {
            wire.shutdown();
        }
        inUse.readLock().unlock();
    }

    /** For the thread that reads. */
    public void end(Ending ending) {
        if (!inUse.writeLock().tryLock()) {
            interrupt();
            inUse.writeLock().lock();
        }
        if (!closed) {
            closed = true;
            wire.close(ending);
        }
        inUse.writeLock().unlock();
    }

    private final class Reader extends BulkInputStream {
        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            int count = call(() -> wire.read(target, offset, length));
            received.addAndGet(count);
            return count == 0 ? -1 : count;
        }
    }
}
