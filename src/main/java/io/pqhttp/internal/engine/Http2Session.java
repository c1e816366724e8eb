package io.pqhttp.internal.engine;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * HTTP/2's framing and flow control for one connection. It touches no socket: the connection's owner moves bytes in and
 * out, and reads what happened from a log. crt-native's http2/session.h describes the log and its events.
 */
public interface Http2Session extends AutoCloseable {
    int FIELD = 1;
    int FIELDS_END = 2;
    int DATA = 3;
    int RESPONSE_END = 4;
    int CLOSED = 5;
    int OVERSIZE = 6;
    int SETTINGS = 7;
    int GOAWAY = 8;
    int PING_ACK = 9;
    int VIOLATION = 10;

    /** Makes the session of a new connection. */
    interface Factory {
        /** {@code fieldLimit} bounds all of a stream's fields together, counted as in RFC 9113 section 6.5.2. */
        Http2Session newSession(int streamWindow, int fieldLimit) throws TransportException;
    }

    /**
     * Takes the names and values before the position of {@code fields}, each after its length as an int, and returns
     * the stream's id.
     */
    int request(ByteBuffer fields, boolean hasBody) throws TransportException;

    /** Queues the bytes before the position of {@code body}. */
    void write(int stream, ByteBuffer body, boolean last) throws TransportException;

    int queued(int stream);

    /** Reopens the stream's window by bytes that its reader has taken. */
    void consume(int stream, int size) throws TransportException;

    void cancel(int stream) throws TransportException;

    void ping() throws TransportException;

    /** Queues GOAWAY. */
    void finish() throws TransportException;

    /** What a new stream may send before the server opens its window. */
    int remoteWindow();

    /** Takes the bytes before the limit of {@code input}. Returns the buffer that the log's DATA events point into. */
    ByteBuffer receive(ByteBuffer input) throws TransportException;

    /** Fills {@code output} with frames to send, up to its position, and returns that. */
    int send(ByteBuffer output) throws TransportException;

    byte @Nullable [] takeLog();

    @Override
    void close();
}
