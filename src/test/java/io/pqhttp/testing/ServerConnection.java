package io.pqhttp.testing;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.IntSupplier;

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

    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final long table;
    private final int fd;
    private final AtomicLong received;
    private final ReentrantReadWriteLock inUse = new ReentrantReadWriteLock();
    private final InputStream in = new BufferedInputStream(new Reader(), 16 * 1024);
    private final Object writing = new Object();
    private long tls;
    private Handshake handshake;
    private boolean closed;

    ServerConnection(long table, int fd, AtomicLong received) {
        this.table = table;
        this.fd = fd;
        this.received = received;
    }

    boolean accept(long config) {
        String[] outcome = new String[1];
        long cpuBefore = THREADS.getCurrentThreadCpuTime();
        tls = NativeServer.handshake(table, config, fd, outcome);
        long cpu = THREADS.getCurrentThreadCpuTime() - cpuBefore;
        if (tls != 0) {
            String[] words = outcome[0].split(" ");
            handshake = new Handshake(
                    words[0],
                    words[1].equals("1"),
                    words[2],
                    words[3],
                    words[4],
                    Long.parseLong(words[5]),
                    Long.parseLong(words[6]),
                    cpu);
        }
        return tls != 0;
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
                done += call(() -> NativeServer.write(table, tls, fd, bytes, from, left));
            }
        }
    }

    private int call(IntSupplier io) throws IOException {
        inUse.readLock().lock();
        try {
            int count = closed ? -1 : io.getAsInt();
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
            NativeServer.shutdown(fd);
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
            if (tls != 0 && ending == Ending.CLOSE_NOTIFY) {
                NativeServer.closeNotify(table, tls);
            }
            if (tls != 0) {
                NativeServer.free(table, tls);
            }
            NativeServer.close(fd, ending == Ending.RESET);
        }
        inUse.writeLock().unlock();
    }

    private final class Reader extends BulkInputStream {
        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            int count = call(() -> NativeServer.read(table, tls, fd, target, offset, length));
            received.addAndGet(count);
            return count == 0 ? -1 : count;
        }
    }
}
