package io.pqhttp.internal.engine.portable;

import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.engine.TransportException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A TCP connection on NIO, with a layer of bctls for an https proxy and one for an https origin. */
public final class PortableChannel implements Channel {
    private enum State {
        OPEN,
        /** Nothing can be read or written, whether or not the handshake has failed. */
        HANDSHAKING,
        CLOSED
    }

    final NioSocket socket;

    /** Those whose handshake is done, the innermost first. */
    private final ArrayDeque<TlsLayer> layers = new ArrayDeque<>(2);

    private Layer innermost;
    private State state = State.OPEN;
    private boolean more;

    /** Starts to connect. */
    public PortableChannel(InetAddress address, int port, @Nullable InetAddress local, Map<String, Integer> options)
            throws TransportException {
        socket = new NioSocket(new InetSocketAddress(address, port), local, options);
        innermost = socket;
    }

    @Override
    public int fd() {
        return socket.number;
    }

    @Override
    public boolean finishConnect() throws TransportException {
        return socket.finishConnect();
    }

    /** Returns a layer over what the channel has now. Nothing else passes until {@link #finishTls}. */
    public TlsLayer startTls() {
        requireOpen();
        state = State.HANDSHAKING;
        return new TlsLayer(innermost);
    }

    /**
     * Sends what the handshake has to say, and receives. Returns a positive number if a record is ready for
     * {@link TlsLayer#negotiate}, and otherwise zero, {@link #END} or {@link #CUT}.
     */
    public int exchange(TlsLayer layer) throws TransportException {
        send(layer);
        socket.beginReading();
        int result = layer.receiveRecord();
        more = result == 0 && !socket.isDrained();
        return result;
    }

    /** Sends what the handshake has to say. After a failure, that is its alert. */
    public void send(TlsLayer layer) throws TransportException {
        layer.passOutputDown();
        socket.flush();
    }

    /** The handshake's last flight stays here until the first write or flush. */
    public void finishTls(TlsLayer layer) throws TransportException {
        layer.passOutputDown();
        layers.push(layer);
        innermost = layer;
        state = State.OPEN;
    }

    private void requireOpen() {
        if (state != State.OPEN) {
            throw new IllegalStateException("the channel is " + state);
        }
    }

    @Override
    public int read(ByteBuffer buffer, int size) throws TransportException {
        requireOpen();
        socket.beginReading();
        int count = innermost.read(buffer.clear().limit(size));
        boolean settled = socket.isDrained()
                && count < size
                && (layers.isEmpty() || !layers.element().hasEnded());
        more = count >= 0 && !settled;
        buffer.flip();
        return count;
    }

    @Override
    public boolean hasMore() {
        return more;
    }

    @Override
    public boolean write(ByteBuffer buffer) throws TransportException {
        requireOpen();
        innermost.write(buffer.duplicate().flip());
        return socket.flush();
    }

    @Override
    public boolean flush() throws TransportException {
        return socket.flush();
    }

    @Override
    public int await(int interest, int timeoutMillis) throws TransportException {
        return socket.await(interest, timeoutMillis);
    }

    @Override
    public long bytesSent() {
        return socket.bytesSent();
    }

    @Override
    public long bytesReceived() {
        return socket.bytesReceived();
    }

    @Override
    public int unacknowledged() {
        return socket.unacknowledged();
    }

    @Override
    public boolean seesAcknowledgements() {
        return false;
    }

    @Override
    public void endOutput() {
        socket.endOutput();
    }

    @Override
    public void trim() {
        innermost.trim();
    }

    @Override
    public long blindingNanos() {
        return 0;
    }

    @Override
    public void interrupt() {
        socket.interrupt();
    }

    @Override
    public void close(boolean graceful) {
        if (state == State.CLOSED) {
            return;
        }
        try {
            if (graceful && state == State.OPEN) {
                for (TlsLayer layer : layers) {
                    layer.sendCloseNotify();
                }
                socket.flush();
            }
        } catch (TransportException e) {
            // The peer has gone first.
        } finally {
            state = State.CLOSED;
            socket.close();
        }
    }
}
