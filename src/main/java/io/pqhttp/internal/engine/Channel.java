package io.pqhttp.internal.engine;

import java.nio.ByteBuffer;

/**
 * A connected stream of bytes, with its TLS. It belongs to one thread at a time, and any other may only call
 * {@link #interrupt}. Every buffer is one of {@link Scratch}'s.
 */
public interface Channel {
    /** In place of a count: the peer ended the stream with close_notify or, without TLS, with FIN. */
    int END = -2;
    /** In place of a count: FIN without close_notify, which anyone on the path can forge. */
    int CUT = -3;

    /** In place of a count of unacknowledged bytes: the connection was reset, and they are lost. */
    int RESET = -1;

    /** What a {@link Poller} knows it by. */
    int fd();

    /** Returns whether the connection is made. */
    boolean finishConnect() throws TransportException;

    /**
     * Reads up to {@code size} bytes into the start of {@code buffer} and leaves them between its position and limit.
     * Returns their count, which may be zero, or {@link #END} or {@link #CUT}.
     */
    int read(ByteBuffer buffer, int size) throws TransportException;

    /** Whether the last read or handshake step stopped early, so that no poller will announce the rest. */
    boolean hasMore();

    /**
     * Takes the bytes before the position of {@code buffer}. False if some are held, and {@link #flush} must follow.
     */
    boolean write(ByteBuffer buffer) throws TransportException;

    /** Returns whether the kernel now has all that was written. */
    boolean flush() throws TransportException;

    /** Blocks the thread, and returns {@link Poller}'s flags: zero if nothing came, perhaps before the timeout. */
    int await(int interest, int timeoutMillis) throws TransportException;

    /** How many bytes the kernel has been given. */
    long bytesSent();

    long bytesReceived();

    /** How many of the bytes sent the peer has yet to acknowledge, or {@link #RESET}. Zero if that cannot be known. */
    int unacknowledged();

    /** Whether {@link #unacknowledged} can be known without {@link #endOutput}. */
    default boolean seesAcknowledgements() {
        return true;
    }

    /**
     * For a channel that sees no acknowledgements, once all is flushed and nothing more is to be read: closes our side.
     * {@link #unacknowledged} then stays above zero until the peer has closed too. Safe to repeat.
     */
    default void endOutput() {}

    /** Frees what a large transfer left behind. */
    void trim();

    /** How long the socket has to stay open and silent after a TLS failure, so that the peer cannot time it. */
    long blindingNanos();

    /** From any thread: ends the connection, which wakes an owner in {@link #await}. */
    void interrupt();

    /** Safe to repeat. {@code graceful} sends close_notify, without waiting. */
    void close(boolean graceful);
}
