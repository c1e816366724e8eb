package io.pqhttp.internal.engine.portable;

import io.pqhttp.internal.engine.BufferPool;
import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.engine.Scratch;
import io.pqhttp.internal.engine.TransportException;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketOption;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.BitSet;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A non-blocking TCP socket with a queue for its output. Any thread may call {@link #interrupt}. */
final class NioSocket implements Layer {
    /** The most receives in one read, so that a peer which sends only empty records cannot keep the thread busy. */
    private static final int RECEIVES_PER_READ = 64;
    /** NIO hides descriptors, so each open socket has the lowest free number. Guarded by its own lock. */
    private static final BitSet NUMBERS = new BitSet();

    /**
     * Given a heap buffer, NIO copies it to a direct one that it then keeps for the thread. These stand in for those.
     * One holds a full write with TLS's overhead.
     */
    private static final BufferPool DIRECT = new BufferPool(Scratch.SIZE + 4096);

    final int number;
    final SocketChannel channel;

    volatile NioPoller.@Nullable Watch watch;

    private ByteBuffer output = ByteBuffer.allocate(0);
    /** For {@link #await}, which only a sync caller uses. */
    private volatile @Nullable SelectionKey waiter;

    private long sent;
    private long received;
    private int receivesLeft;
    /** The system had nothing more at the last receive of this read. */
    private boolean drained;

    private boolean outputEnded;
    /** As {@link Channel#unacknowledged}. NIO cannot count them, so one stands for any number. */
    private int unacknowledged;

    /** Starts to connect. */
    NioSocket(InetSocketAddress remote, @Nullable InetAddress local, Map<String, Integer> options)
            throws TransportException {
        SocketChannel opened = null;
        String call = "socket";
        try {
            opened = SocketChannel.open();
            opened.configureBlocking(false);
            // An option that this JDK lacks on this system keeps the system's default.
            for (SocketOption<?> option : opened.supportedOptions()) {
                set(opened, option, options.get(option.name()));
            }
            if (local != null) {
                call = "bind";
                opened.bind(new InetSocketAddress(local, 0));
            }
            call = "connect";
            opened.connect(remote);
        } catch (IOException | RuntimeException e) {
            closeQuietly(opened);
            throw failure(call, e);
        }
        channel = opened;
        synchronized (NUMBERS) {
            number = NUMBERS.nextClearBit(0);
            NUMBERS.set(number);
        }
    }

    static TransportException failure(String call, Exception cause) {
        String reason = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        return new TransportException(TransportException.Kind.SOCKET, reason + " (" + call + ")");
    }

    static void closeQuietly(@Nullable Closeable resource) {
        try {
            if (resource != null) {
                resource.close();
            }
        } catch (IOException e) {
            // Nothing more can be done with it.
        }
    }

    private static <T> void set(SocketChannel channel, SocketOption<T> option, @Nullable Integer value)
            throws IOException {
        if (value != null) {
            Object boxed = option.type() == Boolean.class ? (Object) (value != 0) : value;
            channel.setOption(option, option.type().cast(boxed));
        }
    }

    boolean finishConnect() throws TransportException {
        try {
            boolean connected = channel.finishConnect();
            expect(connected ? SelectionKey.OP_READ : SelectionKey.OP_CONNECT);
            return connected;
        } catch (IOException e) {
            throw failure("connect", e);
        }
    }

    private void expect(int operation) {
        NioPoller.Watch current = watch;
        if (current != null) {
            current.expect(operation);
        }
    }

    /** Comes before each read of the channel, which may take several of this layer. */
    void beginReading() {
        drained = false;
        receivesLeft = RECEIVES_PER_READ;
    }

    boolean isDrained() {
        return drained;
    }

    @Override
    public int read(ByteBuffer target) throws TransportException {
        if (drained || receivesLeft == 0) {
            return 0;
        }
        receivesLeft--;
        int count;
        try {
            count = target.isDirect() ? channel.read(target) : receiveToHeap(target);
        } catch (IOException e) {
            throw failure("recv", e);
        }
        if (count < 0) {
            return Channel.END;
        }
        received += count;
        drained = target.hasRemaining();
        if (drained) {
            expect(SelectionKey.OP_READ);
        }
        return count;
    }

    private int receiveToHeap(ByteBuffer target) throws IOException {
        ByteBuffer direct = DIRECT.borrow();
        try {
            int count = channel.read(direct.limit(target.remaining()));
            target.put(direct.flip());
            return count;
        } finally {
            DIRECT.giveBack(direct);
        }
    }

    @Override
    public void write(ByteBuffer source) {
        if (output.remaining() < source.remaining()) {
            int size = Math.max(output.position() + source.remaining(), 2 * output.capacity());
            output = ByteBuffer.allocate(size).put(output.flip());
        }
        sent += source.remaining();
        output.put(source);
    }

    boolean flush() throws TransportException {
        if (output.position() == 0) {
            return true;
        }
        ByteBuffer direct = DIRECT.borrow();
        output.flip();
        try {
            do {
                int size = Math.min(output.remaining(), direct.capacity());
                direct.clear().put(output.array(), output.position(), size).flip();
                output.position(output.position() + channel.write(direct));
            } while (output.hasRemaining() && !direct.hasRemaining());
        } catch (IOException e) {
            throw failure("send", e);
        } finally {
            DIRECT.giveBack(direct);
            output.compact();
        }
        if (output.position() > 0) {
            expect(SelectionKey.OP_WRITE);
        }
        return output.position() == 0;
    }

    /** A peer that closes with bytes unread resets the connection, and one that has read them all does not. */
    void endOutput() {
        if (outputEnded) {
            return;
        }
        outputEnded = true;
        unacknowledged = 1;
        try {
            if (unacknowledged() == 0) {
                // The peer closed first. If bytes reached it after that, only a write shows the reset that they drew.
                output = ByteBuffer.allocate(1).put((byte) '\n');
                flush();
            } else {
                channel.shutdownOutput();
            }
        } catch (IOException e) {
            unacknowledged = Channel.RESET;
        }
    }

    int unacknowledged() {
        if (unacknowledged <= 0) {
            return unacknowledged;
        }
        ByteBuffer ignored = ByteBuffer.allocate(KEPT_BYTES);
        try {
            // The end of the stream may lie behind a close_notify.
            for (int i = 0, count = 1; i < RECEIVES_PER_READ && count > 0; i++) {
                beginReading();
                count = read(ignored.clear());
                unacknowledged = count == Channel.END ? 0 : 1;
            }
        } catch (TransportException e) {
            unacknowledged = Channel.RESET;
        }
        return unacknowledged;
    }

    long bytesSent() {
        return sent;
    }

    long bytesReceived() {
        return received;
    }

    @Override
    public void trim() {
        if (output.position() == 0 && output.capacity() > KEPT_BYTES) {
            output = ByteBuffer.allocate(0);
        }
    }

    int await(int interest, int timeoutMillis) throws TransportException {
        try {
            SelectionKey key = waiter();
            key.interestOps(NioPoller.operations(interest));
            Selector selector = key.selector();
            int count = timeoutMillis == 0
                    ? selector.selectNow(ready -> {})
                    : selector.select(ready -> {}, Math.max(timeoutMillis, 0));
            return count == 0 ? 0 : NioPoller.flagsOf(key.readyOps());
        } catch (IOException e) {
            throw failure("select", e);
        }
    }

    private SelectionKey waiter() throws IOException {
        SelectionKey key = waiter;
        if (key == null) {
            Selector selector = Selector.open();
            try {
                key = channel.register(selector, 0);
            } catch (IOException | RuntimeException e) {
                closeQuietly(selector);
                throw e;
            }
            waiter = key;
        }
        return key;
    }

    void interrupt() {
        try {
            channel.shutdownInput();
            channel.shutdownOutput();
        } catch (IOException alreadyEnded) {
            // Then the owner is not waiting for it.
        }
        // Windows wakes no selector for a shutdown.
        SelectionKey key = waiter;
        if (key != null) {
            key.selector().wakeup();
        }
    }

    /** Only once. */
    void close() {
        SelectionKey key = waiter;
        closeQuietly(key == null ? null : key.selector());
        closeQuietly(channel);
        NioPoller.Watch current = watch;
        if (current != null) {
            current.onClosed();
        }
        synchronized (NUMBERS) {
            NUMBERS.clear(number);
        }
    }
}
